"""The choice of where to play, and the workers that it takes."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from typing import Self

from threadpoolctl import threadpool_limits

from potion_agents.agent import Agent
from potion_agents.arena.contest import Contest, Played
from potion_agents.arena.isolated import IsolatedBot, names_code
from potion_agents.arena.running.chunks import Chunks
from potion_agents.arena.running.cluster import play_on_cluster
from potion_agents.arena.running.workers import WorkerPool
from potion_agents.arena.stopping import LOAD_TIMEOUT, sigterm_interrupts
from potion_agents.bots.bot import Bot
from potion_agents.loading import AgentSpec, load_agent
from potion_envs.util.checks import InputError, flag, number, one_of, whole

MAX_JOBS = 256
TIMEOUTS = 0.001, 86_400
ON_ERROR = ("stop", "random")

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
    ) -> None:
        super().__init__()
        self._jobs, self._ray = whole(jobs, "jobs", 1, MAX_JOBS), ray
        if ray is not None and self._jobs > 1:
            raise InputError("give jobs or ray, not both: a cluster uses all its cores")
        self._move_timeout = _seconds(move_timeout, "move_timeout")
        self._load_timeout = _seconds(load_timeout, "load_timeout")
        self.plays_on = bool(one_of(on_error, "on_error", ON_ERROR))
        self._isolates = flag(isolate, "isolate") or move_timeout is not None
        self._workers: WorkerPool | None = None

    def __enter__(self) -> Self:
        self.enter_context(sigterm_interrupts())
        return self

    def load(self, agent: AgentSpec, game: str, *, seed: int | None) -> Agent:
        if (self._isolates or self.plays_on) and names_code(agent):
            return self._started(self._jobs).load(agent, game, seed, self._load_timeout)
        return load_agent(agent, game, seed=seed)

    def play_into(
        self, finished: list[Played], contest: Contest, games: int, on_progress: OnProgress | None
    ) -> None:
        """Append the chunks in the order of their deals. After a stop the caller still has them."""
        contest = replace(
            contest,
            move_timeout=self._move_timeout,
            load_timeout=self._load_timeout,
            plays_on=self.plays_on,
        )
        chunks = contest.chunks(games)
        per_deal = contest.schedule.games_per_deal
        report = on_progress or (lambda *_: None)
        report(0, chunks[-1].stop * per_deal)
        with closing(self._play(contest, chunks)) as results:
            for chunk, played in zip(chunks, results, strict=True):
                finished.append(played)
                report(chunk.stop * per_deal, chunks[-1].stop * per_deal)

    def _play(self, contest: Contest, chunks: Sequence[range]) -> Chunks:
        if self._ray is not None:
            return play_on_cluster(contest, chunks, self._ray)
        jobs = min(self._jobs, len(chunks))
        kept_out = (Bot, IsolatedBot) if self._isolates else IsolatedBot
        if jobs > 1 or any(isinstance(agent, kept_out) for agent in contest.agents):
            return self._started(jobs).play(contest, chunks)
        return _play_here(contest, chunks)

    def _started(self, jobs: int) -> WorkerPool:
        self._workers = self._workers or self.enter_context(closing(WorkerPool()))
        self._workers.grow(jobs)
        return self._workers


def _seconds(limit: float | None, name: str) -> float | None:
    return None if limit is None else number(limit, name, *TIMEOUTS)


def _play_here(contest: Contest, chunks: Sequence[range]) -> Chunks:
    # As in a worker: the number of threads can change the last bit of a network's sums.
    with threadpool_limits(1, "blas"):
        yield from map(contest.play, chunks)
