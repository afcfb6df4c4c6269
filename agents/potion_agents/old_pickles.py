"""What only earlier releases' pickles need. A Gymnasium env's pickle holds its agents."""

from collections.abc import Callable
from typing import Any

import numpy as np

from potion_envs.util.lazy import keep_old_names

# Each module that classes have left: where they are now, and their names.
_MOVED = {
    "bot_code": ("bots.code", "BotCode"),
    "bots": ("bots.bot", "AgentError", "Bot", "_Strategy", "_rebuild"),
    "network": ("neural.network", "Network"),
    "neural.objective": ("kit.objective", "Objective"),
    "policy": ("neural.policy", "Policy"),
    "sb3_bot": ("bots.sb3", "SB3Bot"),
    "scripted": ("scripted.baselines", "Scripted"),
    "search": ("scripted.search", "Search"),
    "trained": ("neural.trained", "Champion", "Trained"),
}


def keep_old_modules() -> None:
    for old, (new, *names) in _MOVED.items():
        keep_old_names(f"potion_agents.{old}", f"potion_agents.{new}", *names)


class OldStrategy:
    takes_memory = takes_plays = False
    neighbours: Any = None


class OldVectorEnv:
    def __setstate__(self, attributes: dict[str, Any]) -> None:
        unlimited = {"_max_steps": None, "_steps": np.zeros(attributes["num_envs"], np.int64)}
        vars(self).update(unlimited | attributes)


def add_series(episodes: Any, series: Callable[..., Any]) -> None:
    """Release 0.1 kept each game's seed and number only in its state."""
    if not hasattr(episodes, "_series"):
        own = episodes._series = series(episodes.batch.size, episodes._seating.agents)
        episodes._seating.agents = list(own.agents)
        if episodes._begun:
            own.keys[:], own.numbers[:] = episodes.states["seed"], episodes.states["number"]
