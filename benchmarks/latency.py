"""Microseconds for a view, a copy and a champion's move: python -m benchmarks.latency

Each is the mean over the positions of whole games, in its best spell.
"""

import copy
import json
import os
import subprocess
import sys
from collections.abc import Callable
from typing import Any

from benchmarks.releases import ROOT, last_release, python_path
from benchmarks.timing import rates, use_cores
from potion_agents import load_agent
from potion_envs import parks_v0, poison_v0

GAMES = {"poison": poison_v0, "parks": parks_v0}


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

    def over(items: list[Any], work: Callable[[Any], Any]) -> Callable[[], int]:
        return lambda: sum(work(item) is not None for item in items)

    workloads = {
        "a view": over(envs, lambda each: each.view(each.agent_selection)),
        "a champion's move from a view": over(views, agent.choose),
        "from_view": over(views, lambda view: game.from_view(view, 0)),
        "from_view, of a recent view": over(views[:4], lambda view: game.from_view(view, 0)),
        "deepcopy": over(envs, copy.deepcopy),
    }
    if hasattr(env, "clone"):
        workloads["clone"] = over(envs, lambda each: each.clone())
        workloads["clone for a seat"] = over(envs, lambda each: each.clone(0, 0))
    return {task: 1e6 / rate for task, rate in rates(workloads, 0.06).items()}


def compare() -> None:
    from potion_agents.reports.console import print_table

    columns = {}
    for name in GAMES:
        for release, tree in (("0.2", last_release()), ("now", ROOT)):
            command = [sys.executable, "-m", "benchmarks.latency", name]
            variables = os.environ | {"PYTHONPATH": python_path(tree)}
            columns[f"{name}, {release}"] = json.loads(
                subprocess.check_output(command, env=variables)
            )
    rows = [
        [task, *(f"{times[task]:,.0f}" if task in times else "" for times in columns.values())]
        for task in columns["poison, now"]
    ]
    print_table("Microseconds", ["", *columns], rows)


if __name__ == "__main__":
    use_cores(1)
    print(json.dumps(microseconds(sys.argv[1]))) if sys.argv[1:] else compare()
