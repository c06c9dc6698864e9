"""Loads, checks and runs a model of transformers. No code from its folder is ever run."""

import itertools
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
import transformers

from typetoken.core.errors import InputError, first_line
from typetoken.core.progress import log
from typetoken.embeddings.encoders.align import MAX_PIECES, Aligner, SubwordSplitter
from typetoken.embeddings.encoders.devices import NO_INT8, is_out_of_memory, one_thread
from typetoken.embeddings.encoders.encode import Network
from typetoken.embeddings.encoders.families import (
    Card,
    has_custom_tokenizer,
    has_safetensors,
    is_bert_like,
    read_json_settings,
)
from typetoken.embeddings.encoders.packed import FloatLayer, PackedForward
from typetoken.embeddings.encoders.probes import PROBES


def _load(loader: Any, card: Card, **settings: Any) -> Any:
    if not Path(card.folder, "config.json").exists():
        raise InputError(
            f"The encoder {card.model} is no longer in {card.folder}. "
            "Run again with --forcerun fetch_encoder to fetch it."
        )
    try:
        return loader.from_pretrained(Path(card.folder), trust_remote_code=False, **settings)
    except Exception as error:
        raise InputError(
            f"The encoder in {card.folder} cannot be loaded ({first_line(error)}). Fetch it again."
        ) from None


def _case_settings(folder: Path) -> dict[str, bool]:
    """BERT's tokenizer lower-cases unless it is told otherwise, which a cased model may not do."""
    vocabulary, config = folder / "vocab.txt", folder / "tokenizer_config.json"
    if not vocabulary.exists() or "do_lower_case" in read_json_settings(config):
        return {}
    pieces = vocabulary.read_text(encoding="utf-8").split()
    cased = any(piece[0].isupper() and piece.isascii() for piece in pieces)
    return {"do_lower_case": False, "strip_accents": False} if cased else {}


def load_tokenizer(card: Card) -> Any:
    transformers.logging.set_verbosity_error()
    folder = Path(card.folder)
    settings, is_custom = _case_settings(folder), has_custom_tokenizer(folder)
    if is_custom and (folder / "tokenizer.json").exists():
        return _load(transformers.PreTrainedTokenizerFast, card)  # takes that file as it is
    if card.family == "bert" and not is_custom:
        return _load(transformers.BertTokenizer, card, **settings)
    return _load(transformers.AutoTokenizer, card, **settings)


def load_model(card: Card) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model, report = _load(
        transformers.BertModel if card.family == "bert" else transformers.AutoModel,
        card,
        dtype=torch.float32,
        use_safetensors=has_safetensors(Path(card.folder)),
        weights_only=True,  # of a pickle; safe since torch 2.6, which transformers insists on
        output_loading_info=True,
    )
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise InputError(f"The encoder {card.model} has no weights for {missing[0]}. Check it.")
    return model.eval().requires_grad_(False)


class PaddedForward:
    def __init__(self, model: Any, dtype: torch.dtype, closing_type: int) -> None:
        """`closing_type` is the last token's segment, where the tokenizer gives it one."""
        self._model, self._dtype, self._closing_type = model, dtype, closing_type

    def states(
        self, pieces: torch.Tensor, lengths: Sequence[int], rows: torch.Tensor, depth: int
    ) -> Iterator[torch.Tensor]:
        device = pieces.device
        # Padding on the right leaves every position as it is in the sentence alone.
        real = torch.arange(max(lengths), device=device) < torch.tensor(lengths).to(device)[:, None]
        padded = torch.full(real.shape, self._model.config.pad_token_id or 0, device=device)
        padded[real] = pieces
        inputs = {"input_ids": padded, "attention_mask": real.long()}
        if self._closing_type:
            last = real & (real.cumsum(1) == real.sum(1, keepdim=True)).bool()
            inputs["token_type_ids"] = self._closing_type * last
        with torch.autocast(device.type, self._dtype, enabled=self._dtype != torch.float32):
            output = self._model(**inputs, output_hidden_states=True)
        sentences, positions = real.nonzero()[rows].T
        for state in output.hidden_states[: depth + 1]:
            yield state[sentences, positions].float()


class UnpaddedForward(PaddedForward):
    """For a model that reads its padding: only sentences of one length go through it together."""

    def states(
        self, pieces: torch.Tensor, lengths: Sequence[int], rows: torch.Tensor, depth: int
    ) -> Iterator[torch.Tensor]:
        runs = [list(run) for _, run in itertools.groupby(lengths)]
        by_run = []
        for batch, run in zip(pieces.split(list(map(sum, runs))), runs, strict=True):
            every = torch.arange(len(batch), device=batch.device)
            by_run.append(list(super().states(batch, run, every, depth)))
        for layer in zip(*by_run, strict=True):
            yield torch.cat(layer)[rows]


def open_transformer(
    card: Card, dtype: torch.dtype, device: torch.device, model: Any = None
) -> tuple[Aligner, Network]:
    """`model` takes the place of the card's own, such as one with an adapter merged into it."""
    model, tokenizer = (model or load_model(card)).to(device), load_tokenizer(card)
    _check_tokenizer(card, tokenizer, model)
    splitter = SubwordSplitter(tokenizer, len(model.get_input_embeddings().weight))
    aligner = Aligner(splitter, _longest_input(model))
    if dtype == torch.int8:
        return aligner, _in_int8(card, model, aligner)
    if is_bert_like(Path(card.folder)):
        return aligner, PackedForward(model, partial(FloatLayer, dtype=dtype))
    closing_type = tokenizer("a").get("token_type_ids", [0])[-1]
    exact = PaddedForward(model, torch.float32, closing_type)
    network = UnpaddedForward if _reads_padding(card, exact, tokenizer, device) else PaddedForward
    return aligner, network(model, dtype, closing_type)


def _in_int8(card: Card, model: Any, aligner: Aligner) -> Network:
    from typetoken.embeddings.encoders.int8 import Int8Layer, has_fast_products, probe

    if not is_bert_like(Path(card.folder)):
        raise InputError(NO_INT8.format(model=card.model))
    if not has_fast_products():
        log.warning("warning: without AVX-512 VNNI, int8 is no faster than float32 here.")
    with one_thread():  # their number changes the last digits, and so the weights' rounding
        return PackedForward(model, partial(Int8Layer, probed=probe(model, aligner.whole(PROBES))))


def _longest_input(model: Any) -> int:
    positions = getattr(model.config, "max_position_embeddings", -1)
    # RoBERTa and its kin count positions from after the padding token.
    table = getattr(getattr(model, "embeddings", None), "position_embeddings", None)
    if (padding := getattr(table, "padding_idx", None)) is not None:
        positions -= padding + 1
    return min(positions, MAX_PIECES) if positions > 0 else MAX_PIECES


def _check_tokenizer(card: Card, tokenizer: Any, model: Any) -> None:
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise InputError(
            f"The tokenizer of {card.model} does not say where its pieces lie in a text. "
            "Choose an encoder with a tokenizer.json."
        )
    pieces, rows = tokenizer.vocab_size, len(model.get_input_embeddings().weight)
    if not rows / 2 < pieces <= rows:  # many have some rows to spare
        raise InputError(
            f"The tokenizer of {card.model} has {pieces:,} pieces, but its weights are for "
            f"{rows:,}. Save the tokenizer that it was trained with beside it."
        )


@torch.inference_mode()
def _reads_padding(card: Card, network: Network, tokenizer: Any, device: torch.device) -> bool:
    """Whether a sentence has other states beside a longer one than alone."""
    short, long = (tokenizer("Ein Satz, a sentence. " * times)["input_ids"] for times in (1, 3))
    rows = torch.arange(len(short), device=device)

    def states(*sentences: list[int]) -> torch.Tensor:
        pieces = torch.tensor([piece for ids in sentences for piece in ids], device=device)
        layers = network.states(pieces, list(map(len, sentences)), rows, card.depth)
        return torch.stack(list(layers))

    try:
        alone, beside = states(short), states(short, long)
        if alone.shape != (card.depth + 1, len(short), card.width):
            raise ValueError("its layers do not give one state for each piece")
    except Exception as error:
        if is_out_of_memory(error):
            raise
        cause = first_line(error)
        raise InputError(
            f"The encoder {card.model} cannot read a sentence ({cause}). Choose one like BERT."
        ) from None
    return bool((alone - beside).norm() > 1e-4 * alone.norm())
