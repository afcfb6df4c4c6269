"""A user's bot that only workers load, so that none of its code runs in this process."""

import copy
from pathlib import Path

import cloudpickle

from potion_agents.agent import Agent
from potion_agents.bots.bot import Bot
from potion_agents.loading import BUILT_IN, AgentSpec, load_agent
from potion_envs.batch import Batch
from potion_envs.engine.structs import Array

_loaded: dict[bytes, Bot] = {}  # in a worker, by their pickles


class IsolatedBot(Agent):
    def __init__(self, bot: Bot, seed: int | None) -> None:
        super().__init__(bot.name, bot.game, seed)
        self.takes_batches = bot.takes_batches
        self._pickle = cloudpickle.dumps(bot)
        _loaded[self._pickle] = bot

    def opened(self) -> Bot:
        """The bot, with the name and the seed that it has been given since."""
        if self._pickle not in _loaded:
            _loaded[self._pickle] = cloudpickle.loads(self._pickle)
        bot = copy.copy(_loaded[self._pickle])
        bot.name = self.name
        bot.reseed(self._key % 2**64)
        return bot

    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        return self.opened().pick(batch, rows, noise)


def names_code(agent: AgentSpec) -> bool:
    """Whether loading this would run a user's file or module."""
    if not isinstance(agent, str | Path):
        return False
    head, colon, _ = str(agent).partition(":")
    return head.endswith(".py") or (bool(colon) and head not in BUILT_IN)


def load_isolated(agent: AgentSpec, game: str, seed: int | None) -> Agent:
    """A worker's task."""
    loaded = load_agent(agent, game, seed=seed)
    return IsolatedBot(loaded, seed) if isinstance(loaded, Bot) else loaded
