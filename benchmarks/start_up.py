"""Seconds from a new process to the first result."""

import tempfile
import time
from pathlib import Path

from benchmarks.releases import ROOT, last_release, started
from benchmarks.tables import Table

FIRST_STEP = """
from potion_envs import {game}_v0
env = {game}_v0.env()
env.reset(seed=0)
env.step(env.last()[0]["action_mask"].argmax())
"""
TASKS = {
    "Poison's first step": ["-c", FIRST_STEP.format(game="poison")],
    "Parks & Potions' first step": ["-c", FIRST_STEP.format(game="parks")],
    "`potions eval parks champion`": ["-m", "potion_cli", "eval", "parks", "champion"],
}


def seconds(tree: Path, arguments: list[str], **variables: str) -> float:
    began = time.perf_counter()
    with started(tree, *arguments, **variables) as process:
        process.communicate()
    if process.returncode:
        raise ChildProcessError(f"{arguments} failed in {tree}")
    return time.perf_counter() - began


def measured(arguments: list[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as cache:
        cold, warm = (seconds(ROOT, arguments, NUMBA_CACHE_DIR=cache) for _ in range(2))
    _, before = (seconds(last_release(), arguments) for _ in range(2))  # the first may compile
    return {"Compiling": cold, "Once compiled": warm, "Times 0.2's speed": before / warm}


def measure() -> dict[str, Table]:
    return {"Seconds": {name: measured(arguments) for name, arguments in TASKS.items()}}
