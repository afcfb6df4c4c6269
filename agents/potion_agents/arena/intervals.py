"""95% intervals from independent samples, one for each deal."""

import math
from statistics import NormalDist

import numpy as np

from potion_envs.structs import Array

Interval = tuple[float, float]

TAIL = 0.025
_Z = NormalDist().inv_cdf(1 - TAIL)
_FEW = 3


def rate_interval(rate: float, samples: float) -> Interval:
    """Wilson's interval, for the mean of samples that lie from 0 to 1."""
    return _lowest_rate(rate, samples), 1 - _lowest_rate(1 - rate, samples)


def _lowest_rate(rate: float, samples: float) -> float:
    from scipy.special import gammaincinv

    if rate <= 0:
        return 0.0
    successes = rate * samples
    spread = _Z * math.sqrt(max(0, successes * (1 - rate)) + _Z**2 / 4)
    lowest = (successes + _Z**2 / 2 - spread) / (samples + _Z**2)
    if successes < _FEW + 0.5:
        # Wilson's end is too high here, and covers as little as 84%. Poisson's mends that.
        lowest = min(lowest, float(gammaincinv(successes, 2 * TAIL)) / samples)
    return max(0.0, lowest)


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
