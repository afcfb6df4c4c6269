"""When each level plans. All plan their healing; they differ in gathering and in cards."""

from typing import NamedTuple

from potion_envs.engine.compiled import jit
from potion_envs.parks.state import (
    COOP,
    DRAFTING,
    GATHERING,
    MAX_DAYS,
    REFRESHING,
    ROLLS_A_DAY,
    SETUP,
    Park,
)


class Horizon(NamedTuple):
    rolls: int  # it plans at so many of a day's last rolls
    days: int  # and weighs the cards that it takes for so many of the game's last days


# For easy, medium and hard.
_FOR_POINTS = (Horizon(1, 0), Horizon(1, 2), Horizon(1, MAX_DAYS))
_IN_COOP = (Horizon(0, 0), Horizon(1, 0), Horizon(2, 0))


@jit
def plans(game: Park, level: int) -> bool:
    last = _IN_COOP[level] if game.mode == COOP else _FOR_POINTS[level]
    if game.phase == GATHERING or game.phase == DRAFTING:
        return ROLLS_A_DAY - game.roll <= last.rolls
    if game.phase == SETUP or game.phase == REFRESHING:
        days_to_use_a_card = game.days - game.day - (game.phase == REFRESHING)
        return days_to_use_a_card <= last.days
    return True
