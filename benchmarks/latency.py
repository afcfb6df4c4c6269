"""Milliseconds for a champion to choose from a view: python -m benchmarks.latency"""

import json
import time
from statistics import mean

from benchmarks.timing import use_cores
from potion_agents import load_agent
from potion_agents.reports.console import describe_game, print_table
from potion_envs import parks_v0, poison_v0
from potion_envs.aec import Env


def milliseconds(env: Env) -> float:
    """The mean over whole games, but for the first, which loads the agent."""
    agent, times = load_agent("champion", env.game.name), []
    for seed in range(4):
        env.reset(seed=seed)
        while not (view := json.loads(json.dumps(env.view(env.agent_selection))))["over"]:
            started = time.perf_counter()
            move = agent.choose(view)
            if seed > 0:
                times.append(time.perf_counter() - started)
            env.step(env.moves.index(move))
    return 1000 * mean(times)


if __name__ == "__main__":
    use_cores(1)
    envs = [poison_v0.env(), *(parks_v0.env(mode=m) for m in ("solo", "base", "draft", "coop"))]
    envs.append(parks_v0.env(mode="coop", players=5))
    rows = [[describe_game(env.game), f"{milliseconds(env):.2f}"] for env in envs]
    print_table("A champion's move from a JSON view", ["", "ms"], rows)
