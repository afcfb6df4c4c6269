"""Seconds from a new process to the first result: python -m benchmarks.start_up"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.releases import ROOT, last_release, python_path
from potion_agents.reports.console import print_table

FIRST_STEP = """
from potion_envs import {game}_v0
env = {game}_v0.env()
env.reset(seed=0)
env.step(env.last()[0]["action_mask"].argmax())
"""
TASKS = {
    "potions --help": ["-m", "potion_cli", "--help"],
    "poison's first step": ["-c", FIRST_STEP.format(game="poison")],
    "parks' first step": ["-c", FIRST_STEP.format(game="parks")],
    "potions eval parks champion": ["-m", "potion_cli", "eval", "parks", "champion"],
}


def cold_and_warm(tree: Path, arguments: list[str]) -> list[str]:
    times = []
    with tempfile.TemporaryDirectory() as cache:
        variables = os.environ | {"NUMBA_CACHE_DIR": cache, "PYTHONPATH": python_path(tree)}
        for _ in range(2):
            started = time.perf_counter()
            subprocess.run(
                [sys.executable, *arguments], check=True, capture_output=True, env=variables
            )
            times.append(f"{time.perf_counter() - started:.1f}")
    return times


if __name__ == "__main__":
    rows = [
        [name, *cold_and_warm(last_release(), arguments), *cold_and_warm(ROOT, arguments)]
        for name, arguments in TASKS.items()
    ]
    print_table("Seconds", ["", "0.2 compiling", "compiled", "now compiling", "compiled"], rows)
