"""What training pays, which is also what a trained network's value estimates."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from potion_envs.batch import Batch
from potion_envs.engine.loops import Outcome
from potion_envs.engine.rewards import REWARDS
from potion_envs.engine.structs import Array
from potion_envs.util.checks import number, one_of


@dataclass(frozen=True)
class Objective:
    reward: str  # of the batch: score, margin or win
    win_bonus: float = 0.0
    scaled: bool = True  # whether rewards are divided by the game's `point_scale`

    def __post_init__(self) -> None:
        one_of(self.reward, "reward", REWARDS)
        number(self.win_bonus, "win_bonus", 0)


class Shaping(ABC):
    """What a game adds to its reward. Each method gives a number for each state.

    A game's own is `SHAPING` in its package's `shaping.py`.
    """

    @abstractmethod
    def usual_objective(self, options: Mapping[str, Any]) -> Objective:
        """For a policy whose file names none: what the first release paid by default."""

    def point_scale(self, states: Array) -> Array:
        """How many of this game's points count as one."""
        return np.ones(len(states))

    def reward_weight(self, states: Array) -> Array:
        return np.ones(len(states))

    def win_bonus(self, states: Array) -> Array:
        return np.zeros(len(states))

    def potential(self, states: Array) -> Array:
        """Points for the progress so far. Every seat is paid their change."""
        return np.zeros(len(states))

    def charges(self, states: Array) -> Array:
        """Every seat pays each rise in this, and gets nothing back when it falls."""
        return np.zeros(len(states))


def shaping_for(game: str) -> Shaping:
    return import_module(f"potion_agents.{game}.shaping").SHAPING


class Earnings:
    """Follows a batch from where it stands now. The batch's reward must be the objective's."""

    def __init__(self, objective: Objective, batch: Batch) -> None:
        self._batch, states = batch, batch.states
        shaping = self._shaping = shaping_for(batch.game.name)
        self.point_scale = shaping.point_scale(states) if objective.scaled else np.ones(batch.size)
        self._weight = (shaping.reward_weight(states) / self.point_scale)[:, None]
        self._win_bonus = (objective.win_bonus + shaping.win_bonus(states))[:, None]
        self._potential, self._charges = shaping.potential(states), shaping.charges(states)

    def of(self, outcome: Outcome) -> Array:
        """Each seat's training reward for the moves since the last call, which had this outcome."""
        states = self._batch.states
        potential, charges = self._shaping.potential(states), self._shaping.charges(states)
        shaped = potential - self._potential - np.maximum(0, charges - self._charges)
        self._potential, self._charges = potential, charges
        paid = self._weight * outcome.reward + self._win_bonus * outcome.wins
        return (paid + np.where(outcome.done, 0, shaped)[:, None]).astype(np.float32)
