"""Playing on after bots' faults: each is counted, and replaced by a random move."""

from collections import deque
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple, TypeVar

import numpy as np

from potion_agents.agent import Agent
from potion_agents.bots.bot import NO_MOVE, Bot
from potion_agents.bots.strategy import Answer
from potion_agents.reports.tables import Fault, Faults
from potion_agents.scripted.baselines import Scripted
from potion_envs.batch import MAX_GAMES, Batch
from potion_envs.engine.structs import Array
from potion_envs.util.checks import InputError

# A bot that stalls so often, among so many of its latest calls in a chunk, is set aside.
MAX_STALLS, LATEST_CALLS = 10, 100
_Key = TypeVar("_Key")


class SetAside(InputError):
    """Why a bot cannot go on. The arguments are its name and the cause."""

    def __str__(self) -> str:
        return "the agent {} {}".format(*self.args)


class Replaced(NamedTuple):
    """A move that was played at random."""

    row: int
    number: int  # in its game, from 1
    seat: int
    kind: str
    cause: str


class Log:
    """One entrant's faults in one chunk."""

    def __init__(self, name: str) -> None:
        self.name, self.replaced = name, list[Replaced]()
        self._first_row = MAX_GAMES
        self._stalls: deque[bool] = deque(maxlen=LATEST_CALLS)

    @property
    def faults(self) -> Faults:
        return Faults(self.name, len(self.replaced), self._first)

    def note_call(self, batch: Batch, failed_rows: Iterable[int], answer: Answer) -> None:
        for row in failed_rows:
            state = batch.states[row]
            if row < self._first_row:  # the earliest game's, however the games are chunked
                self._first_row = row
                self._first = Fault(answer.fault, int(state["number"]), batch.view(row))
            place = int(row), int(state["decisions"]) + 1, int(state["turn"])
            self.replaced.append(Replaced(*place, answer.kind, answer.fault))
        self._stalls.append(answer.is_stall)
        if answer.is_stall and sum(self._stalls) == MAX_STALLS:
            often = f"{MAX_STALLS} of its last {len(self._stalls)} calls"
            raise SetAside(self.name, f"stalled in {often}; in the last it {answer.fault}")


class Referee(Agent):
    """Plays in a bot's place."""

    is_slow_to_ask = True

    def __init__(self, log: Log, bot: Bot) -> None:
        super().__init__(bot.name, bot.game, bot._key % 2**64)
        self._log, self._bot = log, bot

    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        actions: list[int] = []
        try:
            for own, answer in self._bot.moves(batch, rows, noise):
                failed = np.flatnonzero(np.equal(own, NO_MOVE)) if answer.fault else ()
                self._log.note_call(batch, [rows[len(actions) + at] for at in failed], answer)
                actions += own
        except (InputError, ChildProcessError) as error:
            if isinstance(error, SetAside):
                raise
            raise SetAside(self._log.name, f"loaded only once: {error}") from error
        if NO_MOVE not in actions:
            return np.array(actions)
        at_random = Scripted("random", self.game).pick(batch, rows, noise)
        return np.where(np.equal(actions, NO_MOVE), at_random, actions)


def added_up(tallies: Iterable[Mapping[_Key, Faults]]) -> dict[_Key, Faults]:
    """The counts' sums, each with the earliest tally's first fault."""
    total: dict[_Key, Faults] = {}
    for tally in tallies:
        for key, faults in tally.items():
            earlier = total.get(key, replace(faults, count=0))
            total[key] = replace(earlier, count=earlier.count + faults.count)
    return total
