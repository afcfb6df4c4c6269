"""Bots against the clock in a worker, and what is left to go on with if one hangs or ends it."""

import mmap
import os
import pickle
import signal
import struct
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from potion_agents.agent import Agent
from potion_agents.arena.contest import Contest, Played
from potion_agents.arena.isolated import IsolatedBot, load_isolated
from potion_agents.arena.referee import SetAside
from potion_agents.arena.stopping import handling
from potion_agents.bots.bot import AgentError, Bot
from potion_agents.loading import AgentSpec
from potion_envs.batch import Batch
from potion_envs.catalogue import game_class
from potion_envs.engine.structs import Array

_GRACE_SECONDS = 1  # for a late bot to heed its alarm, before its worker is killed
_CALL = struct.Struct("dqq")


class Doing(IntEnum):
    NOTHING = 0
    LOADING = 1
    CHOOSING = 2
    RECALLING = 3  # choosing again what it chose before, to get its memories back


class Call(NamedTuple):
    deadline: float = np.inf
    doing: int = Doing.NOTHING
    place: int = 0  # the entrant's


@dataclass
class Logbook:
    """A file with the call that a worker is in, and then each answer that it has had in this chunk.

    The parent needs nothing more from the worker, which may be stuck in C code, or dead. It adds
    the cause as that call's answer, and a new worker plays the answers again and goes on.
    """

    file: Path
    forgetful: set[int] = field(default_factory=set)  # entrants who stalled while recalling

    def clear(self) -> None:
        self.file.write_bytes(_CALL.pack(*Call()))
        self.forgetful.clear()

    def call(self) -> Call:
        with self.file.open("rb") as stream:
            return Call(*_CALL.unpack(stream.read(_CALL.size)))

    def note_death(self, call: Call, cause: str) -> None:
        if call.doing == Doing.RECALLING:
            self.forgetful.add(call.place)
        with self.file.open("r+b") as stream:
            stream.write(_CALL.pack(*Call()))
            if call.doing == Doing.CHOOSING:
                stream.seek(0, os.SEEK_END)
                pickle.dump(cause, stream)


class Watch:
    """The worker's side of a logbook."""

    def __init__(self, logbook: Logbook) -> None:
        self._forgetful = logbook.forgetful
        self._stream = logbook.file.open("r+b")
        self._page = mmap.mmap(self._stream.fileno(), _CALL.size)
        self._earlier: deque[Any] = deque()
        self._stream.seek(_CALL.size)
        while self._stream.peek(1):
            self._earlier.append(pickle.load(self._stream))

    def close(self) -> None:
        self._page.close()
        self._stream.close()

    def load(
        self, agent: AgentSpec, game: str, seed: int | None, seconds: float | None, folder: Path
    ) -> Agent:
        game_class(game)  # our own imports are not on the bot's time
        # An earlier bot may have changed directory, and this one's path begins in `folder`.
        back = nullcontext() if Path.cwd() == folder else chdir(folder)
        with back, self._noting(Doing.LOADING, 0, seconds):
            return load_isolated(agent, game, seed)

    def play(self, contest: Contest, deals: range) -> Played:
        agents = [self._opened(contest, *each) for each in enumerate(contest.agents)]
        ask = partial(self._ask, agents, contest.move_timeout)
        return replace(contest, agents=agents).play(deals, ask)

    def _opened(self, contest: Contest, place: int, agent: Agent) -> Agent:
        try:
            with self._noting(Doing.LOADING, place, contest.load_timeout):
                return agent.opened() if isinstance(agent, IsolatedBot) else agent
        except ValueError as error:
            raise SetAside(agent.name, f"loaded only once: {error}") from error

    def _ask(
        self, agents: Sequence[Agent], seconds: float | None, bot: Bot, *decisions: Any
    ) -> Array:
        place, allowed = agents.index(bot), seconds and seconds + _GRACE_SECONDS
        if not self._earlier:
            with self._noting(Doing.CHOOSING, place, allowed):
                answer = _answer(seconds, bot, *decisions)
            pickle.dump(answer, self._stream)
            self._stream.flush()
        else:
            answer = self._earlier.popleft()
            if bot.takes_memory and place not in self._forgetful and not isinstance(answer, str):
                with self._noting(Doing.RECALLING, place, allowed):
                    _answer(seconds, bot, *decisions)
        return _actions(answer, bot, *decisions)

    @contextmanager
    def _noting(self, doing: Doing, place: int, seconds: float | None) -> Iterator[None]:
        _CALL.pack_into(self._page, 0, time.monotonic() + (seconds or np.inf), doing, place)
        try:
            yield
        finally:
            _CALL.pack_into(self._page, 0, *Call())


def ask_in_time(seconds: float | None, bot: Bot, *decisions: Any) -> Array:
    """For a worker that has no parent to kill it."""
    return _actions(_answer(seconds, bot, *decisions), bot, *decisions)


def too_slow(seconds: float | None) -> str:
    return f"passed the time limit of {seconds:g} s for a move"


def _answer(seconds: float | None, bot: Bot, *decisions: Any) -> list[int] | AgentError | str:
    """The bot's actions, its error, or how it stalled."""
    began = time.monotonic()
    with suppress(_Late), _alarm(seconds):
        try:
            answer = bot.pick(*decisions).tolist()
        except AgentError as error:
            answer = error
        if seconds is None or time.monotonic() - began < seconds:
            return answer
    return too_slow(seconds)


def _actions(answer: Any, bot: Bot, batch: Batch, rows: Array, _noise: Array) -> Array:
    if isinstance(answer, str):
        answer = bot.error(batch, rows[0], answer)
        answer.is_stall = True
    if isinstance(answer, AgentError):
        raise answer
    return np.array(answer)


class _Late(BaseException):
    """Not an Exception, which a bot might catch."""


def _ring(*_: Any) -> None:
    raise _Late


@contextmanager
def _alarm(seconds: float | None) -> Iterator[None]:
    """It stops Python code and waiting, which spares a restart. A bot may have taken the signal."""
    if not (seconds and hasattr(signal, "SIGALRM")) or signal.getsignal(signal.SIGALRM):
        yield
        return
    with handling({signal.SIGALRM: _ring}):
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
