"""The forward pass of any other architecture, through transformers."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import torch


class PaddedForward:
    def __init__(self, model: Any, dtype: torch.dtype, closing_type: int = 0) -> None:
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


class UnpaddedForward:
    """For a model that reads its padding: only sentences of one length go through it together."""

    def __init__(self, padded: PaddedForward) -> None:
        self._padded = padded

    def states(
        self, pieces: torch.Tensor, lengths: Sequence[int], rows: torch.Tensor, depth: int
    ) -> Iterator[torch.Tensor]:
        runs = [list(run) for _, run in itertools.groupby(lengths)]
        by_run = []
        for batch, run in zip(pieces.split(list(map(sum, runs))), runs, strict=True):
            every = torch.arange(len(batch), device=batch.device)
            by_run.append(list(self._padded.states(batch, run, every, depth)))
        for layer in zip(*by_run, strict=True):
            yield torch.cat(layer)[rows]
