"""When each level plans: once few enough of a round's cards are left to play."""

from potion_envs.engine.structs import Array

# Not `champion`, so that the levels stay as they are when it gets stronger.
PLANNER = "champion-v1"
IMPULSE = "timid"
_LAST_SHARE = {"easy": 0.4, "medium": 0.6, "hard": 0.75}


def plans(level: str, states: Array, rows: Array) -> Array:
    left = states["hand_sizes"][rows].sum(axis=1)
    return left <= _LAST_SHARE[level] * (left + states["played"][rows])
