import numpy as np
import pytest
from scipy import stats

from potion_agents import evaluate, tournament
from potion_agents.arena.intervals import rate_difference_interval, rate_interval, share_interval
from tests.arena.helpers import SHORT
from tests.arena.simulation import DEALS, head_to_head_trials, rating_trials, win_rate_trials

REQUIRED = 0.93


@pytest.mark.long
@pytest.mark.parametrize("field", ["even", "lopsided", "a lopsided ladder"])
def test_rating_intervals_cover_the_truth(field):
    covered, reach = rating_trials(field, trials=100, replicates=79)
    assert covered.mean() >= REQUIRED
    assert reach < 5


@pytest.mark.slow
def test_pooling_deals_keeps_the_width_of_the_intervals():
    _, reach = rating_trials("close, pooled deals", trials=40, replicates=79)
    assert 1.5 < reach < 2.8


@pytest.mark.parametrize("deals", [30, 100, 250, 1000])
def test_rate_intervals_cover_any_rate(deals):
    """Exactly, for the worst case: all of a deal's games are won or lost together."""
    wins = np.arange(deals + 1)
    low, high = np.transpose([rate_interval(won / deals, deals) for won in wins])
    rates = np.geomspace(1e-4, 0.5, 300)
    rates = np.append(rates, 1 - rates)[:, None]
    coverage = (stats.binom.pmf(wins, deals, rates) * ((low <= rates) & (rates <= high))).sum(1)
    assert coverage.min() >= REQUIRED
    assert coverage[len(rates) // 2 - 1] < 0.975  # at a rate of a half


@pytest.mark.parametrize("kind", DEALS)
def test_win_rate_intervals_cover_the_truth_and_are_tight_at_even_rates(kind):
    even, *lopsided = (win_rate_trials(kind, rate, 100, 400) for rate in (0.4, 0.01, 0.97))
    assert np.mean([coverage for coverage, _ in (even, *lopsided)]) >= REQUIRED
    assert 0.9 < even[1] < 1.25


def test_head_to_head_intervals_cover_the_truth_and_are_tight():
    coverage, width = head_to_head_trials("more agents than seats", trials=300)
    assert coverage >= REQUIRED
    assert width < 1.25


def test_every_rate_of_a_tournament_follows_the_spread_between_its_deals():
    results = tournament("poison", ["heuristic", "greedy"], games=1000, **SHORT)
    frame = results.by_game()
    own, other = (frame[frame.agent == name] for name in ("heuristic", "greedy"))
    met = own.merge(other, on=["game", "deal"])
    ahead = (1 + np.sign(met.score_x - met.score_y)) / 2
    for (low, high), by_deal in [
        (results.leaderboard[0].win_rate_ci, own.groupby("deal").win.mean()),
        (results.seats[0].win_rate_ci, frame[frame.seat == 0].groupby("deal").win.mean()),
        (results.head_to_head[0].ahead_ci, ahead.groupby(met.deal).mean()),
    ]:
        assert 0.98 < (high - low) / (2 * 1.96 * by_deal.sem()) < 1.1


def test_deals_that_all_agree_leave_room_for_one_that_does_not():
    assert share_interval(np.ones(100)) == pytest.approx(rate_interval(1, 100))
    assert share_interval(np.full(100, 0.75), ceiling=0.75) == pytest.approx((0.7223, 0.75), 1e-4)
    low, high = share_interval(np.full(100, 0.25))
    assert 0.23 < low < 0.24 < 0.26 < high < 0.27


def test_the_rate_interval_is_wilsons():
    expected = stats.binomtest(30, 80).proportion_ci(method="wilson")
    assert rate_interval(30 / 80, 80) == pytest.approx(expected)


@pytest.mark.parametrize("chances", [(0.2, 0.2), (0.002, 0.02), (0, 0.005), (0, 0.99), (0.1, 0.6)])
def test_paired_rate_intervals_cover_the_truth(chances):
    behind, ahead = chances
    trials = np.random.default_rng(0).choice(
        (-1, 0, 1), (1000, 100), p=(behind, 1 - behind - ahead, ahead)
    )
    low, high = np.transpose([rate_difference_interval(trial) for trial in trials])
    assert np.mean((low <= ahead - behind) & (ahead - behind <= high)) >= REQUIRED


@pytest.mark.slow
def test_intervals_from_real_games_cover_a_long_runs_figures():
    def measure(games, seed):
        return vars(evaluate("greedy", "poison", "random", games=games, seed=seed, **SHORT))

    truth = measure(40_000, seed=1000)
    trials = [measure(200, seed) for seed in range(200)]
    covered = [
        trial[f"{figure}_ci"][0] <= truth[figure] <= trial[f"{figure}_ci"][1]
        for figure in ("score", "margin", "win_rate")
        for trial in trials
    ]
    assert np.mean(covered) >= REQUIRED
