"""Poison's scripted agents, by name."""

from potion_agents.kit.loops import build_chooser
from potion_agents.poison.greedy import greedy, timid
from potion_agents.poison.heuristic import heuristic
from potion_envs.engine.loops import random_move

CHOOSERS = {
    "random": build_chooser(random_move),
    "greedy": build_chooser(greedy),
    "timid": build_chooser(timid),
    "heuristic": build_chooser(heuristic),
}
