"""Poison's training reward is the game's own."""

from collections.abc import Mapping
from typing import Any

from potion_agents.neural.objective import Objective, Shaping


class _PoisonShaping(Shaping):
    def usual_objective(self, options: Mapping[str, Any]) -> Objective:
        return Objective("margin")


SHAPING = _PoisonShaping()
