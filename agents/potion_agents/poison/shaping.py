"""Poison's training reward is the game's own."""

from potion_agents.neural.objective import Objective, Shaping


class _PoisonShaping(Shaping):
    def usual_objective(self, variant: str) -> Objective:
        return Objective("margin")


SHAPING = _PoisonShaping()
