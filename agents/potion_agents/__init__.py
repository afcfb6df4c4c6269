"""Whatever picks moves, and how it is measured. Importing this registers the Gymnasium envs."""

from potion_agents.arena.tournament import tournament
from potion_agents.bots import AgentError
from potion_agents.evaluation import evaluate
from potion_agents.loading import load_agent
from potion_agents.one_seat import register as _register
from potion_agents.sb3_bot import SB3Bot

__all__ = ["AgentError", "SB3Bot", "evaluate", "load_agent", "tournament"]

_register()
