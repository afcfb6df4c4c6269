"""95% intervals from independent samples, one for each deal."""

import math
from statistics import NormalDist

import numpy as np
from scipy.special import betaincinv, stdtrit

from potion_agents.reports.tables import Interval
from potion_envs.engine.structs import Array

TAIL = 0.025
_Z = NormalDist().inv_cdf(1 - TAIL)
_FEW = 25.5  # successes
# Squared deviations added for deals that are won or lost whole, which may be too rare to show yet.
_UNSEEN = 0.5


def share_interval(samples: Array, ceiling: float = 1) -> Interval:
    """For the mean of each deal's share of wins, which lies from 0 to the ceiling."""
    shares = np.minimum(samples / ceiling, 1)
    rate, deals = float(shares.mean()), len(shares)
    low, high = rate_interval(rate, effective_samples(rate, shares.var() / deals, deals))
    mean = float(samples.mean())
    return min(ceiling * low, mean), max(ceiling * high, mean)


def effective_samples(rate: float, variance: float, deals: float) -> float:
    """How many coin flips would give a rate this variance: never fewer than the deals.

    As in Korn and Graubard's interval, Student's t allows for the variance being an estimate.
    """
    if deals < 2:
        return deals
    caution = (stdtrit(deals - 1, TAIL) / _Z) ** 2 * deals / (deals - 1)
    seen, if_flips = caution * variance * deals**2, deals * rate * (1 - rate)
    return float(deals * max(1, (if_flips + _UNSEEN) / (seen + _UNSEEN)))


def rate_interval(rate: float, samples: float) -> Interval:
    """Wilson's interval, for samples that may be all or nothing.

    After only a few successes or failures it would cover as little as 84% of the time, so that end
    is Clopper and Pearson's.
    """
    return _low_end(rate, samples), 1 - _low_end(1 - rate, samples)


def _low_end(rate: float, samples: float) -> float:
    successes = rate * samples
    if successes <= 0:
        return 0.0
    if successes < _FEW:
        return float(betaincinv(successes, samples - successes + 1, TAIL))
    spread = _Z * math.sqrt(max(0, successes * (1 - rate)) + _Z**2 / 4)
    return (successes + _Z**2 / 2 - spread) / (samples + _Z**2)


def mean_interval(samples: Array, limits: Interval) -> Interval:
    """Student's interval. One sample says nothing of the spread, which leaves only the limits."""
    count = len(samples)
    if count < 2:
        return float(limits[0]), float(limits[1])
    mean = samples.mean()
    reach = stdtrit(count - 1, 1 - TAIL) * samples.std(ddof=1) / math.sqrt(count)
    return float(max(mean - reach, limits[0])), float(min(mean + reach, limits[1]))


def with_mean(samples: Array, limits: Interval = (-math.inf, math.inf)) -> tuple[float, Interval]:
    return float(samples.mean()), mean_interval(samples, limits)


def rate_difference_interval(differences: Array, ceiling: float = 1) -> Interval:
    """For paired rates. A further deal won by each side keeps it honest when they rarely differ."""
    limits = -ceiling, ceiling
    low, high = mean_interval(np.append(differences, limits), limits)
    mean = float(differences.mean())
    return min(low, mean), max(high, mean)
