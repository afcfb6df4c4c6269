"""Checks of the actions and rows that an env or a batch is given."""

import reprlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_envs.util.checks import InputError, listed


def one_each(values: ArrayLike, size: int, kinds: str, name: str, items: str) -> Array:
    try:
        array = np.asarray(values)
    except ValueError:
        raise InputError(f"{name} must be {size} {items}, not lists of uneven lengths") from None
    if array.dtype.kind not in kinds or array.shape != (size,):
        raise InputError(f"{name} must be {size} {items}, not {array.dtype} of shape {array.shape}")
    return array


def illegal_move(game: Game, state: Any, move: int) -> str:
    """The error for an illegal move, which lists the legal ones."""
    if not 0 <= move < len(game.moves):
        return f"action {move} is out of range: actions run from 0 to {len(game.moves) - 1}"
    legal = ", ".join(game.legal_names(state)) or "none, as the game is over"
    return f"{game.moves[move]!r} (action {move}) is illegal; the legal moves are: {legal}"


def checked_rows(rows: Any, size: int) -> Array:
    """Rows of a batch, given as indices or as a flag for each."""
    array = np.asarray(rows)
    if array.dtype.kind == "b" and array.shape == (size,):
        array = np.flatnonzero(array)
    is_list = array.dtype.kind in "iu" and array.ndim == 1 and len(array) > 0
    if not is_list or array.min() < 0 or array.max() >= size:
        raise InputError(
            f"rows must choose at least one game, by numbers from 0 to {size - 1:,} "
            f"or by {size:,} booleans, not {reprlib.repr(rows)}"
        )
    return array.astype(np.int64, copy=False)


def checked_buffers(out: Any, models: Mapping[str, Array], size: int) -> Sequence[Array]:
    """Check each buffer against its model and `size`, as compiled code writes to it unchecked."""
    for (name, model), array in zip(models.items(), listed(out, "out", len(models)), strict=True):
        shape, kind = (size, *model.shape[1:]), model.dtype
        if not (
            isinstance(array, np.ndarray)
            and array.shape == shape
            and array.dtype == kind
            and array.flags.carray
        ):
            raise InputError(
                f"out.{name} must be a writable, contiguous {kind} array of shape {shape}"
            )
    return out
