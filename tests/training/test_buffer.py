"""The buffer and the VecEnv together, under stock MaskablePPO."""

import numpy as np
import pytest
from sb3_contrib import MaskablePPO

from potion_envs import poison_v0
from potion_training import PerSeatBuffer, PotionVecEnv


@pytest.mark.parametrize("against", [None, "greedy"])
def test_each_first_decision_returns_that_seats_final_score(against):
    env = PotionVecEnv(poison_v0.batch(8, seed=3, rounds=1), against)
    model = MaskablePPO(
        "MlpPolicy",
        env,
        n_steps=56,
        batch_size=448,
        n_epochs=1,
        gamma=1,
        gae_lambda=1,
        rollout_buffer_class=PerSeatBuffer,
        rollout_buffer_kwargs={"env": env},
    )
    buffer = model.learn(1).rollout_buffer
    replay = PotionVecEnv(poison_v0.batch(8, seed=3, rounds=1), against)
    replay.reset()
    finals = {}
    for actions in buffer.actions[..., 0].astype(int):
        outcome = replay.seating.step(actions)
        for game in np.flatnonzero(outcome.done):
            finals.setdefault(game, outcome.final_scores[game])
    assert len(finals) == 8
    for game, scores in finals.items():
        seats = buffer.seats[:4, game]
        assert len(set(seats)) == (4 if against is None else 1)
        assert buffer.returns[:4, game] == pytest.approx(scores[seats], abs=1e-3)
    served = sum(len(samples.actions) for samples in buffer.get(100))
    assert served == buffer.finished.sum() == 56 * 8 - (3 * 8 if against is None else 0)
