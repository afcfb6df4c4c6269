"""Local worker processes. None outlives its parent, or writes to its stdout."""

import ctypes
import os
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, wait
from contextlib import nullcontext
from pathlib import Path

# Unlike multiprocessing, loky neither forks nor runs the user's script again.
import loky

from potion_agents.agent import Agent
from potion_agents.arena.contest import Contest, Played
from potion_agents.arena.isolated import load_isolated
from potion_agents.arena.running.parts import PARTS_AHEAD, Parts, in_order, pack, unpack
from potion_agents.arena.running.watch import Logbook, check_time, watched
from potion_agents.arena.stopping import handling, uninterrupted
from potion_agents.loading import AgentSpec
from potion_agents.reports.console import compile_notice

_IDLE_SECONDS = 60  # on Windows, this is what ends a worker whose parent was killed
_POLL_SECONDS = 0.1
_PR_SET_PDEATHSIG = 1
_STDOUT, _STDERR = 1, 2


class WorkerPool:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._folder = tempfile.TemporaryDirectory(prefix="potions-", ignore_cleanup_errors=True)
        self._pool = loky.ProcessPoolExecutor(
            jobs,
            timeout=_IDLE_SECONDS,
            initializer=_begin_work,
            initargs=(os.getpid(),),
            env={"OMP_NUM_THREADS": "1"},
        )

    def start(self) -> None:
        # The workers inherit this, and so leave Ctrl-C to their parent from the start.
        with handling({signal.SIGINT: signal.SIG_IGN}):
            self._pool.submit(int)

    def close(self) -> None:
        with uninterrupted():
            self._pool.shutdown(kill_workers=True)
            self._folder.cleanup()

    def load(self, agent: AgentSpec, game: str, seed: int | None) -> Agent:
        try:
            return self._pool.submit(load_isolated, agent, game, seed).result()
        except loky.BrokenProcessPool as error:
            raise ChildProcessError(f"{agent} failed to load: it ended its process") from error

    def play(self, contest: Contest, parts: Sequence[range]) -> Parts:
        packed = pack(contest)
        under_way: dict[Future[Played], Logbook] = {}

        def submit(part: range) -> Future[Played]:
            logbook = Logbook(Path(self._folder.name, str(part.start)), contest.game.dtype)
            try:
                future = self._pool.submit(_play, packed, part, logbook)
            except loky.BrokenProcessPool as error:
                future = Future()  # the parts before this one may be finished
                future.set_exception(error)
            under_way[future] = logbook
            return future

        def collect(future: Future[Played]) -> Played:
            while not wait([future], _POLL_SECONDS).done:
                if call := under_way[future].call():
                    check_time(contest, call)
            played = future.result()
            under_way.pop(future).file.unlink()
            return played

        try:
            yield from in_order(parts, submit, collect, lambda: PARTS_AHEAD * self._jobs)
        except loky.BrokenProcessPool as error:
            calls = filter(None, (logbook.call() for logbook in under_way.values()))
            names = " or ".join(sorted({contest.agents[call.place].name for call in calls}))
            raise ChildProcessError(
                f"a worker died{names and f' while the agent {names} was choosing a move'}: "
                "it was killed, ran out of memory, or an agent ended it"
            ) from error


def _play(packed: bytes, deals: range, logbook: Logbook) -> Played:
    with compile_notice() if deals.start == 0 else nullcontext(), logbook.writing() as watch:
        return watched(unpack(packed), watch).play(deals)


def _begin_work(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(_STDERR, _STDOUT)
    sys.stdout = sys.stderr
    if sys.platform == "linux":  # this ends even a bot that never lets another thread run
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.name == "posix":
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_POLL_SECONDS)
    os._exit(1)
