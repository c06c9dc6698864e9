"""ELMo (Peters et al. 2018) from its published options.json and HDF5 weights."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import torch
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from typetoken.core.errors import InputError
from typetoken.corpus.disguise import MASK
from typetoken.embeddings.encoders.align import Aligner
from typetoken.embeddings.encoders.devices import NO_INT8, is_out_of_memory
from typetoken.embeddings.encoders.families import Card, elmo_files, read_json_settings

_SENTENCE_START, _SENTENCE_END, _WORD_START, _WORD_END, _PADDING = range(256, 261)
_TOKEN = re.compile(r"\w+(?:[-.]\w+)*|\S")


class ElmoWords:
    """ELMo reads whole words, letter by letter. Here they get numbers as they come up."""

    opening, closing, unknown = [0], [1], -1

    def __init__(self) -> None:
        self.spellings: list[Sequence[int]] = [[_SENTENCE_START], [_SENTENCE_END]]
        self._numbers: dict[str, int] = {}

    def number(self, word: str) -> int:
        if word == MASK:  # ELMo has none
            return self.unknown
        if word not in self._numbers:
            self._numbers[word] = len(self.spellings)
            self.spellings.append(word.encode())
        return self._numbers[word]

    def split(self, texts: Sequence[str]) -> Iterator[tuple[list[int], list[tuple[int, int]]]]:
        for text in texts:
            tokens = list(_TOKEN.finditer(text))
            yield [self.number(token[0]) for token in tokens], [token.span() for token in tokens]


class ElmoForward:
    """Each sentence starts from a zero state, so its states do not depend on its batch."""

    def __init__(self, card: Card, words: ElmoWords, device: torch.device) -> None:
        options, weights = elmo_files(Path(card.folder))
        self._words, self._device = words, device
        settings = read_json_settings(options)
        self._lstm, self._cnn = settings["lstm"], settings["char_cnn"]
        self._weights: dict[str, torch.Tensor] = {}

        def keep(name: str, node: Any) -> None:
            if isinstance(node, h5py.Dataset):
                self._weights[name] = torch.from_numpy(node[...].astype(np.float32)).to(device)

        try:
            with h5py.File(weights) as file:
                file.visititems(keep)
            first = torch.tensor([0], device=device)
            next(self.states(first, [1], first, 0))  # shows whether the weights fit
        except (OSError, KeyError, RuntimeError) as error:
            if is_out_of_memory(error):
                raise
            raise InputError(
                f"{weights} is damaged or does not fit {options.name} ({error}). Get both again."
            ) from None

    def embed(self, numbers: Sequence[int]) -> torch.Tensor:
        width, weights = self._cnn["max_characters_per_token"], self._weights
        letters = np.full((len(numbers), width), _PADDING)
        for row, number in zip(letters, numbers, strict=True):
            spelt = [_WORD_START, *self._words.spellings[number][: width - 2], _WORD_END]
            row[: len(spelt)] = spelt
        characters = weights["char_embed"][torch.from_numpy(letters).to(self._device)].mT
        responses = []
        for n in range(len(self._cnn["filters"])):
            filters, bias = weights[f"CNN/W_cnn_{n}"][0].permute(2, 1, 0), weights[f"CNN/b_cnn_{n}"]
            with torch.backends.cudnn.flags(enabled=False):  # it would round the inputs to TF32
                responses.append(functional.conv1d(characters, filters, bias).amax(dim=2))
        activation = torch.tanh if self._cnn["activation"] == "tanh" else torch.relu
        x = activation(torch.cat(responses, dim=1))
        for n in range(self._cnn["n_highway"]):
            gate, change = (
                x @ weights[f"CNN_high_{n}/W_{part}"] + weights[f"CNN_high_{n}/b_{part}"]
                for part in ("carry", "transform")
            )
            x = gate.sigmoid() * change.relu() + (1 - gate.sigmoid()) * x
        return x @ weights["CNN_proj/W_proj"] + weights["CNN_proj/b_proj"]

    def _layer(self, cell: str, inputs: torch.Tensor) -> torch.Tensor:
        """TensorFlow's LSTM with a projection and clipping. Padding comes last, so does no harm."""
        mixing, bias = self._weights[f"{cell}/W_0"], self._weights[f"{cell}/B"]
        projection, size = self._weights[f"{cell}/W_P_0"], inputs.shape[2]
        memory, output = (inputs.new_zeros(len(inputs), n) for n in projection.shape)
        memory_clip = self._lstm.get("cell_clip") or np.inf
        output_clip = self._lstm.get("proj_clip") or np.inf
        outputs = []
        for driven in (inputs @ mixing[:size] + bias).unbind(1):
            admit, new, forget, emit = (driven + output @ mixing[size:]).chunk(4, dim=1)
            memory = (forget + 1).sigmoid() * memory + admit.sigmoid() * new.tanh()
            memory = memory.clamp(-memory_clip, memory_clip)
            output = (emit.sigmoid() * memory.tanh() @ projection).clamp(-output_clip, output_clip)
            outputs.append(output)
        return torch.stack(outputs, dim=1)

    def _layers(self, direction: int, embedded: torch.Tensor) -> list[torch.Tensor]:
        layers = [embedded]
        for n in range(self._lstm["n_layers"]):
            output = self._layer(f"RNN_{direction}/RNN/MultiRNNCell/Cell{n}/LSTMCell", layers[-1])
            skips = n > 0 and self._lstm.get("use_skip_connections")
            layers.append(output + layers[-1] if skips else output)
        return layers

    def states(
        self, pieces: torch.Tensor, lengths: Sequence[int], rows: torch.Tensor, depth: int
    ) -> Iterator[torch.Tensor]:
        distinct, inverse = pieces.unique(return_inverse=True)
        embedded = torch.cat([self.embed(part.tolist()) for part in distinct.split(2000)])[inverse]
        padded = pad_sequence(list(embedded.split(list(lengths))), batch_first=True)
        sizes = torch.tensor(lengths, device=self._device)[:, None]
        steps = torch.arange(padded.shape[1], device=self._device)
        real = steps < sizes
        mirror = torch.where(real, sizes - 1 - steps, steps)[:, :, None].expand_as(padded)
        forwards, backwards = self._layers(0, padded), self._layers(1, padded.gather(1, mirror))
        for forward, backward in zip(forwards[: depth + 1], backwards, strict=False):
            yield torch.cat([forward, backward.gather(1, mirror)], dim=2)[real][rows]


def open_elmo(card: Card, dtype: torch.dtype, device: torch.device) -> tuple[Aligner, ElmoForward]:
    """Loads ELMo, which computes in float32 whatever the precision."""
    if dtype == torch.int8:
        raise InputError(NO_INT8.format(model=card.model))
    words = ElmoWords()
    return Aligner(words), ElmoForward(card, words, device)
