"""Seconds from a new process to the first result: python -m benchmarks.start_up"""

import os
import subprocess
import sys
import tempfile
import time
from statistics import median

from potion_agents.reports.console import print_table

FIRST_STEP = """
from potion_envs import {game}_v0
env = {game}_v0.env()
env.reset(seed=0)
env.step(env.last()[0]["action_mask"].argmax())
"""


def seconds(*arguments: str, **variables: str) -> float:
    started = time.perf_counter()
    command = [sys.executable, *arguments]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | variables)
    return time.perf_counter() - started


if __name__ == "__main__":
    times = {"potions --help": median(seconds("-m", "potion_cli", "--help") for _ in range(5))}
    for game in ("poison", "parks"):
        program = FIRST_STEP.format(game=game)
        with tempfile.TemporaryDirectory() as cache:
            cold, *warm = (seconds("-c", program, NUMBA_CACHE_DIR=cache) for _ in range(4))
        times[f"{game}: first step, compiling"] = cold
        times[f"{game}: first step, compiled"] = median(warm)
    print_table("Start-up", ["", "seconds"], [[name, f"{t:.2f}"] for name, t in times.items()])
