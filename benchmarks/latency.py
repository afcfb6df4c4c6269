"""Microseconds for a step, a view, a copy and an agent's move.

Each is the mean over the positions of whole games, in its best spell.
"""

import copy
import json
from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.peers import pettingzoo_loop
from benchmarks.speed import BATCH, GAMES, random_play
from benchmarks.tables import Table
from benchmarks.timing import rates, use_cores
from potion_agents import load_agent

MASTERS_MOVES = 20
SPELL = 0.06  # in seconds


def workloads_of(title: str) -> dict[str, Callable[[], int]]:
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


def measure() -> dict[str, Table]:
    use_cores(1)
    table: Table = {}
    for title in GAMES:
        for task, rate in rates(workloads_of(title), SPELL).items():
            table.setdefault(task, {})[title] = 1e6 / rate
    return {"Microseconds": table}
