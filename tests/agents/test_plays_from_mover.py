"""The plays that networks and bots are given."""

import numpy as np
import pytest

from potion_agents.agent import batch_on_turn
from potion_agents.kit.plays import plays_from_mover
from potion_envs import parks_v0, poison_v0

FIRST = np.arange(1)


def test_they_are_the_views_plays_counted_from_the_mover():
    batch = poison_v0.batch(3, seed=0, players=5)
    batch.reset()
    for step in range(7):
        batch.advance(batch.random_actions(), np.array([True, step < 2, step < 4]))
    given = plays_from_mover(batch, np.array([2, 0]))
    assert (given.dtype, given.shape[1:]) == (np.int64, batch.plays().shape[1:])
    for plays, view in zip(given, (batch.view(2), batch.view(0)), strict=True):
        made = [[(seat - view["turn"]) % 5, batch.moves.index(m)] for seat, m in view["plays"]]
        assert plays.tolist() == made + [[-1, -1]] * (len(plays) - len(made))
        assert plays_from_mover(batch_on_turn(view), FIRST)[0].tolist() == plays.tolist()
        with pytest.raises(ValueError, match="the view has no `plays`"):
            plays_from_mover(batch_on_turn(view | {"plays": None}), FIRST)


def test_a_game_without_plays_is_refused():
    batch = parks_v0.batch(1, seed=0)
    batch.reset()
    with pytest.raises(ValueError, match="keeps no list of plays"):
        plays_from_mover(batch, FIRST)
