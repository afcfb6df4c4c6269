"""Loading and playing in local workers, and what follows when a bot hangs or ends one."""

import tempfile
from collections import deque
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from multiprocessing.connection import wait
from pathlib import Path

from potion_agents.agent import Agent
from potion_agents.arena.contest import Contest, Played
from potion_agents.arena.referee import SetAside
from potion_agents.arena.running.chunks import CHUNKS_AHEAD, Chunks, pack, unpack
from potion_agents.arena.running.process import POLL_SECONDS, Died, Worker
from potion_agents.arena.running.watch import Doing, Watch, too_slow
from potion_agents.arena.stopping import uninterrupted
from potion_agents.loading import AgentSpec
from potion_agents.reports.console import compile_notice
from potion_envs.util.checks import InputError

_ENDED = "ended its process"


class WorkerPool:
    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="potions-", ignore_cleanup_errors=True)
        self._workers: list[Worker] = []

    def grow(self, jobs: int) -> None:
        for number in range(len(self._workers), jobs):
            self._workers.append(Worker(Path(self._folder.name, str(number))))

    def close(self) -> None:
        with uninterrupted():
            for worker in self._workers:
                worker.kill()
            self._folder.cleanup()

    def load(self, agent: AgentSpec, game: str, seed: int | None, seconds: float | None) -> Agent:
        worker = self._workers[0]
        folder = Path.cwd()
        worker.begin(lambda watch: watch.load(agent, game, seed, seconds, folder))
        try:
            while (loaded := worker.answer(POLL_SECONDS)) is None:
                pass
        except Died as death:
            kind = InputError if death.was_late else ChildProcessError
            raise kind(f"{agent} {_why_not_loaded(death, seconds)}") from None
        return loaded

    def play(self, contest: Contest, chunks: Sequence[range]) -> Chunks:
        """Even a failure waits for the chunks before it, so that it repeats."""
        packed, waiting = pack(contest), deque(chunks)
        busy: dict[Worker, range] = {}
        ended: dict[range, Played | Exception] = {}
        try:
            for chunk in chunks:
                while chunk not in ended:
                    has_room = len(ended) < CHUNKS_AHEAD * len(self._workers)
                    for worker in self._workers:
                        if waiting and has_room and worker not in busy:
                            busy[worker] = waiting.popleft()
                            worker.begin(partial(_play, packed, busy[worker]))
                    wait([worker.pipe for worker in busy], POLL_SECONDS)
                    for worker in list(busy):
                        if (outcome := _outcome(worker, contest)) is not None:
                            ended[busy.pop(worker)] = outcome
                if isinstance(outcome := ended.pop(chunk), Exception):
                    raise outcome
                yield outcome
        finally:
            for worker in busy:
                worker.kill()


def _play(packed: bytes, deals: range, watch: Watch) -> Played:
    with compile_notice() if deals.start == 0 else nullcontext():
        return watch.play(unpack(packed), deals)


def _outcome(worker: Worker, contest: Contest) -> Played | Exception | None:
    """How the worker's chunk ended, or None while it goes on."""
    try:
        return worker.answer()
    except Died as death:
        call, name = death.call, contest.agents[death.call.place].name
        if call.doing == Doing.LOADING:
            return SetAside(name, _why_not_loaded(death, contest.load_timeout))
        if not death.was_late and not (call.doing and contest.plays_on):
            choosing = f" while the agent {name} was choosing a move" if call.doing else ""
            return ChildProcessError(
                f"a worker died{choosing}: it was killed, ran out of memory, or an agent ended it"
            )
        is_slow = death.was_late and call.doing
        worker.logbook.note_death(call, too_slow(contest.move_timeout) if is_slow else _ENDED)
        worker.resume()
        return None
    except Exception as error:
        return error


def _why_not_loaded(death: Died, seconds: float | None) -> str:
    if death.was_late:
        return f"failed to load: it passed the time limit of {seconds:g} s (--load-timeout)"
    return f"failed to load: it {_ENDED}"
