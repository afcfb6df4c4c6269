"""Microseconds for a step, a view, a copy and an agent's move, beside release 0.2.

Each is the mean over the positions of whole games, in its best spell. Both releases have a process,
and take turns at every spell.
"""

import copy
import json
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

import numpy as np

from benchmarks.peers import pettingzoo_loop
from benchmarks.releases import ROOT, ask, last_release, started
from benchmarks.speed import BATCH, GAMES, random_play
from benchmarks.tables import Table
from benchmarks.timing import ROUNDS, rate, use_cores
from potion_agents import load_agent

MASTERS_MOVES = 20
SPELL = 0.06  # in seconds


def workloads_of(title: str) -> dict[str, Callable[[], int]]:
    """It runs under release 0.2 too."""
    game = GAMES[title]
    env, envs, views = game.env(), [], []
    agent, master = (load_agent(name, env.game.name) for name in ("champion", "master"))
    for seed in range(2):
        env.reset(seed=seed)
        while not (view := json.loads(json.dumps(env.view(env.agent_selection))))["over"]:
            envs.append(copy.deepcopy(env))
            views.append(view)
            env.step(env.moves.index(agent.choose(view)))

    batch = game.batch(512, seed=0)
    batch.reset()
    for turn in range(200):  # so that the games stand at different points
        batch.advance(agent.act(batch), np.arange(batch.size) % 200 >= turn)

    def master_chooses(view: dict[str, Any]) -> str:
        master.reseed(0)
        return master.choose(view)

    def over(items: list[Any], work: Callable[[Any], Any]) -> Callable[[], int]:
        return lambda: sum(work(item) is not None for item in items)

    return {
        f"A decision in a batch of {BATCH:,}": random_play(game.batch(BATCH, seed=0)),
        "A decision in the PettingZoo loop": pettingzoo_loop(game.env())[1],
        "A view, as a Python bot gets it": over(envs, lambda each: each.view(each.agent_selection)),
        "`from_view`": over(views, lambda view: game.from_view(view, 0)),
        "`copy.deepcopy(env)`": over(envs, copy.deepcopy),
        "`clone()`": over(envs, lambda each: each.clone()),
        "`clone(seat, seed)`": over(envs, lambda each: each.clone(0, 0)),
        "A champion's move from a view": over(views, agent.choose),
        "A champion's move in a batch of 512": lambda: len(agent.act(batch)),
        "`master`'s move from a view": over(views[:: len(views) // MASTERS_MOVES], master_chooses),
    }


def beside_last_release(title: str) -> Table:
    with ExitStack() as stack:
        releases = [
            stack.enter_context(started(tree, "-m", "benchmarks.latency", title))
            for tree in (last_release(), ROOT)
        ]
        tasks, _ = (json.loads(each.stdout.readline()) for each in releases)
        spells = [[[ask(each, task) for each in releases] for task in tasks] for _ in range(ROUNDS)]
    return {
        task: {"Microseconds": 1e6 / now, "Times 0.2's speed": now / before}
        for task, (before, now) in zip(tasks, np.max(spells, axis=0).tolist(), strict=True)
    }


def measure() -> dict[str, Table]:
    use_cores(1)
    return {title: beside_last_release(title) for title in GAMES}


if __name__ == "__main__":
    workloads = workloads_of(sys.argv[1])
    for play in workloads.values():
        play()  # compiles
    print(json.dumps(list(workloads)), flush=True)
    for line in sys.stdin:
        print(rate(workloads[line.strip()], SPELL), flush=True)
