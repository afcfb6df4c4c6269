"""Poison's scripted agents, by name."""

from potion_agents.kit.loops import Script, build_chooser
from potion_agents.poison.greedy import greedy, timid
from potion_agents.poison.heuristic import heuristic
from potion_envs.engine.loops import random_move

SCRIPTS: dict[str, Script] = {
    "random": random_move,
    "greedy": greedy,
    "timid": timid,
    "heuristic": heuristic,
}
CHOOSERS = {name: build_chooser(script) for name, script in SCRIPTS.items()}
