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
    weakest_biome: float = weights.WEAKEST_BIOME
    extracts_a_day: float = weights.EXTRACTS_A_DAY
    experiment_value_a_day: float = weights.EXPERIMENT_VALUE_A_DAY
    tomorrow: float = weights.TOMORROW
    ability_price: float = weights.ABILITY_PRICE
    discard_price: float = 0.0
    size_price: float = weights.SIZE_PRICE
    oversize_price: float = weights.OVERSIZE_PRICE
    hardness_price: float = weights.HARDNESS_PRICE
    blind_price: float = 0.0  # taken off the mean appeal of the deck
    replace_margin: float = weights.REPLACE_MARGIN
    clear_margin: float = weights.CLEAR_MARGIN


_BY_CHALLENGE = {name: Taste() for name in CHALLENGES}
# The last row is the one that NONE indexes.
_TASTES = np.array(
    [*(_BY_CHALLENGE[name] for name in CHALLENGES), Taste()],
    [(field, np.float64) for field in Taste._fields],
)


@inline
def taste_of(game: Park) -> Taste:
    return _TASTES[game.challenge]
