"""The heuristic's weights that differ from one solo challenge to another."""

from typing import NamedTuple

import numpy as np

from potion_agents.parks import weights
from potion_envs.engine.compiled import inline
from potion_envs.parks.rules.solo import CHALLENGES
from potion_envs.parks.state import Park


class Taste(NamedTuple):
    """Worth is in points. Without a challenge, the defaults hold."""

    feat: float = 0.0  # an animal or an extract that the feat counts
    feat_pace: float = 0.0  # how much more it counts when the feat is behind time
    points_pace: float = 0.0  # and the same for points
    experiments: float = 1.0  # what a point from experiments counts for
    experiment_feat: float = 0.0  # and what more, until `mad-scientist` has enough
    free_slot: float = 0.0  # any card completed, while there is a refresh to come
    focus: float = 0.0  # how fast a biome loses its claim by trailing the favourite
    balance: float = 1.0  # the biome bonus expected of an animal in a biome level with the weakest
    extracts_a_day: float = weights.EXTRACTS_A_DAY
    experiment_value_a_day: float = weights.EXPERIMENT_VALUE_A_DAY
    haste: float = 1.0  # a factor on how scarce each potion is thought to be
    tomorrow: float = weights.TOMORROW
    ability_price: float = weights.ABILITY_PRICE
    discard_price: float = 0.0
    size_price: float = weights.SIZE_PRICE
    oversize_price: float = weights.OVERSIZE_PRICE
    hardness_price: float = weights.HARDNESS_PRICE
    fit: float = 0.0  # how far a card is judged by the promise of the hand that it would join
    blind_price: float = 0.0  # taken off the mean appeal of the deck
    replace_margin: float = weights.REPLACE_MARGIN
    clear_margin: float = weights.CLEAR_MARGIN


_BY_CHALLENGE = {
    "natural-mastery": Taste(),
    "careful-conservationist": Taste(),
    "natures-ally": Taste(
        points_pace=-1.21,
        experiments=0.78,
        free_slot=2.79,
        extracts_a_day=0.03,
        experiment_value_a_day=1.34,
        haste=0.5,
        ability_price=0.09,
        size_price=1.76,
        oversize_price=0.04,
        hardness_price=0.63,
        fit=0.5,
        blind_price=2.46,
    ),
    "habitat-hero": Taste(
        feat=4.0,
        feat_pace=0.5,
        points_pace=0.3,
        experiments=0.5,
        free_slot=0.5,
        focus=0.15,
        extracts_a_day=0.5,
        experiment_value_a_day=0.4,
        size_price=1.5,
        hardness_price=2.5,
    ),
    "mad-scientist": Taste(experiment_feat=0.5, size_price=1.5, hardness_price=3.0),
    "back-to-basics": Taste(
        points_pace=0.52,
        free_slot=1.35,
        tomorrow=0.39,
        ability_price=0.55,
        size_price=1.05,
        oversize_price=0.57,
        hardness_price=1.29,
        blind_price=0.03,
        replace_margin=-0.09,
        clear_margin=4.23,
    ),
    "biome-bias": Taste(
        feat=7.4,
        feat_pace=0.56,
        points_pace=0.3,
        experiments=0.76,
        free_slot=2.1,
        focus=0.87,
        extracts_a_day=0.17,
        experiment_value_a_day=1.96,
        tomorrow=0.02,
        ability_price=1.71,
        size_price=1.75,
        oversize_price=0.46,
        hardness_price=2.14,
        blind_price=-0.1,
        replace_margin=0.14,
        clear_margin=5.96,
    ),
    "ranger-ready": Taste(
        feat=4.14,
        feat_pace=0.41,
        points_pace=0.64,
        experiments=0.54,
        free_slot=0.39,
        extracts_a_day=0.35,
        experiment_value_a_day=1.38,
        tomorrow=0.18,
        ability_price=1.76,
        size_price=2.71,
        oversize_price=0.36,
        hardness_price=3.11,
        blind_price=-0.16,
        replace_margin=0.84,
        clear_margin=4.37,
    ),
    "expert-extraction": Taste(
        feat=4.0, feat_pace=0.5, experiments=0.8, size_price=1.5, hardness_price=3.0
    ),
    "advanced-alchemist": Taste(
        feat=6.38,
        feat_pace=0.65,
        points_pace=-0.15,
        experiments=0.82,
        experiment_feat=0.5,
        free_slot=-1.58,
        extracts_a_day=1.1,
        experiment_value_a_day=1.13,
        ability_price=2.57,
        discard_price=0.87,
        size_price=2.0,
        oversize_price=0.38,
        hardness_price=1.56,
        blind_price=-0.41,
        replace_margin=-0.47,
        clear_margin=3.79,
    ),
}
# The last row is the one that NONE indexes.
_TASTES = np.array(
    [*(_BY_CHALLENGE[name] for name in CHALLENGES), Taste()],
    [(field, np.float64) for field in Taste._fields],
)


@inline
def taste_of(game: Park) -> Taste:
    return _TASTES[game.challenge]
