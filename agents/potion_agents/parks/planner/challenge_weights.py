"""The heuristic's weights that differ from one solo challenge to another."""

from typing import NamedTuple

import numpy as np

from potion_envs.engine.compiled import inline
from potion_envs.parks.rules.solo import CHALLENGES
from potion_envs.parks.state import NONE, Park


class ChallengeWeights(NamedTuple):
    """Worth is in points. Without a challenge, the defaults hold."""

    feat: float = 0.0  # an animal or an extract that the feat counts
    feat_pace: float = 0.0  # how much more it counts when the feat is behind time
    points_pace: float = 0.0  # and the same for points
    experiments: float = 1.0  # what a point from experiments counts for
    experiment_feat: float = 0.0  # and what more, until `mad-scientist` has enough
    free_slot: float = 0.0  # any card completed, while there is a refresh to come
    free_slot_a_day: float = 0.0  # more for each day to come beyond half of them
    focus: float = 0.0  # how fast a biome counts for less as the feat needs it less
    balance: float = 1.0  # the biome bonus expected of an animal in a biome level with the weakest
    extracts_a_day: float = 0.8  # expected of each day to come
    experiment_value_a_day: float = 1.0
    scarcity_scale: float = 1.0  # a factor on how scarce each potion is thought to be
    tomorrow: float = 0.4  # the share of its worth that a card keeps by waiting
    ability_price: float = 2.5  # the gain for which an ability is spent, with one day to come
    discard_price: float = 0.0  # of the first, which closes one way to `advanced-alchemist`
    size_price: float = 1.0
    oversize_price: float = 0.3  # for each potion by which two cards in hand exceed the limit
    hardness_price: float = 2.0
    blind_price: float = 0.0  # taken off the mean value of the deck
    replace_margin: float = 0.0
    clear_margin: float = 1.5


# Tuned on the standard cards, the harder challenges by an evolution strategy.
_BY_CHALLENGE = {
    "natural-mastery": ChallengeWeights(size_price=1.3, clear_margin=2.5),
    "careful-conservationist": ChallengeWeights(size_price=1.3, clear_margin=2.5),
    "natures-ally": ChallengeWeights(
        points_pace=0.24,
        experiments=1.01,
        free_slot=3.19,
        free_slot_a_day=0.73,
        balance=1.29,
        extracts_a_day=0.02,
        experiment_value_a_day=1.11,
        scarcity_scale=0.48,
        tomorrow=0.43,
        ability_price=1.09,
        size_price=1.98,
        oversize_price=0.15,
        hardness_price=0.52,
        blind_price=1.97,
    ),
    "habitat-hero": ChallengeWeights(
        feat=4.0,
        feat_pace=0.5,
        points_pace=0.3,
        experiments=0.5,
        free_slot=0.5,
        focus=0.15,
        extracts_a_day=0.3,
        experiment_value_a_day=1.2,
        size_price=2.0,
        clear_margin=3.5,
    ),
    "mad-scientist": ChallengeWeights(experiment_feat=0.5, size_price=1.6, clear_margin=3.5),
    "back-to-basics": ChallengeWeights(
        points_pace=0.76,
        free_slot=3.1,
        free_slot_a_day=0.51,
        balance=1.61,
        scarcity_scale=0.71,
        tomorrow=0.32,
        ability_price=1.39,
        size_price=1.22,
        oversize_price=0.27,
        hardness_price=1.38,
        blind_price=-0.39,
        replace_margin=0.06,
        clear_margin=3.89,
    ),
    "biome-bias": ChallengeWeights(
        feat=7.02,
        feat_pace=0.22,
        points_pace=0.16,
        experiments=0.72,
        free_slot=3.19,
        free_slot_a_day=0.69,
        focus=1.02,
        balance=0.88,
        extracts_a_day=0.0,
        experiment_value_a_day=1.92,
        scarcity_scale=0.83,
        tomorrow=0.19,
        ability_price=1.84,
        size_price=2.14,
        oversize_price=0.44,
        hardness_price=2.11,
        blind_price=0.01,
        replace_margin=-0.64,
        clear_margin=6.32,
    ),
    "ranger-ready": ChallengeWeights(
        feat=5.78,
        feat_pace=0.47,
        points_pace=0.47,
        experiments=0.69,
        free_slot=1.15,
        free_slot_a_day=0.02,
        balance=1.06,
        extracts_a_day=0.17,
        experiment_value_a_day=1.51,
        scarcity_scale=1.01,
        tomorrow=0.18,
        ability_price=0.5,
        size_price=2.43,
        oversize_price=0.68,
        hardness_price=3.49,
        blind_price=-0.13,
        replace_margin=0.45,
        clear_margin=6.05,
    ),
    "expert-extraction": ChallengeWeights(
        feat=5.4,
        feat_pace=0.5,
        points_pace=-0.12,
        experiments=0.95,
        free_slot=-1.22,
        free_slot_a_day=-0.04,
        balance=0.92,
        extracts_a_day=1.05,
        experiment_value_a_day=1.21,
        scarcity_scale=0.93,
        tomorrow=0.44,
        ability_price=1.16,
        size_price=2.08,
        oversize_price=0.37,
        hardness_price=1.16,
        blind_price=-0.44,
        replace_margin=-0.43,
        clear_margin=4.06,
    ),
    "advanced-alchemist": ChallengeWeights(
        feat=6.96,
        feat_pace=0.55,
        points_pace=0.05,
        experiments=0.71,
        experiment_feat=0.58,
        free_slot=-2.2,
        free_slot_a_day=-0.15,
        balance=0.98,
        extracts_a_day=1.31,
        experiment_value_a_day=1.04,
        tomorrow=0.41,
        ability_price=2.84,
        discard_price=1.75,
        size_price=2.53,
        oversize_price=0.47,
        hardness_price=1.15,
        blind_price=-2.05,
        replace_margin=0.53,
        clear_margin=4.4,
    ),
}
# The first row is for no challenge.
_TABLE = np.array(
    [ChallengeWeights(), *(_BY_CHALLENGE[name] for name in CHALLENGES)],
    [(field, np.float64) for field in ChallengeWeights._fields],
)


@inline
def weights_for(game: Park) -> ChallengeWeights:
    tuned: ChallengeWeights = _TABLE[game.challenge - NONE]
    return tuned
