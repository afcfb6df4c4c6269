"""A layer's product, a panel of outputs at a time.

Numba would keep the sums in memory, so this loop is written for LLVM, which keeps them in
registers. A row's sums are made in the same order whether it is alone or in a tile.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from potion_envs.engine.intrinsics import in_every_lane
from potion_envs.engine.structs import Array

PANEL, TILE = 16, 6  # outputs and rows, whose sums fill twelve of AVX2's sixteen registers
_FLOATS = ir.VectorType(ir.FloatType(), PANEL)


def in_panels(weight: Array, bias: Array) -> Array:
    """(panels, 1 + inputs, PANEL): the bias, and then each input's weights."""
    rows = np.pad(np.vstack([bias, weight]), [(0, 0), (0, -len(bias) % PANEL)])
    return rows.reshape(len(rows), -1, PANEL).swapaxes(0, 1)


def _build_multiply(rows: int) -> Any:
    @intrinsic  # type: ignore[untyped-decorator]
    def multiply(
        typing_context: Any,
        panel: Any,
        places: Any,
        scratch: Any,
        stride: Any,
        target: Any,
        floor: Any,
    ) -> Any:
        """For rows of `scratch` that lie `stride` apart: read their inputs at `places`, and write
        the panel's sums, each at least `floor`, at `target`."""

        def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
            panel, places, scratch = (
                context.make_array(kind)(context, builder, each)
                for kind, each in zip(signature.args[:3], arguments, strict=False)
            )
            stride, target, floor = arguments[3:]
            starts = [
                builder.gep(scratch.data, [builder.mul(stride, stride.type(n))])
                for n in range(rows)
            ]
            sums = _sums(builder, panel.data, places, starts)
            floors = in_every_lane(builder, floor, PANEL)
            for start, total in zip(starts, sums, strict=True):
                floored = builder.select(builder.fcmp_ordered("<", total, floors), floors, total)
                builder.store(floored, _vectors(builder, builder.gep(start, [target])), align=4)

        return types.void(panel, places, scratch, types.int64, types.int64, types.float32), emit

    return multiply


def _sums(builder: Any, panel: Any, places: Any, starts: list[Any]) -> list[Any]:
    bias = _vectors(builder, panel)
    first_weights = builder.gep(bias, [cgutils.int32_t(1)])
    sums = [cgutils.alloca_once_value(builder, builder.load(bias, align=4)) for _ in starts]
    with cgutils.for_range(builder, places.nitems) as loop:
        place = builder.load(builder.gep(places.data, [loop.index]))
        weights = builder.load(builder.gep(first_weights, [loop.index]), align=4)
        for start, total in zip(starts, sums, strict=True):
            value = in_every_lane(builder, builder.load(builder.gep(start, [place])), PANEL)
            product = builder.fmul(weights, value, flags=["contract"])
            builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
    return [builder.load(total) for total in sums]


def _vectors(builder: Any, address: Any) -> Any:
    return builder.bitcast(address, _FLOATS.as_pointer())


multiply_row, multiply_tile = _build_multiply(1), _build_multiply(TILE)
