"""BERT's layers with eight-bit products, for a processor.

Each piece has its own scale, so its states depend on nothing but its sentence. A channel that is
large in every piece would leave few bits for the others, so half of its size is moved into the
weights beforehand, as in SmoothQuant (Xiao et al. 2023).
"""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import torch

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


@inner_kernel
def _round(values: np.ndarray, rounded: np.ndarray) -> np.float32:
    """Returns the scale. Sizes are compared by their bits, which can be vectorised."""
    bits, largest = values.view(np.int32), np.int32(0)
    for n in range(len(bits)):
        largest = max(largest, np.int32(bits[n] & 0x7FFFFFFF))
    scale = max(np.int32(largest).view(np.float32), _TINY) / LARGEST
    inverse = _ONE / scale
    for n in range(len(values)):
        rounded[n] = np.int32(np.rint(values[n] * inverse))
    return scale


@kernel
def _quantise(
    rows: np.ndarray, damping: np.ndarray, rounded: np.ndarray, scales: np.ndarray
) -> None:
    values = np.empty_like(damping)
    for row in range(len(rows)):
        for n in range(len(values)):
            values[n] = rows[row, n] * damping[n]
        scales[row] = _round(values, rounded[row])


@kernel
def _rescale(sums: np.ndarray, scales: np.ndarray, of_column: np.ndarray, bias: np.ndarray) -> None:
    """In place: the whole numbers become floats."""
    values = np.empty_like(bias)
    for row in range(len(sums)):
        whole, scale = sums[row], scales[row]
        for n in range(len(values)):
            values[n] = np.float32(whole[n]) * scale * of_column[n] + bias[n]
        floats = whole.view(np.float32)
        for n in range(len(values)):
            floats[n] = values[n]


@kernel
def _activate(
    sums: np.ndarray,
    scales: np.ndarray,
    of_column: np.ndarray,
    bias: np.ndarray,
    damping: np.ndarray,
    rounded: np.ndarray,
) -> None:
    """Rescales, applies GELU and quantises again, while a row is in the cache."""
    values = np.empty_like(bias)
    for row in range(len(sums)):
        whole, scale = sums[row], scales[row]
        for n in range(len(values)):
            x = np.float32(whole[n]) * scale * of_column[n] + bias[n]
            z = abs(x) * _ROOT_HALF
            p = _ONE + z * (_A1 + z * (_A2 + z * (_A3 + z * (_A4 + z * (_A5 + z * _A6)))))
            p *= p
            p *= p
            p *= p
            values[n] = (x + abs(x) - abs(x) / (p * p)) * _HALF * damping[n]
        scales[row] = _round(values, rounded[row])


@kernel
def _add_and_normalise(
    sums: np.ndarray,
    scales: np.ndarray,
    of_column: np.ndarray,
    bias: np.ndarray,
    state: np.ndarray,
    gain: np.ndarray,
    shift: np.ndarray,
    epsilon: np.float32,
) -> None:
    """In place, like `_rescale`."""
    values, width = np.empty_like(bias), np.float32(len(bias))
    for row in range(len(sums)):
        whole, before, scale, total, squares = sums[row], state[row], scales[row], _ZERO, _ZERO
        for n in range(len(values)):
            values[n] = np.float32(whole[n]) * scale * of_column[n] + bias[n] + before[n]
            total += values[n]
        mean = total / width
        for n in range(len(values)):
            squares += (values[n] - mean) * (values[n] - mean)
        inverse, floats = _ONE / np.sqrt(squares / width + epsilon), whole.view(np.float32)
        for n in range(len(values)):
            floats[n] = (values[n] - mean) * inverse * gain[n] + shift[n]


class Rounded(NamedTuple):
    rows: torch.Tensor  # of bytes
    scales: np.ndarray


class Int8Linear:
    def __init__(self, *layers: torch.nn.Linear, usual: torch.Tensor) -> None:
        """`usual` is the size that each channel of the input reaches."""
        weight = torch.cat([layer.weight for layer in layers])
        moved = (usual.clamp(min=1e-2) / weight.abs().amax(dim=0).clamp(min=1e-2)).sqrt()
        self.damping = (1 / moved).numpy()
        rounded = self._rounded(weight, moved.numpy())
        self._weight = rounded.rows.T if has_fast_products() else rounded.rows.T.float()
        self._columns = rounded.scales, torch.cat([layer.bias for layer in layers]).numpy()

    @staticmethod
    def _rounded(rows: torch.Tensor, factors: np.ndarray) -> Rounded:
        rounded = Rounded(torch.empty(rows.shape, dtype=torch.int8), np.empty(len(rows), "f4"))
        _quantise(rows.numpy(), factors, rounded.rows.numpy(), rounded.scales)
        return rounded

    def __call__(self, given: torch.Tensor | Rounded) -> tuple[np.ndarray, ...]:
        """The products' whole sums, then the scales of the rows and the columns, and the bias."""
        rows, scales = given if isinstance(given, Rounded) else self._rounded(given, self.damping)
        if self._weight.dtype == torch.int8:
            return torch._int_mm(rows, self._weight).numpy(), scales, *self._columns
        # Floats hold sums up to 2²⁴ exactly, which 1,024 products of bytes cannot pass.
        pairs = zip(rows.float().split(1024, dim=1), self._weight.split(1024), strict=True)
        parts = torch.stack([(left @ right).int() for left, right in pairs])
        return parts.sum(dim=0, dtype=torch.int32).numpy(), scales, *self._columns


def _floats(sums: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(sums.view(np.float32))


class Int8Layer:
    def __init__(self, layer: Any, heads: int, usual: dict[Any, torch.Tensor]) -> None:
        own, self._heads = layer.attention.self, heads
        self._project = Int8Linear(own.query, own.key, own.value, usual=usual.pop(own.query))
        self._mix, self._widen, self._narrow = (
            Int8Linear(dense, usual=usual.pop(dense)) for dense in _later_products(layer)
        )
        self._first_norm, self._second_norm = (
            (norm.weight.numpy(), norm.bias.numpy(), np.float32(norm.eps))
            for norm in (layer.attention.output.LayerNorm, layer.output.LayerNorm)
        )

    def attend(self, state: torch.Tensor, runs: Runs) -> torch.Tensor:
        _rescale(*(projected := self._project(state)))
        return attention(_floats(projected[0]), runs, self._heads)

    def finish(self, state: torch.Tensor, attended: torch.Tensor) -> torch.Tensor:
        _add_and_normalise(*(mixed := self._mix(attended)), state.numpy(), *self._first_norm)
        wide = self._widen(state := _floats(mixed[0]))
        active = Rounded(torch.empty(wide[0].shape, dtype=torch.int8), wide[1])
        _activate(*wide, self._narrow.damping, active.rows.numpy())
        _add_and_normalise(*(narrow := self._narrow(active)), state.numpy(), *self._second_norm)
        return _floats(narrow[0])


def _later_products(layer: Any) -> list[torch.nn.Linear]:
    return [layer.attention.output.dense, layer.intermediate.dense, layer.output.dense]


def usual_sizes(model: Any, sentences: Sequence[list[int]]) -> dict[Any, torch.Tensor]:
    """For each product, the largest size of each channel of its input in these sentences."""
    sizes: dict[Any, torch.Tensor] = {}

    def note(product: Any, inputs: tuple[torch.Tensor, ...]) -> None:
        largest = inputs[0][0].abs().amax(dim=0)
        sizes[product] = torch.maximum(largest, sizes.get(product, largest))

    for layer in model.encoder.layer:
        for product in (layer.attention.self.query, *_later_products(layer)):
            product.register_forward_pre_hook(note)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # their number changes the last digits, and so the weights' rounding
    for pieces in sentences:
        model(torch.tensor([pieces]))
    torch.set_num_threads(threads)
    return sizes
