"""The levels. Their published figures take thousands of games, so these floors are lower."""

from collections import Counter

import pytest

from potion_agents import evaluate, load_agent
from potion_agents.levels import LEVELS
from potion_envs import parks_v0

STEPS = [("medium", "easy"), ("hard", "medium"), ("champion", "hard")]


@pytest.mark.slow
@pytest.mark.parametrize(("upper", "lower"), STEPS)
@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("poison", {"players": 4}),
        ("poison", {"players": 3, "edition": "classic"}),
        ("parks", {"players": 3}),
        ("parks", {"players": 3, "mode": "draft"}),
    ],
)
def test_each_beats_the_one_below(game, options, upper, lower):
    result = evaluate(upper, game, lower, games=120, **options)
    assert result.win_rate > 1.2 / options["players"]


@pytest.mark.parametrize(("level", "points"), list(zip(LEVELS, (25, 33, 42), strict=True)))
def test_solo_scores_follow_the_ranks(level, points):
    assert evaluate(level, "parks", games=200, mode="solo").score == pytest.approx(points, abs=2.5)


def test_a_team_wins_more_at_each_level():
    easy, medium, hard = (evaluate(a, "parks", a, games=150, mode="coop").win_rate for a in LEVELS)
    assert 0.05 < easy < medium < hard < 0.9


def verbs_in_solo(name):
    batch, agent, verbs = (
        parks_v0.batch(40, mode="solo", seed=0),
        load_agent(name, "parks"),
        Counter(),
    )
    batch.reset()
    for _ in range(200):
        actions = agent.act(batch)
        verbs.update(batch.moves[action].split()[0] for action in actions)
        batch.advance(actions)
    return verbs


@pytest.mark.parametrize("level", LEVELS)
def test_a_level_wastes_no_more_than_those_that_it_is_made_of(level):
    own, greedy, planner = map(verbs_in_solo, (level, "greedy", "heuristic"))
    assert 0 < own["discard"] < greedy["discard"]
    assert 0 < own["trade"] < 1.3 * planner["trade"]
