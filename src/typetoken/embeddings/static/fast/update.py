"""Gradient steps of skip-gram with negative sampling, on sixteen floats at a time.

LLVM turns these into the instructions that the processor has: one with AVX-512, two with AVX2,
four on ARM. Numba's own vectoriser gives up on loops that prefetch or write to several rows.

Waiting for memory costs more than the arithmetic, so each loop over a row also fetches a row
that is needed soon. Offsets in the matrices are counted in floats.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

from typetoken.core.kernels import kernel
from typetoken.embeddings.static.fast.subwords import Composition
from typetoken.embeddings.static.fast.windows import MAX_CONTEXTS, Steps

LANES = 16  # also a cache line of floats
_VECTOR, _INT = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)

TARGETS_AHEAD = 16


def aligned_rows(count: int, size: int) -> np.ndarray:
    """Zeros, with each row filled up to whole cache lines and starting at one."""
    width = math.ceil(size / LANES) * LANES
    buffer = np.zeros(count * width + LANES, np.float32)
    first = -buffer.ctypes.data // buffer.itemsize % LANES
    return buffer[first : first + count * width].reshape(count, width)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_LANES = _Lanes("Lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """The pointer for the first two arguments: a contiguous array, and an offset in floats."""
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.bitcast(builder.gep(data, [values[1]]), _VECTOR.as_pointer())


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _shuffle(builder: Any, vector: Any, indices: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT, len(indices))(list(indices)))


@intrinsic
def load(typing: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return _LANES(array, types.intp), emit


@intrinsic
def store(typing: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(array, types.intp, _LANES), emit


@intrinsic
def prefetch(typing: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(_address(context, builder, signature, values), cgutils.voidptr_t)
        for_reading, second_level, data = _INT(0), _INT(2), _INT(1)
        _call(
            builder, "llvm.prefetch.p0i8", ir.VoidType(), address, for_reading, second_level, data
        )

    return types.void(array, types.intp), emit


@intrinsic
def broadcast(typing: Any, number: Any) -> Any:
    """The number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(_VECTOR(ir.Undefined), values[0], _INT(0))
        return _shuffle(builder, first, [0] * LANES)

    return _LANES(types.float32), emit


@intrinsic
def multiply_add(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """a × b + c"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call(builder, f"llvm.fmuladd.v{LANES}f32", _VECTOR, *values)

    return _LANES(_LANES, _LANES, _LANES), emit


@intrinsic
def sum_lanes(typing: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = values[0]
        while half := vector.type.count // 2:
            halves = (_shuffle(builder, vector, range(first, first + half)) for first in (0, half))
            vector = builder.fadd(*halves)
        return builder.extract_element(vector, _INT(0))

    return types.float32(_LANES), emit


@kernel
def add_up(inputs: np.ndarray, parts: Composition, vectors: np.ndarray) -> None:
    """Adds each word's vector to its row of `vectors`."""
    width = inputs.shape[1]
    for word in range(len(vectors)):
        for part in range(parts.bounds[word], parts.bounds[word + 1]):
            out, row, share = word * width, parts.rows[part] * width, broadcast(parts.shares[part])
            for j in range(0, width, LANES):
                added = multiply_add(share, load(inputs, row + j), load(vectors, out + j))
                store(vectors, out + j, added)


@kernel
def update(
    inputs: np.ndarray,
    outputs: np.ndarray,
    parts: Composition,
    steps: Steps,
    negatives: int,
    first_rate: float,
    last_rate: float,
) -> None:
    """Each step climbs Σ log σ(h·context) + weight × Σ log σ(−h·negative).

    h is the centre's vector, and the weight makes up `negatives` for each context. As in fastText,
    each of the centre's parts gets h's whole change.
    """
    centres, contexts, bounds, targets = steps
    part_bounds, rows, shares = parts
    width = inputs.shape[1]
    buffer = np.zeros(2 * width + LANES, np.float32)
    aligned = (64 - buffer.ctypes.data % 64) // 4
    hidden, change = buffer[aligned:], buffer[aligned + width :]
    slopes = np.empty(MAX_CONTEXTS * (1 + negatives) + 3, np.float32)
    zero, one = broadcast(0), broadcast(1)
    for step in range(len(centres)):
        first, end = bounds[step], bounds[step + 1]
        centre, coming = centres[step], centres[min(step + 1, len(centres) - 1)]
        ahead, last_ahead = part_bounds[coming], part_bounds[coming + 1] - 1

        for j in range(0, width, LANES):
            store(hidden, j, zero)
            store(change, j, zero)
        for part in range(part_bounds[centre], part_bounds[centre + 1]):
            row, share = rows[part] * width, broadcast(shares[part])
            upcoming, ahead = rows[min(ahead, last_ahead)] * width, ahead + 1
            for j in range(0, width, LANES):
                prefetch(inputs, upcoming + j)
                store(hidden, j, multiply_add(share, load(inputs, row + j), load(hidden, j)))

        for t in range(first, end, 4):  # four sums at once, so that none waits for its last term
            a, b = targets[t] * width, targets[min(t + 1, end - 1)] * width
            c, d = targets[min(t + 2, end - 1)] * width, targets[min(t + 3, end - 1)] * width
            sum_a = sum_b = sum_c = sum_d = zero
            upcoming, ahead = rows[min(ahead, last_ahead)] * width, ahead + 1
            for j in range(0, width, LANES):
                prefetch(inputs, upcoming + j)
                h = load(hidden, j)
                sum_a = multiply_add(h, load(outputs, a + j), sum_a)
                sum_b = multiply_add(h, load(outputs, b + j), sum_b)
                sum_c = multiply_add(h, load(outputs, c + j), sum_c)
                sum_d = multiply_add(h, load(outputs, d + j), sum_d)
            slopes[t - first], slopes[t - first + 1] = sum_lanes(sum_a), sum_lanes(sum_b)
            slopes[t - first + 2], slopes[t - first + 3] = sum_lanes(sum_c), sum_lanes(sum_d)

        rate = first_rate + (last_rate - first_rate) * step / len(centres)
        positives = contexts[step]
        weight = positives * negatives / (end - first - positives)
        for t in range(end - first):
            chance = 1 / (1 + np.exp(-slopes[t]))
            slopes[t] = rate * (1 - chance if t < positives else -weight * chance)

        for t in range(first, end):
            row, slope = targets[t] * width, broadcast(slopes[t - first])
            upcoming = targets[min(t + TARGETS_AHEAD, len(targets) - 1)] * width
            for j in range(0, width, LANES):
                prefetch(outputs, upcoming + j)
                old = load(outputs, row + j)
                store(change, j, multiply_add(slope, old, load(change, j)))
                store(outputs, row + j, multiply_add(slope, load(hidden, j), old))

        for part in range(part_bounds[centre], part_bounds[centre + 1]):
            row = rows[part] * width
            upcoming, ahead = rows[min(ahead, last_ahead)] * width, ahead + 1
            for j in range(0, width, LANES):
                prefetch(inputs, upcoming + j)
                store(inputs, row + j, multiply_add(one, load(change, j), load(inputs, row + j)))
