"""Any number of agents at any table, on shared deals."""

import os
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any

from potion_agents.agent import Agent
from potion_agents.arena.contest import MAX_GAMES, Contest, Played, enter
from potion_agents.arena.isolated import IsolatedBot
from potion_agents.arena.results import Results
from potion_agents.arena.running.executor import Executor, OnProgress
from potion_agents.arena.schedule import MAX_ENTRANTS, tournament_schedule
from potion_agents.arena.standings import tabulate
from potion_agents.arena.stopping import leaving, sigterm_interrupts, uninterrupted
from potion_agents.arena.storage import saving
from potion_agents.bots.bot import Bot
from potion_agents.loading import AgentSpec
from potion_envs.catalogue import make_game
from potion_envs.util.checks import MAX_SEED, flag, whole
from potion_envs.util.extras import require
from potion_envs.util.files import StrPath

MAX_RECORDS = 100_000


def tournament(
    game: str,
    agents: Sequence[AgentSpec] | Mapping[str, AgentSpec],
    *,
    games: int = 1000,
    seed: int = 0,
    jobs: int = 1,
    ray: str | None = None,
    cross_play: bool = False,
    out: StrPath | None = None,
    records: bool = False,
    decisions: bool = False,
    move_timeout: float | None = None,
    isolate: bool = False,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Results:
    """Rank agents, given in a list or by name in a dict. Further keywords are the game's options.

    `games` rounds up to whole deals, each of which is played once for each agent, or with
    `cross_play` once for each pair. `jobs` is a number of local processes and `ray` a cluster's
    address; neither changes the results. `records` keeps the moves. `out` is a folder to claim now
    and to save in, however the run ends; `decisions` adds Parquet files to it. `isolate` keeps
    users' bots out of this process, and `move_timeout` also limits their seconds for a move.

    After Ctrl-C or SIGTERM, the results hold the finished deals and say `interrupted`. An error
    during play carries the same as its `results`.
    """
    rules = make_game(game, **options)
    seed = whole(seed, "seed", 0, MAX_SEED)
    games = whole(games, "games", 1, MAX_GAMES)
    if keeps_moves := flag(records, "records") | flag(decisions, "decisions"):
        whole(games, f"with {'records' if records else 'decisions'}, games", 1, MAX_RECORDS)
    if decisions:
        require("study", "pyarrow")
        if out is None:
            raise ValueError("decisions needs out, the folder to save them in")
    listed = _listed(agents)
    if flag(cross_play, "cross_play") and len(listed) < 2:
        raise ValueError("cross-play needs two agents or more")
    schedule = tournament_schedule(rules, len(listed), seed, cross_play)
    executor = Executor(jobs, ray, move_timeout, isolate)
    parts: list[Played] = []
    failure: BaseException | None = None
    with sigterm_interrupts(), nullcontext() if out is None else saving.claimed(out) as folder:
        try:
            with leaving(lambda: None), executor:
                entrants = enter(listed, rules, seed, executor.load)
                names = _name(entrants, agents)
                contest = Contest(
                    rules, entrants, schedule, seed, keeps_moves, executor.move_timeout
                )
                executor.play_into(parts, contest, games, on_progress)
        except BaseException as stop:
            if not parts:
                raise
            failure = stop
        results = None
        with leaving(lambda: results):
            with saving.stock_taken(folder) if folder else nullcontext():
                with uninterrupted():  # only what comes after the tables and the games can be cut
                    results = _results(contest, names, Played.joined(parts), failure is not None)
                    if folder:
                        results._save_games(folder)
                if folder:
                    results._save_the_rest(folder, records, decisions)
            if failure is not None and not isinstance(failure, KeyboardInterrupt):
                raise failure
    return results


def _results(contest: Contest, names: list[str], played: Played, interrupted: bool) -> Results:
    game, seed, (deals, per_deal, _) = contest.game, contest.seed, played.chairs.shape
    tables = tabulate(game, names, played, seed)
    summary = saving.Summary(game, names, seed, deals, deals * per_deal, interrupted, tables)
    return Results(summary, played)


def _name(entrants: Sequence[Agent], agents: Any) -> list[str]:
    given = agents if isinstance(agents, Mapping) else (agent.name for agent in entrants)
    names = _distinct(map(str, given))
    for agent, name in zip(entrants, names, strict=True):
        if isinstance(agent, Bot | IsolatedBot):
            agent.name = name  # for its errors
    return names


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
