"""Per-seat advantages against values worked out on paper."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from potion_training.sb3.returns import per_seat_advantages


def one_game(seats, rewards, dones, values, last_seat, last_value, gamma=1.0, gae_lambda=1.0):
    advantages, finished = per_seat_advantages(
        np.array(seats)[:, None],
        np.array(rewards, np.float32)[:, None],
        np.array(dones, bool)[:, None],
        np.array(values, np.float32)[:, None],
        np.array([last_seat]),
        np.array([last_value], np.float32),
        gamma,
        gae_lambda,
    )
    return advantages[:, 0], finished[:, 0].tolist()


def test_the_loser_is_charged_for_a_loss_on_the_winners_turn():
    advantages, finished = one_game([0, 1, 0], [[0, 0], [0, 0], [1, -1]], [0, 0, 1], [0] * 3, 0, 9)
    assert advantages.tolist() == [1, -1, 1]
    assert all(finished)


def test_a_seat_bootstraps_from_its_own_next_value():
    rewards = [[1, 0], [2, 3], [0, 4], [8, 16]]
    advantages, _ = one_game([0, 1, 0, 1], rewards, [0, 0, 0, 1], [5, 6, 2, 10], 0, 99, 0.5, 0.5)
    # Seat 0: last 8 - 2 = 6; first (1 + 2) + 0.5 * 2 - 5 + 0.25 * 6 = 0.5.
    # Seat 1: last 16 - 10 = 6; first (3 + 4) + 0.5 * 10 - 6 + 0.25 * 6 = 7.5.
    assert advantages.tolist() == [0.5, 7.5, 6, 6]


def test_at_the_rollouts_end_only_the_seat_on_turn_is_finished():
    rewards = [[0, 0], [0, 1], [0, 0], [2, 50]]
    advantages, finished = one_game([0, 1, 0, 1], rewards, [0] * 4, [1, 2, 3, 4], 0, 10)
    assert finished == [True, True, True, False]
    # Seat 0 reaches the last value: 2 + 10. Seat 1 gets 1 and its next value, and never the 50.
    assert (advantages + np.array([1, 2, 3, 4]))[:3].tolist() == [12, 5, 12]


def test_nothing_crosses_from_one_game_to_the_next():
    advantages, finished = one_game([0, 1, 1], [[0, 0], [1, 2], [30, 40]], [0, 1, 0], [0] * 3, 1, 7)
    assert advantages.tolist() == [1, 2, 47]
    assert all(finished)


@given(st.integers(0, 2**32))
def test_undiscounted_returns_are_what_each_seat_goes_on_to_receive(seed):
    rng = np.random.default_rng(seed)
    steps, players = 30, 4
    seats, rewards = rng.integers(players, size=steps), rng.integers(-5, 5, (steps, players))
    dones, values = rng.random(steps) < 0.15, rng.normal(size=steps)
    dones[-1] = True
    advantages, _ = one_game(seats, rewards, dones, values, 0, 123)
    for step, seat in enumerate(seats):
        end = step + dones[step:].argmax()
        expected = rewards[step : end + 1, seat].sum()
        assert advantages[step] + values[step] == pytest.approx(expected, abs=1e-4)
