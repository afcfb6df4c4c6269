"""Our network as compiled code, for Python and WebAssembly alike.

`pack` turns a network into data: its weights, and a plan of instructions. They work on a row's
scratch, a float32 array that begins with the observation and gains each result in turn.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from potion_agents.neural.architecture import (
    SCALE_BY,
    SCALED,
    Arrays,
    forward,
    groups_of,
    inputs_of,
)
from potion_agents.neural.panels import PANEL, TILE, in_panels, multiply_row, multiply_tile
from potion_envs.engine.compiled import inline, jit, kernel, wide
from potion_envs.engine.structs import Array

RESCALE, LINEAR, ADD, SCATTER = range(4)
# A plan begins with these numbers. Its instructions follow, and then their lists of places.
_INPUTS, _INSTRUCTIONS, _LOGITS, _VALUE, _SCRATCH_SIZE, _HEADER = range(6)
# Rows that take each instruction together, while its weights are in the processor's cache.
ROWS_AT_ONCE = 4 * TILE


class Instruction(NamedTuple):
    kind: int
    target: int  # where its results begin in the scratch
    width: int  # how many there are
    places: int  # where its list of places in the scratch begins in the plan
    inputs: int  # how many it has
    weights: int  # where they begin
    relu: int


_FIELDS = len(Instruction._fields)


class Packed(NamedTuple):
    weights: Array  # float32
    plan: Array  # int32
    scratch_size: int


def pack(arrays: Arrays) -> Packed:
    """Raise a ValueError unless the arrays fit together, as compiled code checks no index."""
    inputs = inputs_of(arrays)
    planner = _Planner(arrays, int(inputs[-1]) + 1)
    if inputs[0] < 0:
        raise ValueError("the network reads an input with a negative number")
    logits, value = forward(planner, groups_of(arrays), np.arange(planner.size))
    count, lists = len(planner.instructions), np.concatenate(planner.lists)
    start = _HEADER + count * _FIELDS
    header = inputs[-1] + 1, count, logits.flat[0], value.flat[0], planner.size
    instructions = [each._replace(places=start + each.places) for each in planner.instructions]
    plan = np.concatenate([np.ravel(header), np.ravel(instructions), lists], dtype=np.int32)
    weights = _aligned(np.concatenate(planner.weights))
    return Packed(weights, plan, planner.size)


def _aligned(numbers: Array) -> Array:
    """A float32 copy in which no panel's weights straddle two of the cache's lines."""
    room = np.empty(len(numbers) + PANEL, np.float32)
    aligned = room[-room.ctypes.data // room.itemsize % PANEL :][: len(numbers)]
    aligned[:] = numbers
    return aligned


class _Planner:
    """The network's `Ops`. In place of numbers, it passes around their places in the scratch."""

    def __init__(self, arrays: Arrays, inputs: int) -> None:
        self._arrays, self.size = arrays, inputs
        self.instructions: list[Instruction] = []
        self.lists: list[Array] = []
        self.weights: list[Array] = []

    def _add(self, kind: int, width: int, inputs: int, places: Array, weights: int = 0) -> Array:
        start, target = sum(map(len, self.lists)), self.size
        self.instructions.append(Instruction(kind, target, width, start, inputs, weights, False))
        self.lists.append(places.ravel())
        self.size += width + -width % PANEL
        return target + np.arange(width)

    def _store(self, weights: Array) -> int:
        self.weights.append(weights.ravel())
        return sum(map(len, self.weights[:-1]))

    def _sum(self, *terms: Array) -> Array:
        (width,) = {len(term) for term in terms}
        return self._add(ADD, width, len(terms), np.array([term[0] for term in terms]))

    def rescale(self, observations: Array) -> Array:
        if SCALE_BY in self._arrays:
            by, scaled = self._arrays[SCALE_BY], np.flatnonzero(self._arrays[SCALED][: self.size])
            self._add(RESCALE, len(scaled), by.size, np.append(by, scaled))
        return observations

    def take(self, observations: Array, name: str) -> Array:
        return np.atleast_2d(observations[self._arrays[name]])

    def linear(self, x: Array, name: str) -> Array:
        weight, bias = self._arrays[f"{name}.weight"], self._arrays[f"{name}.bias"]
        if weight.shape != (x.shape[1], *bias.shape):
            raise ValueError(f"the layer {name} doesn't fit its inputs")
        weights = self._store(in_panels(weight, bias))
        return np.array([self._add(LINEAR, len(bias), len(row), row, weights) for row in x])

    def relu(self, x: Array) -> Array:
        self.instructions[-len(x) :] = [e._replace(relu=True) for e in self.instructions[-len(x) :]]
        return x

    def pool(self, items: Array) -> Array:
        return self._sum(*items)

    def spread(self, items: Array, context: Array) -> Array:
        return np.array([self._sum(item, context[0]) for item in items])

    def join(self, parts: Sequence[Array]) -> Array:
        return np.concatenate([part.ravel() for part in parts])[None]

    def product(self, x: Array, name: str) -> Array:
        matrix = self._arrays[name]
        if matrix.shape[:-1] != x.shape[1:]:
            raise ValueError(f"{name} doesn't fit its inputs")
        rows, columns = np.nonzero(matrix)
        pairs, weights = np.column_stack([x[0, rows], columns]), self._store(matrix[rows, columns])
        return self._add(SCATTER, matrix.shape[1], len(rows), pairs, weights)


@jit
def run_pass(
    weights: Array, plan: Array, observation: Array, scratch: Array, logits: Array
) -> float:
    """Write one row's unmasked logits, and return its value."""
    _copy(observation, scratch[: plan[_INPUTS]])
    _follow(weights, plan, scratch, wide(1))
    return _results(plan, scratch, logits)


@kernel
def run_rows(
    weights: Array, plan: Array, observations: Array, scratch: Array, logits: Array, values: Array
) -> None:
    """`run_pass` for each observation. `scratch` has room for ROWS_AT_ONCE, or for all."""
    size = plan[_SCRATCH_SIZE]
    for first in range(0, len(observations), ROWS_AT_ONCE):
        rows = min(ROWS_AT_ONCE, len(observations) - first)
        for row in range(rows):
            _copy(observations[first + row], scratch[row * size :][: plan[_INPUTS]])
        _follow(weights, plan, scratch, rows)
        for row in range(rows):
            values[first + row] = _results(plan, scratch[row * size :], logits[first + row])


@inline
def _copy(source: Array, target: Array) -> None:
    for place in range(len(target)):
        target[place] = source[place]


@inline
def _results(plan: Array, scratch: Array, logits: Array) -> float:
    _copy(scratch[plan[_LOGITS] :], logits)
    return scratch[plan[_VALUE]]


@jit
def _follow(weights: Array, plan: Array, scratch: Array, rows: int) -> None:
    size = wide(plan[_SCRATCH_SIZE])
    for number in range(plan[_INSTRUCTIONS]):
        at = plan[_HEADER + number * _FIELDS :]
        step = Instruction(at[0], at[1], at[2], at[3], at[4], at[5], at[6])
        places, own_weights = plan[step.places :], weights[step.weights :]
        if step.kind == LINEAR:
            _linear(step, own_weights, places[: step.inputs], scratch, size, rows)
            continue
        for row in range(rows):
            if step.kind == ADD:
                _add(step, places, scratch[row * size :])
            elif step.kind == SCATTER:
                _scatter(step, own_weights, places, scratch[row * size :])
            else:
                _rescale(step, places, scratch[row * size :])


@inline
def _linear(
    step: Instruction, weights: Array, places: Array, scratch: Array, size: int, rows: int
) -> None:
    floor, tiled = np.float32(0 if step.relu else -np.inf), rows - rows % TILE
    for first in range(0, step.width, PANEL):
        panel, target = weights[first * (1 + step.inputs) :], step.target + first
        for row in range(0, tiled, TILE):
            multiply_tile(panel, places, scratch[row * size :], size, target, floor)
        for row in range(tiled, rows):
            multiply_row(panel, places, scratch[row * size :], size, target, floor)


@inline
def _add(step: Instruction, starts: Array, scratch: Array) -> None:
    sums = scratch[step.target : step.target + step.width]
    _copy(scratch[starts[0] :], sums)
    for number in range(1, step.inputs):
        term = scratch[starts[number] :]
        for place in range(len(sums)):
            sums[place] += term[place]
    for place in range(len(sums) if step.relu else 0):
        sums[place] = 0 if sums[place] < 0 else sums[place]


@inline
def _scatter(step: Instruction, weights: Array, pairs: Array, scratch: Array) -> None:
    sums = scratch[step.target : step.target + step.width]
    for place in range(len(sums)):
        sums[place] = 0
    for number in range(step.inputs):
        sums[pairs[2 * number + 1]] += weights[number] * scratch[pairs[2 * number]]


@inline
def _rescale(step: Instruction, places: Array, scratch: Array) -> None:
    scale = np.float32(1)
    for number in range(step.inputs):
        scale = max(scale, scratch[places[number]])
    for number in range(step.inputs, step.inputs + step.width * (scale > 1)):
        scratch[places[number]] /= scale
