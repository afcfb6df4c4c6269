"""Seconds from a new process to the first result."""

import os
import subprocess
import sys
import tempfile
import time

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


def seconds(arguments: list[str], cache: str) -> float:
    variables, began = os.environ | {"NUMBA_CACHE_DIR": cache}, time.perf_counter()
    subprocess.run([sys.executable, *arguments], env=variables, stdout=subprocess.PIPE, check=True)
    return time.perf_counter() - began


def measured(arguments: list[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as cache:
        return {column: seconds(arguments, cache) for column in ("Compiling", "Once compiled")}


def measure() -> dict[str, Table]:
    return {"Seconds": {name: measured(arguments) for name, arguments in TASKS.items()}}
