"""95% intervals from independent samples, one for each deal."""

import math
from statistics import NormalDist

import numpy as np

from potion_agents.reports.tables import Interval
from potion_envs.engine.structs import Array

TAIL = 0.025
_Z = NormalDist().inv_cdf(1 - TAIL)
_FEW = 25.5  # successes


def wilson_interval(rate: float, samples: float) -> Interval:
    """For the mean of samples that lie from 0 to 1. It errs wide unless they lie at the ends."""
    return _wilson_low(rate, samples), 1 - _wilson_low(1 - rate, samples)


def rate_interval(rate: float, samples: float) -> Interval:
    """Wilson's interval, for samples that may be all or nothing.

    After only a few successes or failures it would cover as little as 84% of the time, so that end
    is Clopper and Pearson's.
    """
    return _mended_low(rate, samples), 1 - _mended_low(1 - rate, samples)


def _wilson_low(rate: float, samples: float) -> float:
    if rate <= 0:
        return 0.0
    successes = rate * samples
    spread = _Z * math.sqrt(max(0, successes * (1 - rate)) + _Z**2 / 4)
    return max(0.0, (successes + _Z**2 / 2 - spread) / (samples + _Z**2))


def _mended_low(rate: float, samples: float) -> float:
    from scipy.special import betaincinv

    successes = rate * samples
    if 0 < successes < _FEW:
        return float(betaincinv(successes, samples - successes + 1, TAIL))
    return _wilson_low(rate, samples)


def mean_interval(samples: Array, limits: Interval) -> Interval:
    """Student's interval. One sample says nothing of the spread, which leaves only the limits."""
    from scipy.special import stdtrit

    count = len(samples)
    if count < 2:
        return float(limits[0]), float(limits[1])
    mean = samples.mean()
    reach = stdtrit(count - 1, 1 - TAIL) * samples.std(ddof=1) / math.sqrt(count)
    return float(max(mean - reach, limits[0])), float(min(mean + reach, limits[1]))


def rate_difference_interval(differences: Array) -> Interval:
    """For paired rates. A further deal won by each side keeps it honest when they rarely differ."""
    low, high = mean_interval(np.append(differences, (-1, 1)), (-1, 1))
    mean = float(differences.mean())
    return min(low, mean), max(high, mean)
