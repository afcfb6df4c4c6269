"""How `master` searches Parks & Potions: many moves, a short way ahead, in few sampled games."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from potion_agents.kit.lookahead import HalvingRound, Lookahead
from potion_agents.kit.objective import Training
from potion_envs.engine.structs import Array
from potion_envs.parks.rules.solo import CHALLENGES
from potion_envs.parks.state import COOP, NONE, ROLLS_A_DAY


def _rolls_and_healings(states: Array) -> Array:
    return (ROLLS_A_DAY + 1) * states["day"].astype(np.int64) + states["roll"]


def _knows_value(
    trained_on: Sequence[dict[str, Any]], training: Training | None, states: Array
) -> Array:
    """Whether the value head fits. Points, co-op and each challenge need their own training."""
    known = np.zeros(len(states), np.bool_)
    aims = {(each.get("mode"), each.get("challenge")) for each in trained_on if each}
    for mode, challenge in aims:
        # Policies from release 0.1 were trained on the score, whatever the challenge.
        is_paid = challenge in CHALLENGES and training is not None
        same_challenge = states["challenge"] == (CHALLENGES.index(challenge) if is_paid else NONE)
        known |= same_challenge & ((states["mode"] == COOP) == (mode == "coop"))
    return known


_USUAL = Lookahead(
    stages=_rolls_and_healings,
    knows_value=_knows_value,
    budget=48,
    rounds=(HalvingRound(6, 1 / 8), HalvingRound(3, 3 / 8), HalvingRound(2, 1)),
    horizon=3,
    decay=0.8,
    least_prior=1e-6,
    prior_weight=0.02,
    prior_weight_at_first=0.25,
    slack=0.3,
    win_points=5,
)
# A team's returns vary little, so few sampled games do.
_TEAM = replace(
    _USUAL,
    budget=3,
    rounds=(HalvingRound(8, 1 / 4), HalvingRound(3, 1)),
    decay=0.6,
    prior_weight_at_first=0.05,
)


def lookahead(mode: str, players: int) -> Lookahead:
    """A rollout grows with the table, so larger ones get shorter or fewer."""
    if mode == "coop":
        return replace(_TEAM, horizon=3 if players < 5 else 2)
    if mode == "solo":
        return replace(_USUAL, budget=128, horizon=5, decay=0.85, has_challenges=True)
    return _USUAL if players < 4 else replace(_USUAL, budget=24, horizon=2)
