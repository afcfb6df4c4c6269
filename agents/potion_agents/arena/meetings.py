"""Who finished ahead of whom. Two entrants meet once for each pair of seats that they hold."""

from itertools import permutations
from typing import NamedTuple

import numpy as np

from potion_agents.arena.contest import Played
from potion_agents.arena.intervals import effective_samples, rate_interval
from potion_agents.reports.tables import Interval
from potion_envs.engine.structs import Array

# Beyond this many deals, neighbours are pooled: sums of independent deals resample just as well.
MAX_BLOCKS = 500
_DEALS_AT_ONCE = 512


class Meetings(NamedTuple):
    ahead: Array  # (blocks, entrants, entrants): meetings that the row won, a tie counting half
    deals: int
    samples: Array  # (entrants, entrants): how many deals of equal weight a pair's meetings equal

    def interval(self, one: int, other: int) -> Interval:
        """For the share of their meetings that the first finished ahead: a ratio of two sums."""
        won = self.ahead[:, one, other]
        met = won + self.ahead[:, other, one]
        share = float(won.sum() / met.sum())
        variance = ((won - share * met) ** 2).sum() / met.sum() ** 2
        deals = float(self.samples[one, other])
        return rate_interval(share, effective_samples(share, variance, deals))


def count_meetings(played: Played, entrants: int) -> Meetings:
    deals = len(played.chairs)
    blocks = min(deals, MAX_BLOCKS)
    block_of = np.arange(deals) * blocks // deals
    ahead = np.zeros((blocks, entrants, entrants))
    squares = np.zeros((entrants, entrants))
    for start in range(0, deals, _DEALS_AT_ONCE):
        some = slice(start, start + _DEALS_AT_ONCE)
        by_deal = _by_deal(played.chairs[some], played.scores[some], played.wins[some], entrants)
        np.add.at(ahead, block_of[some], by_deal)
        squares += ((by_deal + by_deal.mT) ** 2).sum(axis=0)
    met = (ahead + ahead.mT).sum(axis=0)
    return Meetings(ahead, deals, met**2 / np.maximum(squares, 1))


def _by_deal(chairs: Array, scores: Array, wins: Array, entrants: int) -> Array:
    deals, _, players = chairs.shape
    # A game's tie-break can pick a winner among equal scores.
    merit = 2 * scores + (wins > 0)
    ahead = np.zeros((deals, entrants, entrants))
    deal = np.arange(deals)[:, None]
    for seat, other in permutations(range(players), 2):
        share = (1 + np.sign(merit[..., seat] - merit[..., other])) / 2
        np.add.at(ahead, (deal, chairs[..., seat], chairs[..., other]), share)
    return ahead * (1 - np.eye(entrants))
