"""Compile everything once, so that the tests' workers don't each do it: python -m tests.warm_up"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

# Each entry is a process. The slowest come first.
_WORK = [("parks", "heuristic"), ("parks", "search:8"), ("poison", "search:8 heuristic")]


def _compile(game, agents):
    from potion_agents import evaluate, load_agent
    from potion_agents.web.exports import engine_of
    from potion_envs.aec import Env
    from potion_envs.batch import Batch
    from potion_envs.catalogue import make_game

    env = Env(make_game(game))
    if "heuristic" in agents:
        env.reset(seed=0, options={"dealer" if game == "poison" else "first": 0})
        load_agent("greedy", game).choose(env.view(env.agent_selection))
        env.step(env.last()[0]["action_mask"].argmax())
        batch = Batch(env.game, 1, seed=0)
        batch.step(batch.reset().action_mask.argmax(axis=1))
    for agent in agents:
        evaluate(agent, game, agent if agent != "heuristic" else "random", games=2)
    if "heuristic" in agents:
        evaluate("hard", game, "champion", games=2)
        # In this process, which has already typed most of what the web export compiles.
        engine_of(type(env.game), lambda *progress: None)


def _in_own_process(work):
    game, agents = work
    subprocess.run([sys.executable, "-m", "tests.warm_up", game, *agents.split()], check=True)


if __name__ == "__main__":
    if len(sys.argv) > 1:
        _compile(sys.argv[1], sys.argv[2:])
    else:
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(_in_own_process, _WORK))
