"""When each level plans: once few enough of a round's cards are left to play."""

from potion_envs.engine.structs import Array

_LAST_SHARE = {"easy": 0.4, "medium": 0.6, "hard": 0.75}


def plans(level: str, states: Array, rows: Array) -> Array:
    left = states["hand_sizes"][rows].sum(axis=1)
    return left <= _LAST_SHARE[level] * (left + states["played"][rows])
