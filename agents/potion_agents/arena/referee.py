"""Bots' faults: each either stops the run, or is counted and replaced by a random move."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np

from potion_agents.agent import Agent
from potion_agents.bots.bot import NO_MOVE, AgentError, Bot
from potion_agents.reports.tables import Fault, Faults
from potion_agents.scripted.baselines import Scripted
from potion_envs.batch import Batch
from potion_envs.engine.structs import Array
from potion_envs.util.checks import InputError

# A bot that stalls so often, among so many of its latest calls in a chunk, is set aside.
MAX_STALLS, LATEST_CALLS = 10, 100
MAX_CAUSE = 1000  # characters

# How a bot is called: it has the arguments and the result of `Bot.pick`.
Ask = Callable[[Bot, Batch, Array, Array], Array]
_Key = TypeVar("_Key")


class SetAside(InputError):
    """Why a bot cannot go on. The arguments are its name and the cause."""

    def __str__(self) -> str:
        return "the agent {} {}".format(*self.args)


class Referee(Agent):
    """Plays in a bot's place for one chunk, so that nothing depends on who played the others."""

    def __init__(self, bot: Bot, ask: Ask, plays_on: bool) -> None:
        super().__init__(bot.name, bot.game, bot._key % 2**64)
        self._bot, self._ask, self._plays_on = bot, ask, plays_on
        self._stalls: deque[bool] = deque(maxlen=LATEST_CALLS)
        self.faults: Faults | None = None
        self.replaced: list[tuple[int, int]] = []  # each one's row, and its number in that game

    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        if self._bot.takes_batches:
            batch.observe(rows[:1])  # any compiling is not on the bot's time
            return self._call(batch, rows, noise)
        each = (slice(at, at + 1) for at in range(len(rows)))
        return np.concatenate([self._call(batch, rows[one], noise[one]) for one in each])

    def _call(self, batch: Batch, rows: Array, noise: Array) -> Array:
        self._stalls.append(False)
        try:
            return self._ask(self._bot, batch, rows, noise)
        except AgentError as error:
            if not self._plays_on:
                raise
            actions = np.broadcast_to(error.usable, rows.shape)
            self._note(error, int((actions == NO_MOVE).sum()))
        faulty = rows[actions == NO_MOVE]
        numbers = batch.states["decisions"][faulty] + 1
        self.replaced += zip(faulty.tolist(), numbers.tolist(), strict=True)
        at_random = Scripted("random", self.game).pick(batch, rows, noise)
        return np.where(actions == NO_MOVE, at_random, actions)

    def _note(self, error: AgentError, moves: int) -> None:
        first = Fault(error.fault[:MAX_CAUSE], error.deal, error.view)
        so_far = self.faults or Faults(self.name, 0, first)
        self.faults = replace(so_far, count=so_far.count + moves)
        self._stalls[-1] = error.is_stall
        if sum(self._stalls) == MAX_STALLS:
            often = f"{MAX_STALLS} of its last {len(self._stalls)} calls"
            raise SetAside(self.name, f"stalled in {often}; in the last it {error.fault}")


def added_up(tallies: Iterable[Mapping[_Key, Faults]]) -> dict[_Key, Faults]:
    """The counts' sums, each with the earliest tally's first fault."""
    total: dict[_Key, Faults] = {}
    for tally in tallies:
        for key, faults in tally.items():
            earlier = total.get(key, replace(faults, count=0))
            total[key] = replace(earlier, count=earlier.count + faults.count)
    return total
