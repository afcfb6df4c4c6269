"""The scripted agents of Parks & Potions, by name."""

from potion_agents.kit.loops import build_chooser
from potion_agents.parks.greedy import greedy
from potion_agents.parks.planner.heuristic import heuristic
from potion_envs.engine.loops import random_move

CHOOSERS = {
    "random": build_chooser(random_move),
    "greedy": build_chooser(greedy),
    "heuristic": build_chooser(heuristic),
}
