"""What only release 0.1's pickles need: the attributes and the fields that they lack."""

import numpy as np
from numpy.lib.recfunctions import assign_fields_by_name

from potion_envs.engine.structs import Array


class OldEnv:
    max_cycles: int | None = None
    _set_up: dict[str, object] | None = None
    _played: bytearray | None = None


class OldGame:
    """It had no house rules."""

    _limit, _inventory, _has_abilities = 13, 6, True
    _own_deck: tuple[int, ...] | None = None


def migrated(old: Array, blank: Array) -> Array:
    """The states by today's dtype. `blank` supplies the options that they had no fields for."""
    states = np.repeat(blank, len(old))
    assign_fields_by_name(states, old, zero_unassigned=False)
    if "plays" in (states.dtype.names or ()):  # their order is lost
        states["plays"], states["played"] = -1, states["deck_size"] - states["unplayed"].sum(axis=1)
    return states
