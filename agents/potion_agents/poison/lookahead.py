"""How `master` searches Poison: four turns of its own ahead."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from potion_agents.kit.lookahead import HalvingRound, Lookahead
from potion_agents.kit.objective import Training
from potion_envs.engine.structs import Array


def _turns_round_the_table(states: Array) -> Array:
    return states["decisions"] // states["players"]


def _knows_value(
    trained_on: Sequence[dict[str, Any]], training: Training | None, states: Array
) -> Array:
    """Whether the value head fits. A model from another trainer doesn't say, so it never does."""
    return np.full(len(states), any(trained_on))


_USUAL = Lookahead(
    stages=_turns_round_the_table,
    knows_value=_knows_value,
    budget=48,
    rounds=(HalvingRound(6, 1 / 8), HalvingRound(3, 3 / 8), HalvingRound(2, 1)),
    horizon=4,
    decay=0.65,
    least_prior=1e-4,
    prior_weight=0.025,
    prior_weight_at_first=0.3,
    slack=0.5,
    win_points=10,
    memoise=False,
)


def lookahead(edition: str, players: int) -> Lookahead:
    return _USUAL
