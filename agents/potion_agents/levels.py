"""Opponents for people. A level is short-sighted: it acts on impulse until the end is near."""

from importlib import import_module
from types import ModuleType

import numpy as np

from potion_agents.agent import Agent
from potion_envs.batch import Batch
from potion_envs.engine.structs import Array

LEVELS = ("easy", "medium", "hard")


class Level(Agent):
    """A game's `levels.py` names a script, `IMPULSE`, and a `PLANNER` to ask where it `plans`."""

    def __init__(self, name: str, seed: int | None, impulse: Agent, planner: Agent) -> None:
        super().__init__(name, impulse.game, seed)
        self._impulse, self._planner = impulse, planner

    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        plans = levels_of(self.game).plans(self.name, batch.states, rows)
        moves = np.empty(len(rows), np.int64)
        for agent, own in ((self._planner, plans), (self._impulse, ~plans)):
            if own.any():
                moves[own] = agent.pick(batch, rows[own], noise[own])
        return moves


def levels_of(game: str) -> ModuleType:
    return import_module(f"potion_agents.{game}.levels")
