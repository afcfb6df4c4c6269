"""Whatever picks moves, and how it is measured."""

from potion_agents.arena.tournament import tournament
from potion_agents.bots import AgentError
from potion_agents.evaluation import evaluate
from potion_agents.loading import load_agent

__all__ = ["AgentError", "evaluate", "load_agent", "tournament"]
