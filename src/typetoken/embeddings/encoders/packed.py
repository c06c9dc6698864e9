"""BERT's forward pass without padding: all sentences' pieces form one matrix."""

import itertools
import platform
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

import torch
from torch.nn import functional

Runs = Sequence[tuple[int, int]]  # the number and length of neighbouring sentences of equal length


def onednn_supports(dtype: torch.dtype) -> bool:
    if platform.machine() != "x86_64" or not torch.backends.mkldnn.is_available():
        return False
    if dtype == torch.bfloat16:
        return bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())
    return dtype == torch.float32


class Linear:
    """oneDNN keeps the weights in its own layout and fuses the activation.

    torch's default, MKL, reaches half its speed on AMD processors.
    """

    def __init__(self, *layers: torch.nn.Linear, dtype: torch.dtype, gelu: bool = False) -> None:
        self._weight = torch.cat([layer.weight for layer in layers]).to(dtype)
        self._bias = torch.cat([layer.bias for layer in layers]).to(dtype)
        self._dtype, self._gelu = dtype, gelu
        self._onednn = self._weight.device.type == "cpu" and onednn_supports(dtype)
        if self._onednn:
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight, 1024)

    def __call__(self, rows: torch.Tensor) -> torch.Tensor:
        rows = rows.to(self._dtype)
        if self._onednn:
            activation = ("gelu", (), "none") if self._gelu else ("none", (), "")
            return torch.ops.mkldnn._linear_pointwise(rows, self._weight, self._bias, *activation)
        result = functional.linear(rows, self._weight, self._bias)
        return functional.gelu(result) if self._gelu else result


def attention(
    projected: torch.Tensor,
    runs: Runs,
    heads: int,
    attend: Callable[..., torch.Tensor] = functional.scaled_dot_product_attention,
) -> torch.Tensor:
    """Each row of `projected` has a piece's query, key and value."""
    attended, start = projected.new_empty(len(projected), projected.shape[1] // 3), 0
    for count, length in runs:
        end = start + count * length
        run = projected[start:end].view(count, length, 3, heads, -1).permute(2, 0, 3, 1, 4)
        # On Apple's GPU, torch 2.8 to 2.11 silently gives wrong values for permuted views.
        query, key, value = run.contiguous() if run.device.type == "mps" else run
        result = attend(query, key, value)
        attended[start:end].view(count, length, heads, -1).copy_(result.transpose(1, 2))
        start = end
    return attended


class Layer(Protocol):
    def attend(self, state: torch.Tensor, runs: Runs) -> torch.Tensor: ...

    def finish(self, state: torch.Tensor, attended: torch.Tensor) -> torch.Tensor: ...


class FloatLayer:
    """Products use `dtype`; sums and normalisation stay in float32."""

    def __init__(self, layer: Any, heads: int, dtype: torch.dtype) -> None:
        attention = layer.attention.self
        self._heads = heads
        self._project = Linear(attention.query, attention.key, attention.value, dtype=dtype)
        self._mix = Linear(layer.attention.output.dense, dtype=dtype)
        self._widen = Linear(layer.intermediate.dense, dtype=dtype, gelu=True)
        self._narrow = Linear(layer.output.dense, dtype=dtype)
        self._first_norm = layer.attention.output.LayerNorm
        self._second_norm = layer.output.LayerNorm

    def attend(self, state: torch.Tensor, runs: Runs) -> torch.Tensor:
        return attention(self._project(state), runs, self._heads)

    def finish(self, state: torch.Tensor, attended: torch.Tensor) -> torch.Tensor:
        state = self._first_norm(self._mix(attended).float().add_(state))
        return self._second_norm(self._narrow(self._widen(state)).float().add_(state))


class PackedForward:
    def __init__(self, model: Any, converted: Callable[[Any, int], Layer]) -> None:
        """`converted` takes a layer of the model and its number of heads."""
        config = model.config
        self._embeddings = model.embeddings
        self._first_position = 0 if config.model_type == "bert" else config.pad_token_id + 1
        self._layers = []
        while model.encoder.layer:  # one at a time, so that the weights are never held twice
            layer = model.encoder.layer.pop(0)
            self._layers.append(converted(layer, config.num_attention_heads))

    def states(
        self, pieces: torch.Tensor, lengths: Sequence[int], rows: torch.Tensor, depth: int
    ) -> Iterator[torch.Tensor]:
        runs = [(len(list(run)), length) for length, run in itertools.groupby(lengths)]
        positions = torch.cat(
            [torch.arange(length, device=pieces.device).repeat(count) for count, length in runs]
        )
        state = self._embeddings(
            input_ids=pieces[None],
            token_type_ids=torch.zeros_like(pieces)[None],
            position_ids=positions[None] + self._first_position,
        )[0]
        yield state[rows]
        for number, layer in enumerate(self._layers[:depth], 1):
            attended = layer.attend(state, runs)
            if number == depth:  # nothing attends to the last layer's other rows
                yield layer.finish(state[rows], attended[rows])
            else:
                state = layer.finish(state, attended)
                yield state[rows]
