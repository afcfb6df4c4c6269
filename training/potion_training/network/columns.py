"""Compiled loops over the columns of float32 matrices. Unsigned places spare a check for -1."""

from potion_envs.engine.compiled import kernel
from potion_envs.engine.structs import Array


@kernel
def take_columns(matrix: Array, places: Array, taken: Array) -> None:
    for row in range(len(matrix)):
        for column in range(len(places)):
            taken[row, column] = matrix[row, places[column]]


@kernel
def add_columns(matrix: Array, sources: Array, targets: Array, weights: Array, sums: Array) -> None:
    """Fill `sums` by adding each source column, times its weight, into its target."""
    for row in range(len(matrix)):
        for column in range(sums.shape[1]):
            sums[row, column] = 0
        for entry in range(len(sources)):
            sums[row, targets[entry]] += weights[entry] * matrix[row, sources[entry]]
