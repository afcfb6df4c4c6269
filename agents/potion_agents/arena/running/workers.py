"""Local workers, and what they share with a cluster's: a contest as it is sent to them."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import nullcontext
from functools import lru_cache, partial
from queue import SimpleQueue
from typing import Any

import cloudpickle
from threadpoolctl import threadpool_limits

from potion_agents.arena.contest import Contest, Played
from potion_agents.arena.stopping import uninterrupted
from potion_agents.bots.process import Ended, Process
from potion_agents.reports.console import compile_notice


class WorkerPool:
    def __init__(self, size: int) -> None:
        self.size, self._threads = size, ThreadPoolExecutor(size)
        self._workers, self._idle = [Process() for _ in range(size)], SimpleQueue[Process]()
        for worker in self._workers:
            self._idle.put(worker)

    def submit(self, packed: bytes, deals: range) -> Future[Played]:
        return self._threads.submit(self._play, packed, deals)

    def close(self) -> None:
        with uninterrupted():
            self._threads.shutdown(wait=False, cancel_futures=True)
            for worker in self._workers:
                worker.kill()

    def _play(self, packed: bytes, deals: range) -> Played:
        worker = self._idle.get()
        try:
            return worker.run(partial(play_chunk, packed, deals))
        except Ended:
            raise ChildProcessError("a worker died: it was killed, or ran out of memory") from None
        finally:
            self._idle.put(worker)


def play_chunk(packed: bytes, deals: range, _: Any = None) -> Played:
    """A worker's task. Each bot gets a process beside the worker, which lasts for the contest."""
    with compile_notice() if deals.start == 0 else nullcontext():
        return _unpacked(packed).play(deals)


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> Contest:
    contest = cloudpickle.loads(packed)
    threadpool_limits(1, "blas")  # after the libraries that it needs are loaded
    return contest
