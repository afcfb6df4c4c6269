"""A batch in which some seats are played by agents, and the rest by the caller."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from potion_agents.agent import Agent
from potion_envs.batch import Batch
from potion_envs.engine.loops import Outcome
from potion_envs.engine.structs import Array

CALLER = -1


class Seating:
    """`chairs[game, seat]` is the place in `agents` of whoever sits there, or CALLER."""

    def __init__(self, batch: Batch, agents: Sequence[Agent], chairs: Array) -> None:
        self.batch = batch
        self.agents = list(agents)
        self.chairs = chairs
        self._rows = np.arange(batch.size)
        # Set this to a list to collect the agents' moves: an array a step, CALLER for no move.
        self.log: list[Array] | None = None

    def step(self, actions: ArrayLike) -> Outcome:
        """The caller's moves, and then the agents' until the caller is on turn everywhere."""
        return self.let_agents_play(self.batch.advance(actions))

    def let_agents_play(self, so_far: Outcome | None = None) -> Outcome:
        """What a restarted game pays before the caller's first move is left out."""
        total = self.batch.no_outcome() if so_far is None else so_far
        is_slow = [agent.is_slow_to_ask for agent in self.agents]
        while self.agents:
            states = self.batch.states
            on_turn = np.where(states["over"], CALLER, self.chairs[self._rows, states["turn"]])
            waiting = on_turn != CALLER
            if not waiting.any():
                break
            if any(is_slow) and (others := waiting & ~np.array(is_slow)[on_turn]).any():
                waiting, on_turn = others, np.where(others, on_turn, CALLER)
            turns = ((agent, on_turn == place) for place, agent in enumerate(self.agents))
            actions = sum(agent.act(self.batch, own) for agent, own in turns if own.any())
            outcome = self.batch.advance(actions, waiting)
            if self.log is not None:
                self.log.append(np.where(waiting, actions, CALLER).astype(np.int16))
            if outcome.done.any() or outcome.reward.any():
                same_game = ~total.done
                for field, addition in zip(total, outcome, strict=True):
                    field[same_game] += addition[same_game]
        return total
