"""The heuristic's weights that differ from one solo challenge to another."""

from typing import NamedTuple

import numpy as np

from potion_agents.parks.planner import weights
from potion_envs.engine.compiled import inline
from potion_envs.parks.rules.solo import CHALLENGES
from potion_envs.parks.state import NONE, Park


class Taste(NamedTuple):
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
    extracts_a_day: float = weights.EXTRACTS_A_DAY
    experiment_value_a_day: float = weights.EXPERIMENT_VALUE_A_DAY
    haste: float = 1.0  # a factor on how scarce each potion is thought to be
    tomorrow: float = weights.TOMORROW
    ability_price: float = weights.ABILITY_PRICE
    discard_price: float = 0.0  # of the first, which closes one way to `advanced-alchemist`
    size_price: float = weights.SIZE_PRICE
    oversize_price: float = weights.OVERSIZE_PRICE
    hardness_price: float = weights.HARDNESS_PRICE
    blind_price: float = 0.0  # taken off the mean appeal of the deck
    replace_margin: float = weights.REPLACE_MARGIN
    clear_margin: float = weights.CLEAR_MARGIN


# Tuned on the standard cards, the harder challenges by an evolution strategy.
_BY_CHALLENGE = {
    "natural-mastery": Taste(size_price=1.3, clear_margin=2.5),
    "careful-conservationist": Taste(size_price=1.3, clear_margin=2.5),
    "natures-ally": Taste(
        points_pace=0.24,
        experiments=1.01,
        free_slot=3.19,
        free_slot_a_day=0.73,
        balance=1.29,
        extracts_a_day=0.02,
        experiment_value_a_day=1.11,
        haste=0.48,
        tomorrow=0.43,
        ability_price=1.09,
        size_price=1.98,
        oversize_price=0.15,
        hardness_price=0.52,
        blind_price=1.97,
    ),
    "habitat-hero": Taste(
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
    "mad-scientist": Taste(experiment_feat=0.5, size_price=1.6, clear_margin=3.5),
    "back-to-basics": Taste(
        points_pace=0.76,
        free_slot=3.1,
        free_slot_a_day=0.51,
        balance=1.61,
        haste=0.71,
        tomorrow=0.32,
        ability_price=1.39,
        size_price=1.22,
        oversize_price=0.27,
        hardness_price=1.38,
        blind_price=-0.39,
        replace_margin=0.06,
        clear_margin=3.89,
    ),
    "biome-bias": Taste(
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
        haste=0.83,
        tomorrow=0.19,
        ability_price=1.84,
        size_price=2.14,
        oversize_price=0.44,
        hardness_price=2.11,
        blind_price=0.01,
        replace_margin=-0.64,
        clear_margin=6.32,
    ),
    "ranger-ready": Taste(
        feat=5.78,
        feat_pace=0.47,
        points_pace=0.47,
        experiments=0.69,
        free_slot=1.15,
        free_slot_a_day=0.02,
        balance=1.06,
        extracts_a_day=0.17,
        experiment_value_a_day=1.51,
        haste=1.01,
        tomorrow=0.18,
        ability_price=0.5,
        size_price=2.43,
        oversize_price=0.68,
        hardness_price=3.49,
        blind_price=-0.13,
        replace_margin=0.45,
        clear_margin=6.05,
    ),
    "expert-extraction": Taste(
        feat=5.4,
        feat_pace=0.5,
        points_pace=-0.12,
        experiments=0.95,
        free_slot=-1.22,
        free_slot_a_day=-0.04,
        balance=0.92,
        extracts_a_day=1.05,
        experiment_value_a_day=1.21,
        haste=0.93,
        tomorrow=0.44,
        ability_price=1.16,
        size_price=2.08,
        oversize_price=0.37,
        hardness_price=1.16,
        blind_price=-0.44,
        replace_margin=-0.43,
        clear_margin=4.06,
    ),
    "advanced-alchemist": Taste(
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
_TASTES = np.array(
    [Taste(), *(_BY_CHALLENGE[name] for name in CHALLENGES)],
    [(field, np.float64) for field in Taste._fields],
)


@inline
def taste_of(game: Park) -> Taste:
    taste: Taste = _TASTES[game.challenge - NONE]
    return taste
