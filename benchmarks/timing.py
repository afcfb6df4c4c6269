"""How the benchmarks time things."""

import os
import time
from collections.abc import Callable
from typing import TypeVar

ROUNDS = 12
Name = TypeVar("Name")


def use_cores(count: int) -> None:
    """Threads and processes started after this inherit the limit. Only Linux can set one."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, _CORES[:count])


_CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []


def rates(workloads: dict[Name, Callable[[], int]], seconds: float = 0.15) -> dict[Name, float]:
    """Decisions a second in each workload's best spell, as other load only ever slows one.

    The workloads take turns.
    """
    for play in workloads.values():
        play()  # compiles
    rounds = [
        {name: rate(play, seconds) for name, play in workloads.items()} for _ in range(ROUNDS)
    ]
    return {name: max(each[name] for each in rounds) for name in workloads}


def rate(play: Callable[[], int], seconds: float) -> float:
    started, decisions = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - started) < seconds:
        decisions += play()
    return decisions / elapsed
