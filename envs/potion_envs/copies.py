"""Quick copies of states and of what holds them, and determinization."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np

from potion_envs.engine.structs import Array
from potion_envs.game import Game

Holder = TypeVar("Holder")


def as_bytes(states: Array) -> Array:
    """The same memory, which numpy then copies whole: field by field is ten times slower."""
    return states.view(_opaque(states.itemsize))


@cache
def _opaque(size: int) -> np.dtype[np.void]:
    return np.dtype((np.void, size))


def copied(states: Array, rows: Array | None = None) -> Array:
    whole = as_bytes(states)
    return np.frombuffer(whole.copy() if rows is None else whole.take(rows), states.dtype)


def joined(parts: Sequence[Array]) -> Array:
    return np.concatenate([as_bytes(part) for part in parts]).view(parts[0].dtype)


def determinize(game: Game, states: Array, seat: int, key: int) -> None:
    """Replace all that a seat cannot know. The games become the key's numbers 0, 1 and so on."""
    for name in ("legal", *game.scratch_fields):
        states[name] = 0
    # A count of the decisions would tell how many were made in secret.
    states["seed"], states["number"], states["decisions"] = key, np.arange(len(states)), 0
    game.kernels.redraw(states, seat, key)


def deep_copy(
    holder: Holder, attributes: Mapping[str, Any], constants: Iterable[Any], memo: dict[int, Any]
) -> Holder:
    """A deep copy of an env or a batch, which shares the parts that never change."""
    for part in constants:
        memo.setdefault(id(part), part)
    if (states := attributes["_states"]) is not None:
        memo.setdefault(id(states), copied(states))
    twin: Any = object.__new__(type(holder))
    memo[id(holder)] = twin
    twin.__setstate__(copy.deepcopy(attributes, memo))
    return twin
