"""When each level plans. All plan their healing; they differ in gathering and in cards."""

from typing import NamedTuple

import numpy as np

from potion_envs.engine.structs import Array
from potion_envs.parks.state import (
    COOP,
    DRAFTING,
    GATHERING,
    MAX_DAYS,
    REFRESHING,
    ROLLS_A_DAY,
    SETUP,
)


class Horizon(NamedTuple):
    rolls: int  # it plans at so many of a day's last rolls
    days: int  # and weighs the cards that it takes for so many of the game's last days


_FOR_POINTS = {"easy": Horizon(1, 0), "medium": Horizon(1, 2), "hard": Horizon(1, MAX_DAYS)}
_IN_COOP = {"easy": Horizon(0, 0), "medium": Horizon(1, 0), "hard": Horizon(2, 0)}


def plans(level: str, states: Array, rows: Array) -> Array:
    mode, phase, roll, day, days = (
        states[field][rows] for field in ("mode", "phase", "roll", "day", "days")
    )
    last_rolls, last_days = np.where(mode[:, None] == COOP, _IN_COOP[level], _FOR_POINTS[level]).T
    days_to_use_a_card = days - day - (phase == REFRESHING)
    return np.select(
        [(phase == GATHERING) | (phase == DRAFTING), (phase == SETUP) | (phase == REFRESHING)],
        [ROLLS_A_DAY - roll <= last_rolls, days_to_use_a_card <= last_days],
        True,
    )
