"""What training pays, which is also what a trained network's value estimates."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from potion_envs.engine.rewards import REWARDS
from potion_envs.engine.structs import Array
from potion_envs.util.checks import number, one_of


@dataclass(frozen=True)
class Objective:
    reward: str  # of the batch: score, margin or win
    win_bonus: float | None = 0.0  # None is the usual one of each game's mode
    scaled: bool = True  # whether rewards are divided by the game's `point_scale`

    def __post_init__(self) -> None:
        one_of(self.reward, "reward", REWARDS)
        number(self.win_bonus or 0, "win_bonus", 0)


@dataclass(frozen=True)
class Training:
    """A policy's training reward and games. Version 1 files don't record them."""

    objective: Objective
    mix: tuple[dict[str, Any], ...] = ()  # the options of its games, if it had a mix of them


class TrainingReward:
    """What a game adds to its reward. Each method gives a number for each state."""

    def usual_objective(self, options: Mapping[str, Any]) -> Objective:
        """The objective to assume if a policy's file names none: release 0.1's default."""
        return Objective("margin")

    def point_scale(self, states: Array) -> Array:
        """How many of this game's points count as one."""
        return np.ones(len(states))

    def reward_weight(self, states: Array) -> Array:
        return np.ones(len(states))

    def win_bonus(self, states: Array, chosen: float | None) -> Array:
        """`chosen` is the objective's."""
        return np.full(len(states), chosen or 0.0)

    def potential(self, states: Array) -> Array:
        """Points for the progress so far. Every seat is paid their change."""
        return np.zeros(len(states))

    def charges(self, states: Array) -> Array:
        """A cost for every seat, charged when it rises and never refunded."""
        return np.zeros(len(states))

    def assets(self, states: Array) -> Array:
        """For each seat, the things whose worth a beginner would not find unaided."""
        return np.zeros(states["scores"].shape)

    def is_fined(self, states: Array, actions: Array, memory: dict[Any, Any]) -> Array:
        """Which of the learner's moves cost every seat. `memory` is for what no state shows."""
        return np.zeros(len(states), np.bool_)
