"""Where a contest's parts are played: in this process, in local ones, or on a Ray cluster."""

import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager

from threadpoolctl import threadpool_limits

from potion_agents.arena.cluster import play_on_cluster
from potion_agents.arena.contest import Contest, Played
from potion_agents.arena.parts import PARTS_AHEAD, Parts, in_order, pack, play_packed
from potion_envs.util.checks import whole

MAX_JOBS = 256
_IDLE_SECONDS = 60  # a worker whose parent was killed then ends itself

OnProgress = Callable[[int, int], None]  # games played, and games in all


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
