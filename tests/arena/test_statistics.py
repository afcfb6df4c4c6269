import numpy as np
import pytest
from scipy import stats

from potion_agents import evaluate
from potion_agents.arena.intervals import rate_difference_interval, rate_interval
from tests.arena.helpers import SHORT
from tests.arena.simulation import rating_trials

REQUIRED = 0.93


@pytest.mark.parametrize("field", ["even", "lopsided", "a lopsided ladder"])
def test_rating_intervals_cover_the_truth(field):
    covered, reach = rating_trials(field, trials=100, replicates=79)
    assert covered.mean() >= REQUIRED
    assert reach < 5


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
