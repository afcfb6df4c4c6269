"""An agent that is a different one of its members in each seat of each game."""

import copy
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from potion_agents.agent import Agent, checksum_of
from potion_agents.bots.bot import Bot
from potion_envs.batch import Batch
from potion_envs.engine.chance import derive
from potion_envs.engine.structs import Array


class Mixture(Agent):
    def __init__(
        self, name: str, seed: int | None, members: Sequence[Agent], weights: Sequence[float]
    ) -> None:
        super().__init__(name, members[0].game, seed)
        # An inner mixture's members become this one's, as with the same seed it would draw alike.
        self.members: list[Agent] = [each for member in members for each in members_of(member)]
        inner = (each.shares if isinstance(each, Mixture) else 1 for each in members)
        self.shares: Array = np.hstack(list(map(np.multiply, inner, weights))) / sum(weights)
        self.is_slow_to_ask = any(member.is_slow_to_ask for member in members)

    @property
    def checksum(self) -> str | None:
        own = [member.checksum for member in self.members]
        return checksum_of(repr(own).encode()) if any(own) else None

    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        keys: Any = np.full(len(rows), self._key)
        for field in ("seed", "number", "turn"):
            keys = derive(keys, batch.states[field][rows])  # type: ignore[arg-type]
        drawn = self.shares.cumsum()[:-1].searchsorted(keys % 2**48 / 2**48, "right")
        actions = np.empty(len(rows), np.int64)
        for place in np.unique(drawn):
            own = drawn == place
            actions[own] = self.members[place].pick(batch, rows[own], noise[own])
        return actions

    def choose(self, view: Mapping[str, Any], memory: dict[Any, Any] | None = None) -> str:
        """The member is kept in `memory`. Without one, it is drawn for each move."""
        memory = {} if memory is None else memory
        place = memory.setdefault("member", int(self._rng.choice(len(self.members), p=self.shares)))
        member = copy.copy(self.members[place])
        member.reseed(int(self._fresh_noise()[0]))
        return member.choose(view, memory.setdefault("memory", {}))


def members_of(agent: Agent) -> list[Agent]:
    """The agent itself or, in a mixture, all who may play for it."""
    return agent.members if isinstance(agent, Mixture) else [agent]


def with_bots(agent: Agent, replaced: Callable[[Bot], Agent]) -> Agent:
    """The agent with something else in place of each bot, in a mixture too."""
    if isinstance(agent, Mixture):
        agent = copy.copy(agent)
        agent.members = [with_bots(member, replaced) for member in agent.members]
    return replaced(agent) if isinstance(agent, Bot) else agent
