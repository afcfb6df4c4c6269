"""Advantages along each seat's own decisions."""

import numpy as np

from potion_envs.engine.structs import Array


def per_seat_advantages(
    seats: Array,
    rewards: Array,
    dones: Array,
    values: Array,
    last_seats: Array,
    last_values: Array,
    gamma: float,
    gae_lambda: float,
) -> tuple[Array, Array]:
    """GAE for each decision of a rollout, and whether the decision may be trained on.

    `rewards` is (steps, games, players), `last_seats` and `last_values` are (games,), and the rest
    are (steps, games). A decision earns all that its seat receives until that seat decides again.
    Where the rollout ends first, its outcome is unknown: it only lends its value to the one before.
    """
    steps, games, players = rewards.shape
    rows = np.arange(games)
    advantages = np.zeros((steps, games), np.float32)
    finished = np.zeros((steps, games), np.bool_)
    # Going backwards, for each seat: what it has received since, and its next decision.
    received, next_value, next_advantage = np.zeros((3, games, players), np.float32)
    known = np.zeros((games, players), np.bool_)
    next_value[rows, last_seats] = last_values
    known[rows, last_seats] = True
    for step in reversed(range(steps)):
        ended, mover = dones[step], (rows, seats[step])
        received[ended] = next_value[ended] = next_advantage[ended] = 0
        known[ended] = True
        received += rewards[step]
        td_error = received[mover] + gamma * next_value[mover] - values[step]
        finished[step] = known[mover]
        advantages[step] = (td_error + gamma * gae_lambda * next_advantage[mover]) * known[mover]
        received[mover], known[mover] = 0, True
        next_value[mover], next_advantage[mover] = values[step], advantages[step]
    return advantages, finished
