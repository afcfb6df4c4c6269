"""Opponents for people. A level is short-sighted: it acts on impulse until the end is near."""

import numpy as np

from potion_agents.agent import Agent
from potion_agents.catalogue import strategies_of
from potion_agents.kit.loops import chooser_of
from potion_envs.batch import Batch
from potion_envs.engine.structs import Array

LEVELS = ("easy", "medium", "hard")


class Level(Agent):
    """It asks the planner where its game's `plans` says so, and otherwise the impulse."""

    def __init__(self, name: str, seed: int | None, impulse: Agent, planner: Agent) -> None:
        super().__init__(name, impulse.game, seed)
        self._impulse, self._planner = impulse, planner

    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        plans, moves = np.empty(len(rows), bool), np.empty(len(rows), np.int64)
        levels = np.full(len(rows), LEVELS.index(self.name))
        chooser_of(strategies_of(self.game).plans)(batch.states, rows, levels, plans)
        for agent, own in ((self._planner, plans), (self._impulse, ~plans)):
            if own.any():
                moves[own] = agent.pick(batch, rows[own], noise[own])
        return moves
