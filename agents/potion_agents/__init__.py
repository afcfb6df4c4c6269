"""Whatever picks moves, and how it is measured."""

from potion_agents.evaluation import evaluate
from potion_agents.loading import load_agent

__all__ = ["evaluate", "load_agent"]
