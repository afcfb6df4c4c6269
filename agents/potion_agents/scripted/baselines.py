"""The agents that follow a compiled script."""

from importlib import import_module

import numpy as np

from potion_agents.agent import Agent
from potion_agents.scripted.loops import Chooser
from potion_envs.batch import Batch
from potion_envs.engine.structs import Array

BASELINES = ("random", "greedy", "heuristic")


class Scripted(Agent):
    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        moves = np.empty(len(rows), np.int64)
        self._chooser()(batch.states, rows, noise, moves)
        return moves

    def _chooser(self) -> Chooser:
        # Looked up by name, so that the agent pickles without its compiled code.
        return import_module(f"potion_agents.{self.game}.baselines").CHOOSERS[self.name]
