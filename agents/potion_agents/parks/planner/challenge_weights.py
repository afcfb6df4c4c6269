"""The heuristic's weights that differ from one solo challenge to another."""

from typing import NamedTuple

import numpy as np

from potion_envs.engine.compiled import inline
from potion_envs.parks.state import NONE, Park


class ChallengeWeights(NamedTuple):
    """Worth is in points."""

    feat: float  # an animal or an extract that the feat counts
    feat_pace: float  # how much more it counts when the feat is behind time
    points_pace: float  # and the same for points
    experiments: float  # what a point from experiments counts for
    experiment_feat: float  # and what more, until `mad-scientist` has enough
    free_slot: float  # any card completed, while there is a refresh to come
    free_slot_a_day: float  # more for each day to come beyond half of them
    focus: float  # how fast a biome counts for less as the feat needs it less
    balance: float  # the biome bonus expected of an animal in a biome level with the weakest
    extracts_a_day: float  # expected of each day to come
    experiment_value_a_day: float
    scarcity_scale: float  # a factor on how scarce each potion is thought to be
    tomorrow: float  # the share of its worth that a card keeps by waiting
    ability_price: float  # the gain for which an ability is spent, with one day to come
    discard_price: float  # of the first, which closes one way to `advanced-alchemist`
    size_price: float
    oversize_price: float  # for each potion by which two cards in hand exceed the limit
    hardness_price: float
    blind_price: float  # taken off the mean value of the deck
    replace_margin: float
    clear_margin: float


# Tuned on the standard cards, the harder challenges by an evolution strategy. The first column is
# for no challenge, and the others are in the order of CHALLENGES.
_TUNED = """
weight                   none master   care   ally   hero    mad basics   bias ranger expert alchem
feat                     0.00   0.00   0.00   0.00   4.00   0.00   0.00   7.02   5.78   5.40   6.96
feat_pace                0.00   0.00   0.00   0.00   0.50   0.00   0.00   0.22   0.47   0.50   0.55
points_pace              0.00   0.00   0.00   0.24   0.30   0.00   0.76   0.16   0.47  -0.12   0.05
experiments              1.00   1.00   1.00   1.01   0.50   1.00   1.00   0.72   0.69   0.95   0.71
experiment_feat          0.00   0.00   0.00   0.00   0.00   0.50   0.00   0.00   0.00   0.00   0.58
free_slot                0.00   0.00   0.00   3.19   0.50   0.00   3.10   3.19   1.15  -1.22  -2.20
free_slot_a_day          0.00   0.00   0.00   0.73   0.00   0.00   0.51   0.69   0.02  -0.04  -0.15
focus                    0.00   0.00   0.00   0.00   0.15   0.00   0.00   1.02   0.00   0.00   0.00
balance                  1.00   1.00   1.00   1.29   1.00   1.00   1.61   0.88   1.06   0.92   0.98
extracts_a_day           0.80   0.80   0.80   0.02   0.30   0.80   0.80   0.00   0.17   1.05   1.31
experiment_value_a_day   1.00   1.00   1.00   1.11   1.20   1.00   1.00   1.92   1.51   1.21   1.04
scarcity_scale           1.00   1.00   1.00   0.48   1.00   1.00   0.71   0.83   1.01   0.93   1.00
tomorrow                 0.40   0.40   0.40   0.43   0.40   0.40   0.32   0.19   0.18   0.44   0.41
ability_price            2.50   2.50   2.50   1.09   2.50   2.50   1.39   1.84   0.50   1.16   2.84
discard_price            0.00   0.00   0.00   0.00   0.00   0.00   0.00   0.00   0.00   0.00   1.75
size_price               1.00   1.30   1.30   1.98   2.00   1.60   1.22   2.14   2.43   2.08   2.53
oversize_price           0.30   0.30   0.30   0.15   0.30   0.30   0.27   0.44   0.68   0.37   0.47
hardness_price           2.00   2.00   2.00   0.52   2.00   2.00   1.38   2.11   3.49   1.16   1.15
blind_price              0.00   0.00   0.00   1.97   0.00   0.00  -0.39   0.01  -0.13  -0.44  -2.05
replace_margin           0.00   0.00   0.00   0.00   0.00   0.00   0.06  -0.64   0.45  -0.43   0.53
clear_margin             1.50   2.50   2.50   1.50   3.50   3.50   3.89   6.32   6.05   4.06   4.40
"""
_ROWS = {name: values for name, *values in map(str.split, _TUNED.strip().splitlines())}
_TABLE = np.array(
    list(zip(*(_ROWS[name] for name in ChallengeWeights._fields), strict=True)),
    [(name, np.float64) for name in ChallengeWeights._fields],
)


@inline
def weights_for(game: Park) -> ChallengeWeights:
    tuned: ChallengeWeights = _TABLE[game.challenge - NONE]
    return tuned
