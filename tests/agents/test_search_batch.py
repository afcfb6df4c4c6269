"""`search_batch`: it is `master`, sees nothing hidden, and gives right targets."""

import numpy as np
import pytest

from potion_agents import load_agent, search_batch
from potion_envs import parks_v0, poison_v0
from tests.agents.test_master import MIXES, scattered

pytestmark = pytest.mark.filterwarnings("ignore:champion-v1 was")


def indifferent(observations, masks):
    return np.zeros(masks.shape), np.zeros(len(masks))


def last_moves(reward):
    """Rounds of Poison that the next move ends."""
    batch = poison_v0.batch(24, 0, players=3, rounds=1, reward=reward)
    batch.reset()
    batch = batch.copy()
    while True:
        after = batch.copy()
        if after.advance(batch.random_actions()).done.all():
            return batch
        batch = after


@pytest.mark.parametrize("mix", MIXES)
def test_its_actions_are_masters(mix):
    game, tables = MIXES[mix]
    batch = scattered(game, tables, size=4, moves=3)
    found = search_batch(batch, "champion", budget=2, seed=5)
    assert found.actions.tolist() == load_agent("master:2", game, seed=5).act(batch).tolist()
    assert found.policy.sum(axis=1) == pytest.approx(1)
    assert not found.policy[batch.observe()[1] == 0].any()


def test_a_function_searches_as_the_agent_that_it_wraps():
    batch = poison_v0.batch(6, 0, reward="margin")
    batch.reset()
    agent = load_agent("champion-v1", "poison")
    networks = agent, agent.policy_for(batch.game).assess
    loaded, wrapped = (search_batch(batch, network, budget=24) for network in networks)
    assert all(map(np.array_equal, loaded, wrapped))
    assert (loaded.values != search_batch(batch, agent, budget=24, seed=1).values).all()


@pytest.mark.parametrize("mix", MIXES)
def test_nothing_hidden_reaches_the_network_or_the_result(mix):
    game, tables = MIXES[mix]
    truth = scattered(game, tables, size=4, moves=3)
    before, guess = truth.states.tobytes(), truth.copy()
    guess.redraw(99)
    assert (guess.states["key"] != truth.states["key"]).all()
    for name in ("number", "decisions"):  # which the seed's noise is drawn for
        guess.states[name] = truth.states[name]
    weights = np.random.default_rng(0).normal(size=(truth.layout.size, len(truth.moves)))

    def all_that_it_sees_and_finds(batch):
        seen = []

        def network(observations, masks):
            seen.extend([observations.tobytes(), masks.tobytes()])
            logits = np.sin(observations @ weights)
            return logits, logits[:, 0]

        found = search_batch(batch, network, budget=2)
        assert len(seen) > 10
        return seen, [each.tolist() for each in found]

    assert all_that_it_sees_and_finds(truth) == all_that_it_sees_and_finds(guess)
    assert truth.states.tobytes() == before


@pytest.mark.parametrize("reward", ["score", "margin"])
def test_the_last_move_gets_exact_targets_in_the_batchs_reward(reward):
    batch = last_moves(reward)
    found = search_batch(batch, indifferent, budget=2)
    for row, seat in enumerate(batch.seats):
        legal = np.flatnonzero(batch.observe()[1][row])
        outcome = batch.copy([row] * len(legal)).advance(legal)
        points = (outcome.reward + 10 * outcome.wins)[:, seat]
        odds = np.exp((points - points.max()) / (0.025 + 0.3 / 2))
        assert found.values[row] == pytest.approx(points.max())
        assert found.policy[row, legal] == pytest.approx(odds / odds.sum(), abs=1e-5)
    assert (batch.observe()[1].sum(axis=1) == 1).any()
    assert (found.policy.max(axis=1) < 0.9).any()


def test_moves_that_it_did_not_try_keep_their_probability():
    batch = poison_v0.batch(8, 0)
    masks = batch.reset().action_mask
    weights, legal = np.random.default_rng(0).normal(size=batch.layout.size), masks.sum(axis=1)
    policy = search_batch(batch, lambda seen, masks: (0 * masks, np.sin(seen @ weights)), 24).policy
    assert legal.min() > 6
    assert np.isclose(policy, 1 / legal[:, None]).sum(axis=1).tolist() == (legal - 6).tolist()


def test_a_finished_game_gets_zeros():
    batch = last_moves("margin")
    batch.advance(batch.random_actions(), np.arange(batch.size) > 0)
    found = search_batch(batch, "champion", budget=1)
    assert found.policy[0].any()
    assert not any(each[1:].any() for each in found)


@pytest.mark.parametrize(
    ("network", "cause"),
    [
        ("greedy", "greedy has no network"),
        (lambda seen, masks: np.zeros(masks.shape), "must give logits and values"),
        (lambda seen, masks: (masks, np.zeros((len(masks), 1))), "must give logits and values"),
        (lambda seen, masks: None, "must give logits and values"),
        (lambda seen, masks: (masks * np.nan, np.zeros(len(masks))), "not finite"),
        (lambda seen, masks: (masks, np.full(len(masks), np.inf)), "not finite"),
    ],
)
def test_a_bad_network_is_refused(network, cause):
    batch = poison_v0.batch(2, 0)
    batch.reset()
    with pytest.raises(ValueError, match=cause):
        search_batch(batch, network)


def test_an_agent_of_the_other_game_is_refused():
    batch = parks_v0.batch(2, 0)
    batch.reset()
    with pytest.raises(ValueError, match="plays poison, not parks"):
        search_batch(batch, load_agent("champion", "poison"))
