"""Bradley-Terry ratings on the Elo scale, with intervals from a bootstrap over deals."""

import math

import numpy as np
from scipy.special import ndtr, stdtrit

from potion_agents.arena.intervals import TAIL
from potion_agents.arena.meetings import Meetings
from potion_envs.engine.structs import Array

ELO = 400 / math.log(10)
REPLICATES = 1000
# Meetings won and lost that are added to each entrant's, to keep an unbeaten one's rating finite.
_PRIOR = 0.25
_REPLICATE_PRIOR = 0.005
_TOLERANCE = 1e-6
_REPLICATE_TOLERANCE = 1e-3
_MAX_ITERATIONS = 10_000


def rate(
    meetings: Meetings, seed: int, replicates: int = REPLICATES, anchor: int | None = None
) -> tuple[Array, Array, Array]:
    """The ratings, and the low and high ends of their 95% intervals.

    They average 0, unless they are counted from the entrant in the anchor's place.

    This is the Bayesian bootstrap: each replicate gives each deal a random weight. Resampling
    cannot produce an upset that was never seen, so every second replicate has one more deal, in
    which the entrants finish in some other order than that of their ratings. For two entrants and
    one meeting a deal, that comes close to the mid-p binomial interval.
    """
    total = meetings.ahead.sum(axis=0)
    if len(total) == 1:
        return np.zeros(1), np.zeros(1), np.zeros(1)
    ratings = fit(total, _PRIOR)
    blocks = len(meetings.ahead)
    meetings_a_deal = (total + total.T) / meetings.deals
    ranks = ratings.round(6).argsort(kind="stable").argsort()
    rng = np.random.default_rng(seed)
    draws = np.empty((replicates, len(total)))
    for replicate in range(replicates):
        weights = rng.exponential(size=blocks)
        finish = _other_order(ranks, rng) if replicate % 2 else ranks
        extra = rng.exponential() * meetings_a_deal * (finish[:, None] > finish)
        ahead = np.einsum("b,bij->ij", weights, meetings.ahead) + extra
        draws[replicate] = fit(ahead, _REPLICATE_PRIOR, ratings, _REPLICATE_TOLERANCE)
    if anchor is not None:
        ratings, draws = ratings - ratings[anchor], draws - draws[:, [anchor]]
    tail = _widened_tail(blocks)
    low, high = np.quantile(draws, (tail, 1 - tail), axis=0, method="weibull")
    return ratings, np.minimum(low, ratings), np.maximum(high, ratings)


def _other_order(ranks: Array, rng: np.random.Generator) -> Array:
    while ((order := rng.permutation(ranks)) == ranks).all():
        pass
    return order


def _widened_tail(samples: int) -> float:
    """Percentiles lie too close together in a small sample. This spreads them as Student's are."""
    if samples < 2:
        return 0.0
    return float(ndtr(math.sqrt((samples + 1) / (samples - 1)) * stdtrit(samples - 1, TAIL)))


def fit(
    ahead: Array, prior: float, start: Array | None = None, tolerance: float = _TOLERANCE
) -> Array:
    import choix

    entrants = len(ahead)
    counts = ahead + prior / (entrants - 1) * (1 - np.eye(entrants))
    return ELO * choix.ilsr_pairwise_dense(
        counts,
        initial_params=None if start is None else start / ELO,
        max_iter=_MAX_ITERATIONS,
        tol=tolerance,
    )
