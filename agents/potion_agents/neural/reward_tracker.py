"""The training reward that a batch's moves earn."""

import numpy as np

from potion_agents.catalogue import strategies_of
from potion_agents.kit.objective import Objective
from potion_envs.batch import Batch
from potion_envs.engine.loops import Outcome
from potion_envs.engine.structs import Array


class RewardTracker:
    """Follows a batch from where it stands now. The batch's reward must be the objective's."""

    def __init__(self, objective: Objective, batch: Batch) -> None:
        self._batch, states = batch, batch.states
        shaping = self._shaping = strategies_of(batch.game.name).reward
        self.point_scale = shaping.point_scale(states) if objective.scaled else np.ones(batch.size)
        self._weight = (shaping.reward_weight(states) / self.point_scale)[:, None]
        self._win_bonus = shaping.win_bonus(states, objective.win_bonus)[:, None]
        self._potential, self._charges = shaping.potential(states), shaping.charges(states)

    def rewards(self, outcome: Outcome) -> Array:
        """Each seat's training reward for the moves since the last call, which had this outcome."""
        states = self._batch.states
        potential, charges = self._shaping.potential(states), self._shaping.charges(states)
        shaped = potential - self._potential - np.maximum(0, charges - self._charges)
        self._potential, self._charges = potential, charges
        paid = self._weight * outcome.reward + self._win_bonus * outcome.wins
        return (paid + np.where(outcome.done, 0, shaped)[:, None]).astype(np.float32)
