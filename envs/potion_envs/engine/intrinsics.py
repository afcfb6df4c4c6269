"""Processor operations that Numba doesn't expose."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from potion_envs.engine.compiled import inline, wide
from potion_envs.engine.structs import Array

LANES = 8
_CACHE_LINE = 64
# The arguments of llvm.prefetch.
_READ, _INTO_FIRST_LEVEL, _DATA = 0, 3, 1


@inline
def prefetch(rows: Array, index: int, size: int) -> None:
    """Ask for a row's first bytes before they are needed. Past the end is harmless."""
    start = wide(rows.ctypes.data) + index * rows.strides[0]
    for offset in range(0, min(size, rows.strides[0]), _CACHE_LINE):
        _prefetch_line(start + offset)


@inline
def unpack_lanes(packed: int, bits: int, scale: float, row: Array, start: int) -> None:
    """Write the lowest LANES counts in an integer, scaled, into a float32 row, all at once."""
    row[start + LANES - 1] = 0  # where bounds are checked, this checks them
    _store_lanes(packed, bits, scale, wide(row.ctypes.data) + start * row.itemsize)


def in_every_lane(builder: Any, value: Any, lanes: int) -> Any:
    vector = ir.VectorType(value.type, lanes)(None)
    first = builder.insert_element(vector, value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, first, ir.VectorType(cgutils.int32_t, lanes)(None))


@intrinsic  # type: ignore[untyped-decorator]
def as_struct(typing_context: Any, row: Any, dtype: Any) -> Any:
    """A contiguous row's own memory, by the names of a dtype of the same size."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        start = context.make_array(row)(context, builder, arguments[0]).data
        return builder.bitcast(start, context.get_value_type(signature.return_type))

    return dtype.dtype(row, dtype), emit


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch_line(typing_context: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        hints = [cgutils.int32_t(hint) for hint in (_READ, _INTO_FIRST_LEVEL, _DATA)]
        shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *(h.type for h in hints)])
        function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(function, [builder.inttoptr(arguments[0], cgutils.voidptr_t), *hints])

    return types.void(types.int64), emit


@intrinsic  # type: ignore[untyped-decorator]
def _store_lanes(typing_context: Any, packed: Any, bits: Any, scale: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        packed, bits, scale = (in_every_lane(builder, each, LANES) for each in arguments[:3])
        ones, lanes = packed.type([1] * LANES), packed.type(list(range(LANES)))
        mask = builder.sub(builder.shl(ones, bits), ones)
        counts = builder.and_(builder.lshr(packed, builder.mul(lanes, bits)), mask)
        narrow = builder.trunc(counts, ir.VectorType(cgutils.int32_t, LANES))
        floats = builder.fmul(builder.sitofp(narrow, scale.type), scale)
        builder.store(floats, builder.inttoptr(arguments[3], scale.type.as_pointer()), align=4)

    return types.void(types.int64, types.int64, types.float32, types.int64), emit
