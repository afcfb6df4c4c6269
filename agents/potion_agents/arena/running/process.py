"""One local worker, which can die or be killed alone. It never outlives its parent."""

import ctypes
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.pool import ExceptionWithTraceback  # type: ignore[attr-defined]
from pathlib import Path
from typing import Any

import cloudpickle

# Unlike multiprocessing, loky neither forks nor runs the user's script again.
from loky.backend import get_context
from loky.backend.utils import kill_process_tree

from potion_agents.arena.running.watch import Call, Logbook, Watch
from potion_agents.arena.stopping import handling

POLL_SECONDS = 0.1
_PR_SET_PDEATHSIG = 1
_STDOUT, _STDERR = 1, 2


class Died(Exception):
    def __init__(self, call: Call, was_late: bool) -> None:
        self.call, self.was_late = call, was_late


class Worker:
    def __init__(self, logbook: Path) -> None:
        self.logbook = Logbook(logbook)
        self._start()

    def begin(self, task: Callable[[Watch], Any]) -> None:
        self._task = task
        self.logbook.clear()
        self.resume()

    def resume(self) -> None:
        """Send the task, to a new process if the last one is gone."""
        if self.pipe.closed:
            self._start()
        with suppress(ConnectionError):  # `answer` tells of the death
            self.pipe.send_bytes(cloudpickle.dumps((self._task, self.logbook)))

    def answer(self, wait: float = 0) -> Any:
        """What the task returned, or None as yet. This raises its error, or `Died`."""
        has_ended = not self._process.is_alive()
        if self.pipe.poll(wait):
            try:
                answer = cloudpickle.loads(self.pipe.recv_bytes())
            except (EOFError, ConnectionError):
                has_ended = True
            else:
                if isinstance(answer, Exception):
                    raise answer
                return answer
        now, call = time.monotonic(), self.logbook.call()
        if has_ended or now > call.deadline:
            self.kill()
            # A late call may have ended at the last moment, and another begun.
            raise Died(call if call == self.logbook.call() else Call(), was_late=not has_ended)
        return None

    def kill(self) -> None:
        if self._process.is_alive():
            kill_process_tree(self._process)
        self.pipe.close()

    def _start(self) -> None:
        context = get_context("loky")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(
            target=_serve, args=(theirs, os.getpid()), env={"OMP_NUM_THREADS": "1"}
        )
        # The worker inherits this, and so leaves Ctrl-C to its parent from the start.
        with handling({signal.SIGINT: signal.SIG_IGN}), theirs:
            self._process.start()


def _serve(pipe: Any, parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.dup2(_STDERR, _STDOUT)
    sys.stdout = sys.stderr
    if sys.platform == "linux":  # this ends even a bot that never lets another thread run
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.name == "posix":
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    with suppress(EOFError, ConnectionError):  # the parent is gone
        while True:
            pipe.send_bytes(cloudpickle.dumps(_carry_out(pipe.recv_bytes())))


def _carry_out(message: bytes) -> Any:
    try:
        task, logbook = cloudpickle.loads(message)
        with closing(Watch(logbook)) as watch:
            return task(watch)
    except Exception as error:
        return ExceptionWithTraceback(error, error.__traceback__)


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(POLL_SECONDS)
    os._exit(1)
