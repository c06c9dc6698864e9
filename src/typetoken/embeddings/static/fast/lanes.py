"""Sixteen floats as one value in a kernel.

LLVM turns these into the instructions that the processor has: one with AVX-512, two with AVX2,
four on ARM. Numba's own vectoriser gives up on loops that prefetch or write to several rows.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 16  # also a cache line of floats
_VECTOR, _INT = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)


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
