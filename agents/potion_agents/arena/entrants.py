"""A tournament's entrants: their names, who plays, and who was set aside."""

from collections.abc import Iterable, Sequence

from potion_agents.agent import Agent
from potion_agents.arena.contest import cause_of, enter, identities, raise_all, try_to_enter
from potion_agents.arena.running.executor import Executor
from potion_agents.bots.bot import Bot
from potion_agents.loading import AgentSpec, label_of, load_agent
from potion_agents.mixtures import Mixture
from potion_envs.game import Game
from potion_envs.util.checks import one_of


class Entrants:
    def __init__(
        self,
        agents: Sequence[AgentSpec],
        names: Sequence[str] | None,
        anchor: str | None,
        game: Game,
        seed: int,
        executor: Executor,
    ) -> None:
        self.anchor, self._game, self._seed = anchor, game, seed
        loaded, failures = try_to_enter(agents, game, seed, executor.load)
        own = (loaded[at].name if at in loaded else label_of(a) for at, a in enumerate(agents))
        names = distinct(names or own)
        failed = {names[place]: error for place, error in failures.items()}
        if not (executor.limits.plays_on and loaded) or anchor in failed:
            raise_all(list(failed.items()))
        if anchor is not None:
            one_of(anchor, "anchor", names)
        self._playing = {names[place]: agent for place, agent in loaded.items()}
        self.set_aside = {name: cause_of(name, error) for name, error in failed.items()}
        self.identities = identities(self._playing)
        for name, agent in self._playing.items():
            if isinstance(agent, Bot | Mixture):
                agent.name = name  # for its errors

    @property
    def names(self) -> list[str]:
        return list(self._playing)

    def playing(self) -> list[Agent]:
        return enter(list(self._playing.values()), self._game, self._seed, load_agent)

    def remove(self, name: str, cause: str) -> None:
        self._playing.pop(name, None)
        self.set_aside[name] = cause


def distinct(names: Iterable[str]) -> list[str]:
    """greedy, greedy#2, greedy#3"""
    labels: list[str] = []
    for name in names:
        label, copies = name, 1
        while label in labels:
            copies += 1
            label = f"{name}#{copies}"
        labels.append(label)
    return labels
