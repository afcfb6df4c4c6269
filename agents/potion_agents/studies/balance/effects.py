"""How each thing that a seat is dealt changes its result, by least squares over many games."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import ndtri, stdtrit

from potion_agents.arena.intervals import TAIL
from potion_envs.engine.structs import Array


class Factor(NamedTuple):
    """Something of which each seat is dealt equally many, at random."""

    names: Sequence[str]
    dealt: Array  # (games, seats, how many): indices into the names

    @property
    def counts(self) -> Array:
        return np.bincount(self.dealt.ravel(), minlength=len(self.names))


class Effects(NamedTuple):
    """For each of a factor's names: the gain from being dealt it, in place of an average one."""

    means: Array
    errors: Array
    counts: Array

    def half_width(self, comparisons: int = 1) -> Array:
        """Half the width of intervals that, for so many comparisons, all hold 95% of the time."""
        return self.errors * stdtrit(self.counts - 1, 1 - TAIL / comparisons)

    def detectable(self, comparisons: int) -> float:
        """The effect whose interval excludes 0 in four runs of five: the median over names."""
        return float(np.median(self.half_width(comparisons) + self.errors * ndtri(0.8)))


def estimate(factors: Sequence[Factor], results: Array) -> list[Effects]:
    """`results` is (games, seats). The errors are clustered: a game's seats are not independent."""
    games, seats = results.shape
    design = sparse.hstack([_indicators(factor) for factor in factors], format="csr")
    centred = results.ravel() - results.mean(dtype=float)
    # Each factor's columns sum to a constant, so only differences within a factor are determined.
    inverse = np.linalg.pinv((design.T @ design).toarray(), rtol=1e-10, hermitian=True)
    slopes = inverse @ (design.T @ centred)
    residuals = centred - design @ slopes
    rows = np.arange(results.size)
    by_game = sparse.csr_array((residuals, (rows // seats, rows)), (games, results.size)) @ design
    covariance = inverse @ (by_game.T @ by_game).toarray() @ inverse
    covariance *= results.size / (results.size - len(slopes))
    found, start = [], 0
    for factor in factors:
        size, counts = len(factor.names), factor.counts
        own, less_mean = slice(start, start + size), np.eye(size) - 1 / size
        variances = np.diag(less_mean @ covariance[own, own] @ less_mean).clip(0)
        found.append(Effects(less_mean @ slopes[own], np.sqrt(variances), counts))
        start += size
    return found


def _indicators(factor: Factor) -> sparse.csr_array:
    columns, each = factor.dealt.ravel().astype(np.int32), factor.dealt.shape[-1]
    rows = np.arange(len(columns)) // each
    shape = len(columns) // each, len(factor.names)
    return sparse.csr_array((np.ones(len(columns)), (rows, columns)), shape)
