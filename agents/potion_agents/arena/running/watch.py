"""Bots under watch in a worker, so that one which hangs or crashes can be named."""

import mmap
import signal
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from potion_agents.agent import Agent
from potion_agents.arena.contest import Contest
from potion_agents.arena.stopping import handling
from potion_agents.bots.bot import AgentError, Bot
from potion_envs.batch import Batch
from potion_envs.engine.structs import Array
from potion_envs.views import view_of

# Surrounds a call to the entrant in this place, on an array of one state.
Watch = Callable[[int, Array], AbstractContextManager[None]]

_HEAD = struct.Struct("dq")  # when the call began, or 0 between calls; and the entrant's place


class Call(NamedTuple):
    seconds: float
    place: int
    state: Any


class Logbook:
    """A file in which a worker keeps the call that it is in. Its parent can read that at any time.

    The parent needs nothing more from the worker, which may be stuck in C code, or dead.
    """

    def __init__(self, file: Path, dtype: np.dtype[np.void]) -> None:
        self.file, self._dtype = file, dtype
        file.write_bytes(bytes(_HEAD.size + dtype.itemsize))

    @contextmanager
    def writing(self) -> Iterator[Watch]:
        @contextmanager
        def watch(place: int, states: Array) -> Iterator[None]:
            page[_HEAD.size :] = states.view(np.uint8).tobytes()
            _HEAD.pack_into(page, 0, time.monotonic(), place)
            try:
                yield
            finally:
                _HEAD.pack_into(page, 0, 0, place)

        with self.file.open("r+b") as stream, mmap.mmap(stream.fileno(), 0) as page:
            yield watch

    def call(self) -> Call | None:
        now, page = time.monotonic(), self.file.read_bytes()
        began, place = _HEAD.unpack_from(page)
        state = np.frombuffer(page, self._dtype, offset=_HEAD.size)[0]
        return Call(now - began, place, state) if began else None


class _Late(BaseException):
    """Not an Exception, which a bot might catch."""


@contextmanager
def alarms(seconds: float) -> Iterator[Watch]:
    """For a worker whose parent is on another machine. It stops Python code, and waiting."""

    def ring(*_: Any) -> None:
        raise _Late

    @contextmanager
    def watch(*_: Any) -> Iterator[None]:
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    with handling({signal.SIGALRM: ring}):
        yield watch


def watched(contest: Contest, watch: Watch) -> Contest:
    agents = [
        _Watched(contest, place, agent, watch) if isinstance(agent, Bot) else agent
        for place, agent in enumerate(contest.agents)
    ]
    return replace(contest, agents=agents)


def check_time(contest: Contest, call: Call) -> None:
    if contest.move_timeout is not None and call.seconds >= contest.move_timeout:
        deal = int(call.state["number"])
        (game,) = contest.game.drawn(contest.seed, [deal])
        view = view_of(game, call.state, int(call.state["turn"]))
        fault = f"passed the time limit of {contest.move_timeout:g} s for a move"
        error = AgentError(contest.agents[call.place].name, fault, view, deal)
        error.seed = contest.seed
        raise error


class _Watched(Agent):
    def __init__(self, contest: Contest, place: int, bot: Bot, watch: Watch) -> None:
        super().__init__(bot.name, bot.game, bot._key % 2**64)
        self._contest, self._place, self._bot, self._watch = contest, place, bot, watch

    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        if self._bot.takes_batches:
            batch.observe(rows[:1])  # any compiling is not on the bot's time
            return self._call(batch, rows, noise)
        each = (slice(at, at + 1) for at in range(len(rows)))
        return np.concatenate([self._call(batch, rows[one], noise[one]) for one in each])

    def _call(self, batch: Batch, rows: Array, noise: Array) -> Array:
        states, began = batch.states[rows[0] : rows[0] + 1], time.monotonic()
        try:
            with self._watch(self._place, states):
                actions = self._bot.pick(batch, rows, noise)
            seconds = time.monotonic() - began
        except _Late:
            seconds = np.inf
        check_time(self._contest, Call(seconds, self._place, states[0]))
        return actions
