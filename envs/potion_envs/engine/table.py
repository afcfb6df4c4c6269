"""The fields that every game's state begins with, and that the shared loops rely on."""

from typing import Annotated, Protocol

import numpy as np

from potion_envs.engine.compiled import inline
from potion_envs.engine.structs import Array, Flag, Int64, dtype_of, reader_of

MAX_SEATS = 6
MAX_MOVES = 256
NOBODY = -1
_BLOCK = 32  # of legal moves; it divides MAX_MOVES


class BaseState(Protocol):
    players: Int64
    turn: Int64
    seed: Int64
    number: Int64  # which of the seed's games this is
    key: Int64  # the source of all chance in the game
    decisions: Int64
    forfeited: Int64  # the seat that ended the game with an illegal move, or NOBODY
    legal_count: Int64
    over: Flag
    has_opponents: Flag
    won: Annotated[Array, np.int8, MAX_SEATS]  # 0 or 1, as Numba cannot nest an array of flags
    scores: Annotated[Array, np.int32, MAX_SEATS]  # as everyone may know them
    rewarded: Annotated[Array, np.int32, MAX_SEATS]  # the scores that rewards have paid for
    legal: Annotated[Array, np.uint8, MAX_MOVES]  # the first `legal_count` are the legal moves


@inline
def allow(game: BaseState, move: int) -> None:
    game.legal[game.legal_count] = move
    game.legal_count += 1


@inline
def allow_if(game: BaseState, move: int, condition: bool) -> None:
    """`allow` without a branch, for conditions that the processor cannot predict."""
    game.legal[game.legal_count] = move
    game.legal_count += condition


@inline
def is_legal(game: BaseState, move: int) -> bool:
    """Whole blocks at a time and without a branch, which the processor does in a few steps."""
    found = False
    for block in range(0, game.legal_count, _BLOCK):
        listed = np.uint8(min(game.legal_count - block, _BLOCK))
        for place in range(_BLOCK):
            found |= (game.legal[block + place] == np.uint8(move)) & (np.uint8(place) < listed)
    return found and 0 <= move < MAX_MOVES


@inline
def left_of(game: BaseState, seat: int, steps: int) -> int:
    """The seat `steps` to the left, for `steps` from 0 to the number of players."""
    seat += steps
    return seat - game.players if seat >= game.players else seat


@inline
def steps_to(game: BaseState, seat: int, other: int) -> int:
    """How many seats to the left of `seat` the other one sits."""
    return other - seat if other >= seat else other - seat + game.players


BASE_STATE = dtype_of(BaseState)
read_base_state = reader_of(BASE_STATE, raw=("legal",))


def base_states(games: Array) -> Array:
    """The shared fields of any game's states, so that one compiled loop serves every game."""
    return np.ndarray(len(games), BASE_STATE, buffer=games, strides=games.strides)
