"""The round's plays, as a network or a bot is given them."""

import numpy as np

from potion_envs.batch import Batch
from potion_envs.copies import copied
from potion_envs.engine.structs import Array
from potion_envs.util.checks import InputError


class NoPlaysError(InputError):
    """The view lacks the plays. This is the caller's fault, not the agent's."""


def plays_from_mover(batch: Batch, rows: Array) -> Array:
    """`batch.plays()` for these games, with seats counted from the one on turn, which is 0."""
    states = copied(batch.states, rows)
    plays = batch.game.plays(states)
    seats = plays[..., 0]
    known = seats >= 0
    if (known.sum(axis=1) < states["played"]).any():
        raise NoPlaysError("this agent reads the round's plays, but the view has no `plays`")
    from_mover = (seats - states["turn"][:, None]) % states["players"][:, None]
    np.copyto(seats, from_mover, where=known)
    return plays
