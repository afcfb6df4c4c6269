"""Users' own agents: their code, and their SB3 models."""

from potion_envs.util.lazy import lazy_names

# Where the first release's pickles look for them.
__getattr__ = lazy_names(
    __name__, dict.fromkeys(("AgentError", "Bot", "_Strategy", "_rebuild"), f"{__name__}.bot")
)
