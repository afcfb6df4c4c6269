import numpy as np
import pytest
from scipy import stats

from potion_agents import evaluate, load_agent, tournament
from potion_agents.arena.intervals import share_interval
from potion_envs import poison_v0
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game
from tests.arena.helpers import SHORT, TABLES, first_move


def play_alone(game, number, seed, agents):
    batch = Batch(game, 1, seed=seed, restart=False)
    batch.begin([number])
    while not (outcome := batch.advance(agents[batch.seats[0]].act(batch))).done[0]:
        pass
    return outcome.final_scores[0], outcome.wins[0]


def test_the_figures_are_those_of_the_games_played_one_by_one():
    game, deals = make_game("poison", players=3, **SHORT), 30
    own, other = load_agent("heuristic", "poison"), load_agent("greedy", "poison")
    table = np.empty((deals, 3, 3))
    for deal, seat in np.ndindex(deals, 3):
        scores, wins = play_alone(game, deal, 9, [own if s == seat else other for s in range(3)])
        table[deal, seat] = scores[seat], scores[seat] - np.delete(scores, seat).mean(), wins[seat]
    scores, margins, wins = table.mean(axis=1).T

    result = evaluate("heuristic", "poison", games=88, seed=9, players=3, **SHORT)
    assert result.games == 90
    assert (result.score, result.margin, result.win_rate) == pytest.approx(table.mean(axis=(0, 1)))
    assert result.score_ci == pytest.approx(stats.ttest_1samp(scores, 0).confidence_interval())
    assert result.margin_ci == pytest.approx(stats.ttest_1samp(margins, 0).confidence_interval())
    assert result.win_rate_ci == pytest.approx(share_interval(wins))


@pytest.mark.parametrize("table", ["poison", "classic-6", "base", "draft"])
def test_an_agent_among_its_copies_is_at_par(table):
    game, options = TABLES[table]
    result = evaluate("greedy", game, "greedy", games=24, **options)
    assert result.win_rate == pytest.approx(1 / make_game(game, **options).players)
    assert result.margin == pytest.approx(0, abs=1e-9)


def test_solo_has_a_margin_equal_to_its_score_and_nobody_else_at_the_table():
    result = evaluate("greedy", "parks", games=20, mode="solo")
    assert (result.margin, result.margin_ci) == (result.score, result.score_ci)
    assert result == evaluate("greedy", "parks", "random", games=20, mode="solo")


def test_a_team_that_always_loses_still_has_an_interval():
    result = evaluate("random", "parks", "random", games=50, mode="coop", players=5, cards="hard")
    assert result.score == result.win_rate == 0
    assert result.score_ci == result.win_rate_ci == pytest.approx((0, 0.0714), abs=1e-4)


def test_a_team_plays_a_new_deal_in_each_game():
    options = {"mode": "coop", "cards": "hard", "games": 30}
    result = evaluate("heuristic", "parks", "heuristic", **options)
    teams = tournament("parks", ["heuristic"], **options)
    assert (result.games, teams.deals) == (30, 30)
    assert vars(result).items() <= vars(teams.leaderboard[0]).items()


def test_a_list_seats_its_agents_clockwise_from_the_measured_one():
    game, names = make_game("poison", players=3, **SHORT), ["heuristic", "greedy", first_move]
    agents = [load_agent(name, "poison") for name in names]
    scores = [
        play_alone(game, deal, 2, [agents[(other - seat) % 3] for other in range(3)])[0][seat]
        for deal, seat in np.ndindex(6, 3)
    ]
    result = evaluate(names[0], "poison", names[1:], games=18, seed=2, **game.options)
    assert result.score == pytest.approx(np.mean(scores))
    assert result != evaluate(names[0], "poison", names[:0:-1], games=18, seed=2, **game.options)
    with pytest.raises(ValueError, match="each of the 3 other seats; not a list of 2"):
        evaluate("greedy", "poison", names[1:])


def test_one_deal_leaves_the_whole_range_open():
    result = evaluate("greedy", "poison", games=1, **SHORT)
    assert (result.games, result.score_ci) == (4, make_game("poison", **SHORT).score_range)


def test_the_seed_decides_and_the_callers_agent_is_left_alone():
    batch = poison_v0.batch(20, seed=0)
    batch.reset()
    used, unused = (load_agent("random", "poison", seed=7) for _ in range(2))
    result = evaluate(used, "poison", used, games=40, **SHORT)
    assert result == evaluate("random", "poison", "random", games=40, **SHORT)
    assert result != evaluate("random", "poison", "random", games=40, seed=1, **SHORT)
    assert result.margin_ci[0] < result.margin_ci[1], "the two sides shared their noise"
    assert used.act(batch).tolist() == unused.act(batch).tolist()
    view = batch.view(0)
    assert [used.choose(view) for _ in range(9)] == [unused.choose(view) for _ in range(9)]


@pytest.mark.parametrize(
    "bad", [{"games": 0}, {"games": 2.5}, {"games": 10**8}, {"seed": -1}, {"jobs": 0}, {"mode": 1}]
)
def test_bad_arguments_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        evaluate("greedy", "poison", **bad)
