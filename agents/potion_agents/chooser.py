"""The compiled loop that runs a scripted strategy over a batch."""

from collections.abc import Callable
from typing import Any

from potion_envs.compiled import kernel
from potion_envs.structs import Array

Chooser = Callable[[Array, Array, Array, Array], None]


def build_chooser(strategy: Callable[[Any, int], int]) -> Chooser:
    """Wrap a `jit` function from a record and a random key to a legal move.

    It is handed the whole record, and must read only what the seat on turn knows.
    """

    @kernel
    def choose_moves(games: Array, rows: Array, noise: Array, moves: Array) -> None:
        for index in range(len(rows)):
            moves[index] = strategy(games[rows[index]], noise[index])

    return choose_moves
