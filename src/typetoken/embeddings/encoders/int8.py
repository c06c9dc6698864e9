"""BERT's layers with eight-bit products, for a processor.

Each piece is rounded within its own range, so its states depend on nothing but its sentence.
A channel that is large in every piece would leave few bits for the others. So its usual value is
moved into the bias beforehand, and half of its spread into the weights, as in SmoothQuant
(Xiao et al. 2023).
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch
from torch.nn import functional

from typetoken.core.kernels import inner_kernel, kernel
from typetoken.embeddings.encoders.packed import Runs, attention

LARGEST = np.float32(127)
# Of erf, within 3e-7 (Abramowitz and Stegun, 7.1.28). A call of erf itself is not vectorised.
_A1, _A2, _A3, _A4, _A5, _A6 = np.array(
    [0.0705230784, 0.0422820123, 0.0092705272, 0.0001520143, 0.0002765672, 0.0000430638], np.float32
)
_ZERO, _HALF, _ONE, _ROOT_HALF, _TINY = np.array([0, 0.5, 1, 0.5**0.5, 1e-30], np.float32)


@cache
def has_fast_products() -> bool:
    """Without VNNI, torch multiplies bytes in a plain loop, or with sums that overflow."""
    is_known = hasattr(torch.cpu, "_is_vnni_supported") and torch.backends.mkldnn.is_available()
    if not (is_known and torch.cpu._is_vnni_supported()):
        return False
    extreme = torch.full((32, 64), 127, dtype=torch.int8)
    return bool((torch._int_mm(extreme, extreme.T) == 64 * 127**2).all())


class Rounded(NamedTuple):
    rows: np.ndarray  # of bytes
    ranges: np.ndarray  # for each row, what one step stands for, and what zero does

    @classmethod
    def empty(cls, shape: Sequence[int]) -> "Rounded":
        return cls(np.empty(shape, np.int8), np.empty((shape[0], 2), np.float32))


class Product(NamedTuple):
    sums: np.ndarray  # of whole numbers; a kernel may put floats in their place
    ranges: np.ndarray  # of the rounded rows
    columns: np.ndarray  # the weights' steps, their totals, and the bias

    @property
    def floats(self) -> torch.Tensor:
        return torch.from_numpy(self.sums.view(np.float32))


@inner_kernel
def _ordered(bits: np.int32) -> np.int32:
    """A float's bits as a number that sorts like it, and back. Only those can be vectorised."""
    return np.int32(bits ^ ((bits >> 31) & 0x7FFFFFFF))


@inner_kernel
def _round(values: np.ndarray, smoothing: np.ndarray, rounded: Rounded, row: int) -> None:
    usual, damping, whole = smoothing[0], smoothing[1], rounded.rows[row]
    for n in range(len(values)):
        values[n] = (values[n] - usual[n]) * damping[n]
    bits = values.view(np.int32)
    least = most = _ordered(bits[0])
    for n in range(len(bits)):
        least, most = min(least, _ordered(bits[n])), max(most, _ordered(bits[n]))
    low = np.int32(_ordered(least)).view(np.float32)
    high = np.int32(_ordered(most)).view(np.float32)
    step, middle = max((high - low) * _HALF, _TINY) / LARGEST, (high + low) * _HALF
    inverse = _ONE / step
    for n in range(len(values)):
        whole[n] = np.int32(np.rint((values[n] - middle) * inverse))
    rounded.ranges[row, 0], rounded.ranges[row, 1] = step, middle


@inner_kernel
def _read(product: Product, row: int, values: np.ndarray) -> None:
    whole, step, middle = product.sums[row], product.ranges[row, 0], product.ranges[row, 1]
    steps, totals, bias = product.columns[0], product.columns[1], product.columns[2]
    for n in range(len(values)):
        values[n] = np.float32(whole[n]) * step * steps[n] + middle * totals[n] + bias[n]


@kernel
def _quantise(rows: np.ndarray, smoothing: np.ndarray, rounded: Rounded) -> None:
    values = np.empty(rows.shape[1], np.float32)
    for row in range(len(rows)):
        for n in range(len(values)):
            values[n] = rows[row, n]
        _round(values, smoothing, rounded, row)


@kernel
def _rescale(product: Product) -> None:
    values = np.empty(product.sums.shape[1], np.float32)
    for row in range(len(product.sums)):
        _read(product, row, values)
        floats = product.sums[row].view(np.float32)
        for n in range(len(values)):
            floats[n] = values[n]


@kernel
def _activate(product: Product, smoothing: np.ndarray, rounded: Rounded) -> None:
    """Applies GELU and rounds again, while a row is in the cache."""
    values = np.empty(product.sums.shape[1], np.float32)
    for row in range(len(product.sums)):
        _read(product, row, values)
        for n in range(len(values)):
            x = values[n]
            z = abs(x) * _ROOT_HALF
            p = _ONE + z * (_A1 + z * (_A2 + z * (_A3 + z * (_A4 + z * (_A5 + z * _A6)))))
            p *= p
            p *= p
            p *= p
            values[n] = (x + abs(x) - abs(x) / (p * p)) * _HALF
        _round(values, smoothing, rounded, row)


@kernel
def _add_and_normalise(
    product: Product, state: np.ndarray, gain: np.ndarray, shift: np.ndarray, epsilon: np.float32
) -> None:
    values, width = np.empty_like(gain), np.float32(len(gain))
    for row in range(len(state)):
        _read(product, row, values)
        before, total, squares = state[row], _ZERO, _ZERO
        for n in range(len(values)):
            values[n] += before[n]
            total += values[n]
        mean = total / width
        for n in range(len(values)):
            squares += (values[n] - mean) * (values[n] - mean)
        inverse = _ONE / np.sqrt(squares / width + epsilon)
        floats = product.sums[row].view(np.float32)
        for n in range(len(values)):
            floats[n] = (values[n] - mean) * inverse * gain[n] + shift[n]


class Int8Linear:
    def __init__(self, *layers: torch.nn.Linear, probed: torch.Tensor) -> None:
        """`probed` are rows that it has been given."""
        weight = torch.cat([layer.weight for layer in layers])
        usual, spread = probed.mean(dim=0), probed.std(dim=0)
        # A channel that was quiet in the probes need not be so in a corpus.
        spread = spread.clamp(min=max(float(spread.median()), 1e-3))
        sizes = weight.square().mean(dim=0).sqrt().clamp(min=1e-3)
        moved = (spread / sizes).sqrt()
        self.smoothing = torch.stack([usual, 1 / moved]).numpy()
        bias = torch.cat([layer.bias for layer in layers]) + weight @ usual
        steps = weight.mul_(moved).abs().amax(dim=1).clamp(min=float(_TINY)) / int(LARGEST)
        whole = weight.div_(steps[:, None]).round_()
        self._columns = torch.stack([steps, steps * whole.sum(dim=1), bias]).numpy()
        self._weight = whole.to(torch.int8).T if has_fast_products() else whole.T

    def __call__(self, given: torch.Tensor | Rounded) -> Product:
        rounded = given if isinstance(given, Rounded) else Rounded.empty(given.shape)
        if isinstance(given, torch.Tensor):
            _quantise(given.numpy(), self.smoothing, rounded)
        return Product(self._sums(torch.from_numpy(rounded.rows)), rounded.ranges, self._columns)

    def _sums(self, rows: torch.Tensor) -> np.ndarray:
        if self._weight.dtype == torch.int8:
            return torch._int_mm(rows, self._weight).numpy()
        # Floats hold sums up to 2²⁴ exactly, which 1,024 products of bytes cannot pass.
        pairs = zip(rows.float().split(1024, dim=1), self._weight.split(1024), strict=True)
        parts = torch.stack([(left @ right).int() for left, right in pairs])
        return parts.sum(dim=0, dtype=torch.int32).numpy()


def _attend(query: torch.Tensor, key: torch.Tensor, value: torch.Tensor) -> torch.Tensor:
    """NumPy's small products are twice as fast as torch's. For larger ones it starts threads."""
    if query.shape[2] > 64:
        return functional.scaled_dot_product_attention(query, key, value)
    scores = torch.from_numpy(query.numpy() @ key.numpy().mT).mul_(query.shape[3] ** -0.5)
    return torch.from_numpy(scores.softmax(dim=3).numpy() @ value.numpy())


class Int8Layer:
    def __init__(self, layer: Any, heads: int, probed: dict[Any, torch.Tensor]) -> None:
        own, self._heads = layer.attention.self, heads
        self._project = Int8Linear(own.query, own.key, own.value, probed=probed.pop(own.query))
        self._mix, self._widen, self._narrow = (
            Int8Linear(dense, probed=probed.pop(dense)) for dense in _later_products(layer)
        )
        self._first_norm, self._second_norm = (
            (norm.weight.numpy(), norm.bias.numpy(), np.float32(norm.eps))
            for norm in (layer.attention.output.LayerNorm, layer.output.LayerNorm)
        )

    def attend(self, state: torch.Tensor, runs: Runs) -> torch.Tensor:
        _rescale(projected := self._project(state))
        return attention(projected.floats, runs, self._heads, _attend)

    def finish(self, state: torch.Tensor, attended: torch.Tensor) -> torch.Tensor:
        _add_and_normalise(mixed := self._mix(attended), state.numpy(), *self._first_norm)
        wide = self._widen(mixed.floats)
        _activate(wide, self._narrow.smoothing, active := Rounded.empty(wide.sums.shape))
        _add_and_normalise(narrow := self._narrow(active), mixed.floats.numpy(), *self._second_norm)
        return narrow.floats


def _later_products(layer: Any) -> list[torch.nn.Linear]:
    return [layer.attention.output.dense, layer.intermediate.dense, layer.output.dense]


def probe(model: Any, sentences: Sequence[list[int]]) -> dict[Any, torch.Tensor]:
    """The rows that each product is given in these sentences."""
    rows = defaultdict(list)
    for layer in model.encoder.layer:
        for product in (layer.attention.self.query, *_later_products(layer)):
            product.register_forward_pre_hook(lambda of, given: rows[of].append(given[0][0]))
    for pieces in sentences:
        model(torch.tensor([pieces]))
    return {product: torch.cat(rows.pop(product)) for product in list(rows)}
