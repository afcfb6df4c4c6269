"""Opponents for people. A level is short-sighted: it is greedy until the end is near."""

from importlib import import_module
from types import ModuleType

import numpy as np

from potion_agents.agent import Agent
from potion_envs.batch import Batch
from potion_envs.engine.structs import Array

LEVELS = ("easy", "medium", "hard")


class Level(Agent):
    """A game's `levels.py` names its `PLANNER`, and says with `plans` when each level asks it."""

    def __init__(self, name: str, seed: int | None, greedy: Agent, planner: Agent) -> None:
        super().__init__(name, greedy.game, seed)
        self._greedy, self._planner = greedy, planner

    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        plans = levels_of(self.game).plans(self.name, batch.states, rows)
        moves = np.empty(len(rows), np.int64)
        for agent, own in ((self._planner, plans), (self._greedy, ~plans)):
            if own.any():
                moves[own] = agent.pick(batch, rows[own], noise[own])
        return moves


def levels_of(game: str) -> ModuleType:
    return import_module(f"potion_agents.{game}.levels")
