"""The agents that follow a compiled script."""

import numpy as np

from potion_agents.agent import Agent
from potion_agents.catalogue import strategies_of
from potion_agents.kit.loops import chooser_of
from potion_envs.batch import Batch
from potion_envs.engine.structs import Array

BASELINES = ("random", "greedy", "heuristic")


class Scripted(Agent):
    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        moves = np.empty(len(rows), np.int64)
        chooser_of(strategies_of(self.game).scripts[self.name])(batch.states, rows, noise, moves)
        return moves
