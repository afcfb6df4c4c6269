"""What each reward adds up to, after fair play and after a forfeit."""

from itertools import islice

import numpy as np
import pytest

from tests.card_sets import EXTREMES
from tests.playing import (
    an_illegal_action,
    every_table,
    every_variant,
    fork,
    is_over,
    lively,
    player,
)

every_reward = pytest.mark.parametrize("reward", ["score", "margin", "win"])


def paid_steps(env, pick, returns):
    """Play as PettingZoo's users do, adding up what `last` pays. Yield before each step."""
    for agent in env.agent_iter():
        yield
        _, reward, ended, _, _ = env.last(observe=False)
        returns[env.possible_agents.index(agent)] += reward
        env.step(None if ended else pick())


def due(reward, info, has_opponents):
    scores = np.array(info["scores"], float)
    if reward == "win":
        won = np.isin(range(len(scores)), info["winners"]).astype(float)
        return won / won.sum() if has_opponents else won
    if reward == "margin" and has_opponents:
        return scores - (scores.sum() - scores) / (len(scores) - 1)
    return scores


@every_table
@every_reward
def test_rewards_add_up(module, options, reward):
    options = lively(module, options)
    if not module.env(**options).game.has_opponents:
        options["cards"] = EXTREMES["richest"]  # or there would be no win to pay
    env = module.env(reward=reward, **options)
    env.reset(seed=0)
    returns = np.zeros(env.num_agents)
    infos = {}
    for _ in paid_steps(env, player("eager", env, 0), returns):
        infos |= env.infos
    assert returns == pytest.approx(
        due(reward, infos["player_0"], env.game.has_opponents), abs=1e-3
    )
    assert returns.any()
    assert [info["score"] for info in infos.values()] == env.view(None)["scores"]


@every_variant
@every_reward
def test_a_forfeit_at_any_point_brings_the_return_to_its_bound(module, options, reward):
    env = module.env(reward=reward, on_illegal="forfeit", **lively(module, options))
    env.reset(seed=1)
    lowest, highest = env.game.score_range
    rivals = env.game.has_opponents
    bound = {"score": lowest, "margin": lowest - highest * rivals, "win": 0}[reward] - 1
    returns = np.zeros(env.num_agents)
    for _ in islice(paid_steps(env, player("eager", env, 1), returns), 0, None, 3):
        if is_over(env):
            break
        ended, total = fork(env), returns.copy()
        offender = env.view(None)["turn"]
        steps = paid_steps(ended, lambda ended=ended: an_illegal_action(ended), total)
        next(islice(steps, 1, None))
        infos = list(ended.infos.values())
        list(steps)
        assert infos[0]["forfeited"] == offender
        assert infos[0]["winners"] == [s for s in range(len(total)) if rivals and s != offender]
        assert all(info["scores"] == infos[0]["scores"] for info in infos)
        expected = due(reward, infos[0], rivals)
        expected[offender] = bound
        assert total == pytest.approx(expected, abs=1e-3)


@every_table
def test_final_scores_keep_within_the_range_that_forfeits_rely_on(module, options):
    batch = module.batch(32, seed=0, **lively(module, options))
    batch.reset()
    lowest, highest = batch.game.score_range
    finished = 0
    while finished < 32:
        outcome = batch.advance(batch.random_actions())
        finished += outcome.done.sum()
        assert lowest <= outcome.final_scores.min() <= outcome.final_scores.max() <= highest
