"""Whatever picks moves, and how it is measured. Importing this registers the Gymnasium envs."""

from typing import TYPE_CHECKING

from potion_agents.one_seat import register as _register
from potion_envs import __version__ as __version__
from potion_envs.util.lazy import export_lazily

if TYPE_CHECKING:
    from potion_agents.arena.evaluation import evaluate as evaluate
    from potion_agents.arena.results import load_results as load_results
    from potion_agents.arena.tournament import tournament as tournament
    from potion_agents.bots.bot import AgentError as AgentError
    from potion_agents.bots.sb3 import SB3Bot as SB3Bot
    from potion_agents.loading import load_agent as load_agent
    from potion_agents.studies.balance.measure import card_balance as card_balance
    from potion_agents.studies.benchmark.measure import benchmark as benchmark
    from potion_agents.studies.exploitability import exploitability as exploitability
    from potion_agents.studies.review import review as review

__all__ = export_lazily(
    __name__,
    {
        "AgentError": "potion_agents.bots.bot",
        "SB3Bot": "potion_agents.bots.sb3",
        "benchmark": "potion_agents.studies.benchmark.measure",
        "card_balance": "potion_agents.studies.balance.measure",
        "evaluate": "potion_agents.arena.evaluation",
        "exploitability": "potion_agents.studies.exploitability",
        "load_agent": "potion_agents.loading",
        "load_results": "potion_agents.arena.results",
        "review": "potion_agents.studies.review",
        "tournament": "potion_agents.arena.tournament",
    },
)

_register()
