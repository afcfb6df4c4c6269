"""Microseconds for a view, a copy and a champion's move: python -m benchmarks.latency

Each is the mean over the positions of whole games, in its best spell.
"""

import copy
import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.releases import ROOT, last_release, python_path
from benchmarks.timing import rates, use_cores
from potion_agents import load_agent
from potion_envs import parks_v0, poison_v0

GAMES = {"poison": poison_v0, "parks": parks_v0}
MASTERS_MOVES = 20
RUNS = 3


def microseconds(name: str) -> dict[str, float]:
    """It runs under release 0.2 too."""
    game, agent = GAMES[name], load_agent("champion", name)
    env, envs, views = game.env(), [], []
    for seed in range(2):
        env.reset(seed=seed)
        while not (view := json.loads(json.dumps(env.view(env.agent_selection))))["over"]:
            envs.append(copy.deepcopy(env))
            views.append(view)
            env.step(env.moves.index(agent.choose(view)))

    batch, master = game.batch(512, seed=0), load_agent("master", name)
    batch.reset()
    for turn in range(200):  # so that the games stand at different points
        batch.advance(agent.act(batch), np.arange(batch.size) % 200 >= turn)

    def master_chooses(view: dict[str, Any]) -> str:
        master.reseed(0)
        return master.choose(view)

    def over(items: list[Any], work: Callable[[Any], Any]) -> Callable[[], int]:
        return lambda: sum(work(item) is not None for item in items)

    workloads = {
        "a view": over(envs, lambda each: each.view(each.agent_selection)),
        "a champion's move from a view": over(views, agent.choose),
        "from_view": over(views, lambda view: game.from_view(view, 0)),
        "deepcopy": over(envs, copy.deepcopy),
        "clone": over(envs, lambda each: each.clone()),
        "clone for a seat": over(envs, lambda each: each.clone(0, 0)),
        "a champion's move in a batch of 512": lambda: len(agent.act(batch)),
        "master's move from a view": over(views[:: len(views) // MASTERS_MOVES], master_chooses),
    }
    return {task: 1e6 / rate for task, rate in rates(workloads, 0.06).items()}


def compare() -> None:
    from potion_agents.reports.console import print_table

    for name in GAMES:
        # The releases take turns, as a machine's pace drifts.
        runs = [[_run(name, tree) for tree in (last_release(), ROOT)] for _ in range(RUNS)]
        rows = []
        for task in runs[0][0]:
            before, now = (min(run[place][task] for run in runs) for place in range(2))
            rows.append([task, f"{before:,.1f}", f"{now:,.1f}", f"{before / now:.2f}"])
        print_table(f"{name}: microseconds", ["", "0.2", "now", "times as fast"], rows)


def _run(name: str, tree: Path) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.latency", name]
    variables = os.environ | {"PYTHONPATH": python_path(tree)}
    return json.loads(subprocess.check_output(command, env=variables))


if __name__ == "__main__":
    use_cores(1)
    print(json.dumps(microseconds(sys.argv[1]))) if sys.argv[1:] else compare()
