"""`master`: it knows only what its seat does, repeats itself, and values moves rightly."""

import pickle
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from potion_agents import load_agent
from potion_agents.catalogue import strategies_of
from potion_agents.kit.objective import Objective, Training
from potion_agents.neural.master import Master
from potion_agents.neural.reward_tracker import RewardTracker
from potion_agents.neural.rollouts import Rollouts
from potion_agents.neural.trained import Trained
from potion_envs import poison_v0
from potion_envs.batch import ONLY_ROW, Batch
from potion_envs.catalogue import make_game
from potion_envs.copies import copied, determinize
from tests.playing import positions

# Each is one batch, whose games differ in size, cards or challenge.
MIXES = {
    "poison": (
        "poison",
        [{"players": 3, "edition": "classic"}, {"players": 5, "edition": "classic"}],
    ),
    "base": ("parks", [{"players": 2}, {"players": 4, "cards": "generated:1"}]),
    "draft": ("parks", [{"players": 2, "mode": "draft"}]),
    "coop": ("parks", [{"players": 2, "mode": "coop", "cards": "hard"}]),
    "solo": ("parks", [{"mode": "solo"}, {"challenge": "habitat-hero"}]),
}


def scattered(game, tables, size=2, moves=7):
    """Games that the champion has played to different stages."""
    batch = Batch([make_game(game, **options) for options in tables], size, seed=3)
    batch.reset()
    champion = load_agent("champion-v1", game)
    for step in range(moves * size):
        batch.advance(champion.act(batch), (np.arange(size) + 1) * moves > step)
    return batch


def all_returns(master, batch, rows):
    rollouts = master.rollouts(batch, np.array(rows), np.array(rows) + 7)
    likeliest = np.argsort(-rollouts.logits, kind="stable")[:, 0]
    return rollouts.returns(np.arange(len(rows)), likeliest, range(2))


@pytest.mark.slow
@pytest.mark.parametrize("mix", MIXES)
def test_neither_what_is_hidden_nor_the_rest_of_the_batch_changes_its_search(mix):
    game, tables = MIXES[mix]
    batch, master = scattered(game, tables), load_agent("master:2", game, seed=1)
    truth, guess = batch.states.tobytes(), batch.copy()
    guess.redraw(99)
    rows, noise = np.arange(2), np.array([5, 6])
    moves = master.pick(batch, rows, noise)
    assert batch.states.tobytes() == truth
    assert master.pick(guess, rows[1:], noise[1:]) == moves[1]
    assert batch.moves[moves[0]] in batch.view(0)["legal"]
    assert (all_returns(master, batch, [0]) == all_returns(master, guess, [0])).all()


def test_the_returns_of_a_game_are_the_same_in_any_batch():
    batch = scattered("poison", [{"players": 4}], size=40, moves=1)
    master = pickle.loads(pickle.dumps(load_agent("master", "poison")))
    together = all_returns(master, batch, list(range(40)))
    assert together[[3]].tolist() == all_returns(master, batch, [3]).tolist()
    assert (together[:, 0] != together[:, 1]).any()


def plain_return(policy, lookahead, batch, move, key):
    """The lambda-return of one rollout, without a cache, a shortcut or an array."""
    game = Batch(batch.game, 1, seed=0, reward=policy.objective.reward, restart=False)
    game.load(copied(batch.states, ONLY_ROW))
    seat, network = int(game.seats[0]), Trained("own", policy)
    determinize(game.game, game.states, seat, key)
    tracker, start = RewardTracker(policy.objective, game), lookahead.stages(game.states)[0]
    earned, by_stage = 0.0, []
    while len(by_stage) < lookahead.horizon:
        outcome = game.advance([move])
        earned += tracker.rewards(outcome)[0, seat]
        if game.over[0]:
            earned += lookahead.win_points * outcome.wins[0, seat] * game.game.has_opponents
            by_stage += [earned] * lookahead.horizon
            break
        probabilities, values = network.assess(game)
        if game.seats[0] == seat or not game.game.has_opponents:
            stages = lookahead.stages(game.states)[0] - start
            by_stage += [earned + values[0]] * (stages - len(by_stage))
        move = probabilities[0].argmax()
    total = by_stage[lookahead.horizon - 1]
    for earlier in reversed(by_stage[: lookahead.horizon - 1]):
        total = (1 - lookahead.decay) * earlier + lookahead.decay * total
    return total


@pytest.mark.parametrize(
    ("game", "options", "moves"),
    [
        ("poison", {"players": 4}, 41),
        ("poison", {"players": 4, "rounds": 1}, 41),
        ("parks", {"players": 2, "cards": "generated:2"}, 20),
        ("parks", {"players": 2, "mode": "coop"}, 24),
        ("parks", {"challenge": "mad-scientist"}, 12),
    ],
)
@pytest.mark.filterwarnings("ignore:champion-v1 was")
def test_a_rollout_adds_the_training_reward_on_the_way_to_the_value(game, options, moves):
    batch = scattered(game, [options], size=1, moves=moves)
    policy = load_agent("champion-v1", game).policy_for(batch.game)
    training = Training(replace(policy.objective, scaled=True), (batch.game.options,))
    policy, lookahead = (
        replace(policy, training=training),
        strategies_of(batch.game.name).lookahead(batch.game.variant, batch.players),
    )
    rollouts = Rollouts(policy, batch, ONLY_ROW, np.array([11]), lookahead)
    move = rollouts.logits[0].argmax()
    found = rollouts.returns(ONLY_ROW, np.array([move]), range(1))
    assert found[0, 0] == pytest.approx(plain_return(policy, lookahead, batch, move, 11), abs=1e-3)


@pytest.mark.parametrize("unknown", [{"options": {}}, {"training": None}], ids=["all", "challenge"])
@pytest.mark.filterwarnings("ignore:champion-v1 was")
def test_a_value_that_was_not_learnt_for_this_game_is_not_used(unknown):
    batch = scattered("parks", [{"challenge": "habitat-hero"}], size=1, moves=50)
    policy = load_agent("champion-v1", "parks").policy_for(batch.game)
    taught = replace(policy, options=batch.game.options, training=Training(Objective("score")))

    def depends_on_the_value(policy):
        both = (Master("own", Trained("own", replace(policy, value_unit=u))) for u in (1, 100))
        return not np.array_equal(*(all_returns(master, batch, [0]) for master in both))

    assert depends_on_the_value(taught)
    assert not depends_on_the_value(replace(taught, **unknown))


def test_the_last_move_is_valued_exactly_and_the_best_is_played():
    env, master = poison_v0.env(players=3, rounds=1), load_agent("master:4", "poison")
    win_points, unequal = strategies_of(env.game.name).lookahead(env.game.variant, 3).win_points, 0
    for seed in range(12):
        *_, view = (env.view(env.agent_selection) for _ in positions(env, seed))
        values = master.values(view)
        assert list(values) == view["legal"]
        for move, (value, standard_error) in values.items():
            last = poison_v0.batch_from_view(view, 1, reward="margin")
            outcome = last.advance([last.moves.index(move)])
            exact = outcome.reward + win_points * outcome.wins
            assert (value, standard_error) == pytest.approx((exact[0, view["seat"]], 0), abs=1e-5)
        assert values[master.choose(view)] == max(values.values())
        unequal += len(set(values.values())) > 1
    assert unequal


def test_the_standard_errors_are_the_spread_of_the_values():
    env = poison_v0.env(players=3, rounds=1)
    list(islice(positions(env, seed=0), 40))
    view, master = env.view(env.agent_selection), load_agent("master:16:champion-v1", "poison")
    values, errors = np.array([list(master.values(view).values()) for _ in range(16)]).T
    assert 0.6 < values.std(axis=1, ddof=1).mean() / errors.mean() < 1.5


def test_its_moves_beat_its_networks_in_games_that_it_did_not_sample():
    batch = scattered("poison", [{"players": 4, "rounds": 1}], size=1, moves=0)
    batch = batch.copy([0] * 96)
    batch.redraw(0)
    master = load_agent("master:8:champion-v1", "poison")
    for _ in range(38):
        batch.advance(master.network.act(batch))
    searched, plain = master.act(batch), master.network.act(batch)
    rows = np.flatnonzero(searched != plain)
    gains = []
    for moves in (searched, plain):
        games = batch.copy(rows.repeat(16))
        games.redraw(1)
        games.advance(moves[rows].repeat(16))
        while not games.over.all():
            games.advance(master.network.act(games))
        scores = games.states["scores"][:, :4]
        gains.append(scores[np.arange(games.size), batch.seats[0]] - scores.mean(axis=1))
    assert np.mean(gains[0] - gains[1]) > 0.2


def test_it_takes_a_budget_a_policy_or_both(tmp_path):
    champion = load_agent("champion-v1", "poison").policy_for(make_game("poison"))
    champion.save(tmp_path / "policy.safetensors")
    view = scattered("poison", [{}], size=1).view(0)
    own, shipped = (load_agent(f"master:3:{run}", "poison") for run in (tmp_path, "champion-v1"))
    assert own.values(view) == shipped.values(view)
    assert (own.budget, load_agent(f"master:{tmp_path}", "poison").budget) == (3, None)
    with pytest.raises(ValueError, match="was trained on potions/poison-v0"):
        load_agent(f"master:{tmp_path}", "parks")


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("master:0", "budget must be a whole number from 1 to 10,000"),
        ("master:10001", "budget must be a whole number from 1 to 10,000"),
        ("master:", "no budget or policy ''"),
        ("master:-3", "no budget or policy '-3'"),
        ("master:8:greedy", "no budget or policy 'greedy'"),
        (f"master:{__file__}", "no budget or policy"),
    ],
)
def test_a_bad_name_is_refused(name, cause):
    with pytest.raises(ValueError, match=cause):
        load_agent(name, "poison")
