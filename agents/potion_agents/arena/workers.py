"""Where a contest's parts are played: in this process, in local ones, or on a Ray cluster."""

import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, redirect_stdout
from functools import lru_cache
from typing import Any

from threadpoolctl import threadpool_limits

from potion_agents.arena.contest import Contest, Played
from potion_envs.checks import whole

MAX_JOBS = 256
PARTS_AHEAD = 4  # for each worker, so that one slow part leaves nobody idle
_IDLE_SECONDS = 60  # a worker whose parent was killed then ends itself

OnProgress = Callable[[int, int], None]  # games played, and games in all
Parts = Generator[Played, None, None]


def play_into(
    finished: list[Played],
    contest: Contest,
    games: int,
    jobs: int = 1,
    ray: str | None = None,
    on_progress: OnProgress | None = None,
) -> None:
    """Append the parts in the order of their deals. After Ctrl-C the caller still has them."""
    parts = contest.parts(games)
    jobs = whole(jobs, "jobs", 1, MAX_JOBS)
    if ray is not None:
        from potion_agents.arena.cluster import play_on_cluster

        if jobs > 1:
            raise ValueError("give jobs or ray, not both: a cluster uses all its cores")
        results = play_on_cluster(contest, parts, ray)
    elif min(jobs, len(parts)) > 1:
        results = _play_in_processes(contest, parts, min(jobs, len(parts)))
    else:
        results = _play_here(contest, parts)
    per_deal = contest.schedule.games_per_deal
    report = on_progress or (lambda *_: None)
    report(0, parts[-1].stop * per_deal)
    with closing(results):
        for part, played in zip(parts, results, strict=True):
            finished.append(played)
            report(part.stop * per_deal, parts[-1].stop * per_deal)


def pack(contest: Contest) -> bytes:
    """A contest with its policies and its users' code, for a worker."""
    import cloudpickle

    for agent in contest.agents:
        try:
            cloudpickle.dumps(agent)
        except Exception as error:
            raise ValueError(
                f"the agent {agent.name} cannot be sent to a worker ({error}). "
                "Put it in a file and name it as my_bot.py:NAME, which each worker loads itself"
            ) from error
    return cloudpickle.dumps(contest)


def play_packed(packed: bytes, deals: range) -> Played:
    """A worker's task. What a bot prints stays out of the results on stdout."""
    with redirect_stdout(sys.stderr):
        return _unpack(packed).play(deals)


def in_order(
    parts: Sequence[range],
    submit: Callable[[range], Any],
    collect: Callable[[Any], Played],
    ahead: Callable[[], int],
) -> Parts:
    """Keep some parts under way, and wait for the earliest, so that even failures repeat."""
    waiting: deque[Any] = deque()
    for part in parts:
        waiting.append(submit(part))
        while len(waiting) > ahead():
            yield collect(waiting.popleft())
    while waiting:
        yield collect(waiting.popleft())


@lru_cache(maxsize=1)
def _unpack(packed: bytes) -> Contest:
    import cloudpickle

    contest = cloudpickle.loads(packed)
    threadpool_limits(1, "blas")
    return contest


def _play_here(contest: Contest, parts: Sequence[range]) -> Parts:
    # As in a worker: the number of threads can change the last bit of a network's sums.
    with threadpool_limits(1, "blas"):
        yield from map(contest.play, parts)


def _play_in_processes(contest: Contest, parts: Sequence[range], jobs: int) -> Parts:
    # Unlike multiprocessing, loky neither forks nor runs the user's script again.
    import loky

    packed = pack(contest)
    pool = loky.ProcessPoolExecutor(
        jobs,
        timeout=_IDLE_SECONDS,
        initializer=signal.signal,
        initargs=(signal.SIGINT, signal.SIG_IGN),
        env={"OMP_NUM_THREADS": "1"},
    )
    try:
        with _ignoring_ctrl_c():
            pool.submit(int)  # starts the workers
        yield from in_order(
            parts,
            lambda part: pool.submit(play_packed, packed, part),
            lambda future: future.result(),
            lambda: PARTS_AHEAD * jobs,
        )
    except loky.BrokenProcessPool as error:
        raise ChildProcessError(
            "a worker died: it was killed, ran out of memory, or an agent crashed it"
        ) from error
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """Processes started meanwhile inherit this, and leave Ctrl-C to their parent from the start."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
