import pickle

import numpy as np
import pytest

from potion_agents import evaluate, load_agent
from potion_agents.scripted.search import MAX_BUDGET
from potion_envs import poison_v0
from tests.playing import MODULES, label, positions

TABLES = [
    ("poison", {"players": 4, "rounds": 2}),
    ("poison", {"players": 3, "rounds": 1, "edition": "classic"}),
]
over_tables = pytest.mark.parametrize(
    ("game", "options"), TABLES, ids=[f"{game}-{label(options)}" for game, options in TABLES]
)


def scattered_batch(game, options, size=24):
    """Games at different stages."""
    batch = MODULES[game].batch(size, seed=3, **options)
    batch.reset()
    for step in range(3 * size):
        batch.advance(batch.random_actions(), np.arange(size) * 3 > step)
    return batch


@over_tables
def test_redrawing_what_is_hidden_does_not_change_its_move(game, options):
    batch = scattered_batch(game, options)
    agent = load_agent("search:4", game)
    truth = batch.states.copy()
    moves = agent.act(batch)
    assert np.array_equal(batch.states, truth)
    for row, seat in enumerate(batch.seats):
        batch.game.kernels.redraw(batch.states[row : row + 1], seat, 99)
    assert (batch.states["key"] != truth["key"]).all()
    assert agent.act(batch).tolist() == moves.tolist()


@over_tables
def test_a_view_gives_the_same_move_as_the_true_game(game, options):
    batch = scattered_batch(game, options)
    for row in range(batch.size):
        by_view, by_batch = (load_agent("search:4", game, seed=row) for _ in range(2))
        move = by_batch.pick(batch, np.array([row]), by_batch._fresh_noise())[0]
        assert by_view.choose(batch.view(row)) == batch.moves[move]


@over_tables
def test_values_cover_exactly_the_legal_moves(game, options):
    batch = scattered_batch(game, options, size=6)
    for row in range(batch.size):
        values = load_agent("search:2", game).values(batch.view(row))
        assert list(values) == batch.view(row)["legal"]
        assert all(type(value) is float and np.isfinite(value) for value in values.values())


def test_its_moves_depend_on_its_seed_but_not_on_the_rest_of_the_batch():
    batch = scattered_batch(*TABLES[0])
    agent = load_agent("search:4", "poison", seed=1)
    moves = agent.act(batch)
    some = np.arange(batch.size) % 3 == 1
    assert (pickle.loads(pickle.dumps(agent)).act(batch, some)[some] == moves[some]).all()
    assert (load_agent("search:4", "poison", seed=2).act(batch) != moves).any()


def test_the_values_of_the_last_move_are_its_shares_of_the_win():
    env = poison_v0.env(players=3, rounds=1, reward="win")
    seen = set()
    for seed in range(8):
        *_, view = (env.view(env.agent_selection) for _ in positions(env, seed))
        for move, value in load_agent("search:3", "poison").values(view).items():
            last = poison_v0.from_view(view, reward="win")
            last.step(last.moves.index(move))
            assert value == pytest.approx(last.rewards[f"player_{view['seat']}"])
            seen.add(value)
    assert {0, 1} <= seen


def test_the_arena_loads_it_with_its_default_budget():
    assert evaluate("search", "poison", games=3, players=3, rounds=1).games == 3


@pytest.mark.slow
def test_it_beats_greedy():
    result = evaluate("search:64", "poison", "greedy", games=120, rounds=1)
    assert result.win_rate_ci[0] > 0.25


@pytest.mark.parametrize("budget", [0, MAX_BUDGET + 1])
def test_a_budget_beyond_the_limits_is_refused(budget):
    with pytest.raises(ValueError, match="budget must be a whole number from 1 to 100,000"):
        load_agent(f"search:{budget}", "poison")
