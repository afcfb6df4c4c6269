"""Poison's training reward is the game's own."""

from collections.abc import Mapping
from typing import Any

from potion_agents.kit.objective import Objective, TrainingReward


class _PoisonReward(TrainingReward):
    def usual_objective(self, options: Mapping[str, Any]) -> Objective:
        return Objective("margin")


REWARD = _PoisonReward()
