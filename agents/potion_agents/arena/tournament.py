"""Any number of agents at any table, on shared deals."""

import os
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from potion_agents.arena.contest import MAX_GAMES, Contest, Played, enter
from potion_agents.arena.results import Results
from potion_agents.arena.schedule import Carousel, Schedule, Teams
from potion_agents.arena.workers import OnProgress, play_into
from potion_agents.bots.bot import Bot
from potion_agents.loading import AgentSpec
from potion_envs.catalogue import make_game
from potion_envs.util.checks import MAX_SEED, flag, whole

MAX_ENTRANTS = 64
MAX_RECORDS = 100_000


def tournament(
    game: str,
    agents: Sequence[AgentSpec] | Mapping[str, AgentSpec],
    *,
    games: int = 1000,
    seed: int = 0,
    jobs: int = 1,
    ray: str | None = None,
    records: bool = False,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Results:
    """Rank agents, given in a list or by name in a dict. Further keywords are the game's options.

    `games` rounds up to whole deals, each of which is played once for each agent. `jobs` is a
    number of local processes and `ray` a cluster's address; neither changes the results. `records`
    keeps the moves. After Ctrl-C, the results hold the finished deals and say `interrupted`.
    """
    rules = make_game(game, **options)
    seed = whole(seed, "seed", 0, MAX_SEED)
    games = whole(games, "games", 1, MAX_GAMES)
    if flag(records, "records"):
        whole(games, "with records, games", 1, MAX_RECORDS)
    entrants = enter(_listed(agents), rules, seed)
    given = agents if isinstance(agents, Mapping) else (agent.name for agent in entrants)
    names = _distinct(map(str, given))
    for agent, name in zip(entrants, names, strict=True):
        if isinstance(agent, Bot):
            agent.name = name  # for its errors
    schedule: Schedule = Teams(rules.players, len(names))
    if rules.has_opponents:
        schedule = Carousel(rules.players, len(names), seed)
    contest = Contest(rules, entrants, schedule, seed, records)
    parts: list[Played] = []
    interrupted = False
    try:
        play_into(parts, contest, games, jobs, ray, on_progress)
    except KeyboardInterrupt:
        if not parts:
            raise
        interrupted = True
    return Results(contest, names, Played.joined(parts), interrupted)


def _listed(agents: Any) -> list[AgentSpec]:
    if isinstance(agents, str | os.PathLike) or not isinstance(agents, Iterable):
        raise ValueError(f"agents must be a list or a dict of agents, not {reprlib.repr(agents)}")
    listed = list(agents.values() if isinstance(agents, Mapping) else agents)
    whole(len(listed), "the number of agents", 1, MAX_ENTRANTS)
    return listed


def _distinct(names: Iterable[str]) -> list[str]:
    """greedy, greedy#2, greedy#3"""
    distinct: list[str] = []
    for name in names:
        label, copies = name, 1
        while label in distinct:
            copies += 1
            label = f"{name}#{copies}"
        distinct.append(label)
    return distinct
