"""The choice of where to play, and the chunks of deals that are played there."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import cloudpickle
from threadpoolctl import threadpool_limits

from potion_agents.agent import Agent
from potion_agents.arena.contest import Contest, Played
from potion_agents.arena.running.cluster import Cluster
from potion_agents.arena.running.workers import WorkerPool
from potion_agents.arena.stopping import LOAD_TIMEOUT, sigterm_interrupts
from potion_agents.arena.storage.journal import Journal
from potion_agents.bots.bot import Bot
from potion_agents.bots.host import Host
from potion_agents.bots.strategy import Limits
from potion_agents.loading import AgentSpec, load_agent
from potion_agents.mixtures import with_bots
from potion_envs.util.checks import InputError, flag, number, one_of, whole

MAX_JOBS, MAX_CONCURRENCY = 256, 1024
TIMEOUTS = 0.001, 86_400
_CHUNKS_AHEAD = 4  # for each worker, so that one slow chunk leaves nobody idle
_CHUNK_SECONDS = 3  # of the bots' thinking, which is the most that a kill should lose

OnProgress = Callable[[int, int], None]  # games played, and games in all


class Executor(ExitStack):
    """Inside its `with`, SIGTERM acts as Ctrl-C, and contests share any workers."""

    def __init__(
        self,
        jobs: int = 1,
        ray: str | None = None,
        move_timeout: float | None = None,
        isolate: bool = False,
        on_error: str = "stop",
        load_timeout: float | None = LOAD_TIMEOUT,
        concurrency: int = 1,
    ) -> None:
        super().__init__()
        self._jobs, self._ray = whole(jobs, "jobs", 1, MAX_JOBS), ray
        if ray is not None and self._jobs > 1:
            raise InputError("give jobs or ray, not both: a cluster uses all its cores")
        self.limits = Limits(
            _seconds(move_timeout, "move_timeout"),
            _seconds(load_timeout, "load_timeout"),
            whole(concurrency, "concurrency", 1, MAX_CONCURRENCY),
            bool(one_of(on_error, "on_error", ("stop", "random"))),
        )
        self._isolates = flag(isolate, "isolate") or bool(move_timeout or ray or self._jobs > 1)
        self._workers: Any = None
        self.journal = Journal()

    def __enter__(self) -> Self:
        self.enter_context(sigterm_interrupts())
        self.callback(lambda: self.journal.close())
        return self

    def load(self, agent: AgentSpec, game: str, *, seed: int | None) -> Agent:
        """The bots' processes that this starts end with the block."""

        def admitted(bot: Bot) -> Bot:
            own = bot.under(self.limits, self._isolates)
            if isinstance(own.strategy, Host) and (own.strategy is not bot.strategy or is_new):
                self.callback(own.strategy.close)
            return own

        is_new = not isinstance(agent, Agent)
        loaded = load_agent(agent, game, seed=seed, load_timeout=self.limits.load_timeout)
        return with_bots(loaded, admitted)

    def keep_journal(self, folder: Path | None, **run: Any) -> None:
        """Keep finished games in the folder. Those that it has of the same run aren't played."""
        rules = {"move_timeout": self.limits.move_timeout, "playing on": self.limits.plays_on}
        self.journal = Journal(folder, **run, **rules)

    def play_into(
        self, finished: list[Played], contest: Contest, games: int, on_progress: OnProgress | None
    ) -> None:
        """Append the chunks in the order of their deals. After a stop the caller still has them."""
        contest = replace(contest, plays_on=self.limits.plays_on)
        per_deal, done = contest.schedule.games_per_deal, 0
        deals, report = -(-games // per_deal), on_progress or (lambda *_: None)
        report(0, deals * per_deal)
        # As in a worker: the number of threads can change the last bit of a network's sums.
        with threadpool_limits(1, "blas"):
            for played in self._play(contest, deals):
                finished.append(played)
                report((done := done + len(played.chairs)) * per_deal, deals * per_deal)

    def _play(self, contest: Contest, deals: int) -> Iterator[Played]:
        """Even a failure waits for the chunks before it, so that it repeats."""
        small, large = contest.chunk_sizes(self.limits.concurrency)
        submit, ahead = self._submitter(contest, -(-deals // small))
        stored, under_way = self.journal.chunks_of(contest), deque[Future[Played]]()
        start, size, room = 0, small, ahead if small == large else 1  # until the pace is known
        try:
            while start < deals or under_way:
                if start in stored:
                    under_way.append(_future_of(stored[start]))
                    start += len(stored[start].chairs)
                elif start < deals and len(under_way) < room:
                    stop = min(
                        start + size,
                        start - start % large + large,
                        deals,
                        *(n for n in stored if n > start),
                    )
                    under_way.append(submit(range(start, stop)))
                    under_way[-1].add_done_callback(partial(self._keep, contest, start))
                    start = stop
                elif wait([under_way[0]], 0.1).done:  # on Windows, a longer wait is deaf to Ctrl-C
                    yield (played := under_way.popleft().result())
                    if played.seconds:
                        fitting = int(len(played.chairs) * _CHUNK_SECONDS / played.seconds)
                        size, room = min(max(small, fitting), large), ahead
        finally:
            if under_way and self._workers:  # they would hold up the next contest
                self._workers.close()
                self._workers = None

    def _keep(self, contest: Contest, start: int, future: Future[Played]) -> None:
        if not future.cancelled() and future.exception() is None:
            self.journal.add_chunk(contest, start, future.result())

    def _submitter(
        self, contest: Contest, chunks: int
    ) -> tuple[Callable[[range], Future[Played]], int]:
        """How to begin a chunk, and how many may be under way."""
        if self._ray is None and min(self._jobs, chunks) == 1:
            return lambda deals: _future_of(contest.play(deals)), 1
        if self._workers is None:
            workers = Cluster(self._ray) if self._ray else WorkerPool(min(self._jobs, chunks))
            self._workers = self.enter_context(closing(workers))
        submit = partial(self._workers.submit, cloudpickle.dumps(contest))
        return submit, _CHUNKS_AHEAD * self._workers.size


def _future_of(played: Played) -> Future[Played]:
    (future := Future[Played]()).set_result(played)
    return future


def _seconds(limit: float | None, name: str) -> float | None:
    return None if limit is None else number(limit, name, *TIMEOUTS)
