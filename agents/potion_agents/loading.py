"""From what a user calls an agent to the agent."""

import os
from pathlib import Path

from potion_agents.agent import Agent
from potion_agents.policy import load_policy
from potion_agents.scripted import BASELINES, Scripted
from potion_agents.trained import Champion, Trained

AgentSpec = str | os.PathLike[str] | Agent


def load_agent(
    agent: AgentSpec, game: str, *, seed: int | None = 0, temperature: float = 0
) -> Agent:
    """A built-in agent by name, a policy file or a run folder."""
    if isinstance(agent, Agent):
        return agent
    if agent == "champion":
        return Champion("champion", game, seed, temperature)
    if isinstance(agent, str) and agent in BASELINES:
        return Scripted(agent, game, seed)
    if Path(agent).exists():
        return Trained(str(agent), load_policy(agent, game), seed, temperature)
    raise ValueError(f"there is no agent {agent!r}")
