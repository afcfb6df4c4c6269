"""The scripted agents of Parks & Potions, by name."""

from potion_agents.kit.loops import Script, build_chooser
from potion_agents.parks.greedy import greedy
from potion_agents.parks.planner.heuristic import heuristic
from potion_envs.engine.loops import random_move

SCRIPTS: dict[str, Script] = {"random": random_move, "greedy": greedy, "heuristic": heuristic}
CHOOSERS = {name: build_chooser(script) for name, script in SCRIPTS.items()}
