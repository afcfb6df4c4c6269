"""Any number of agents at any table, on shared deals."""

import os
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any

from potion_agents.arena.contest import MAX_GAMES, MAX_RECORDS, Contest, Played
from potion_agents.arena.entrants import Entrants
from potion_agents.arena.referee import SetAside
from potion_agents.arena.results import Results
from potion_agents.arena.running.executor import Executor, OnProgress
from potion_agents.arena.schedule import MAX_ENTRANTS, tournament_schedule
from potion_agents.arena.standings import tabulate
from potion_agents.arena.stopping import LOAD_TIMEOUT, results_attached, uninterrupted
from potion_agents.arena.storage import saving
from potion_agents.loading import AgentSpec
from potion_envs.catalogue import make_game
from potion_envs.util.checks import MAX_SEED, InputError, flag, whole
from potion_envs.util.extras import require
from potion_envs.util.files import StrPath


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
    resume: bool = False,
    records: bool = False,
    decisions: bool = False,
    move_timeout: float | None = None,
    isolate: bool = False,
    on_error: str = "stop",
    load_timeout: float | None = LOAD_TIMEOUT,
    concurrency: int = 1,
    anchor: str | None = None,
    on_progress: OnProgress | None = None,
    **options: Any,
) -> Results:
    """Rank agents, given in a list or by name in a dict. Further keywords are the game's options.

    `games` rounds up to whole deals, each of which is played once for each agent, and with
    `cross_play` for each pair too. `jobs` is a number of local processes and `ray` a cluster's
    address; neither changes the results. `records` keeps the moves. `out` is a folder to claim now
    and to save in, however the run ends; `decisions` adds Parquet files to it, and `resume` goes
    on with the same run there. `anchor` names the agent whose rating is 0.

    A bot that is named runs in a process of its own, and has `load_timeout` seconds to load.
    `isolate` gives an object one too, as does `move_timeout`, the seconds for a move. Up to
    `concurrency` calls of an `async` bot overlap. With `on_error="random"`, a bot's faulty move is
    counted and replaced by a random one, and an agent that doesn't load or keeps stalling is set
    aside.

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
            raise InputError("decisions needs out, the folder to save them in")
    listed = _listed(agents)
    if flag(cross_play, "cross_play") and len(listed) < 2:
        raise InputError("cross-play needs two agents or more")
    tournament_schedule(rules, len(listed), seed, cross_play)  # refused now, if at all
    if anchor is not None and not rules.has_opponents:
        raise InputError(f"anchor needs opponents: {rules.variant} has no ratings")
    executor = Executor(jobs, ray, move_timeout, isolate, on_error, load_timeout, concurrency)
    run = {"game": rules.env_id, "options": rules.options, "games": games, "seed": seed}
    run |= {"cross_play": cross_play, "anchor": anchor, "records": records, "decisions": decisions}
    chunks: list[Played] = []
    results = failure = None
    try:
        with results_attached(lambda: results), saving.claimed(out, resume) as folder, executor:
            given = list(map(str, agents)) if isinstance(agents, Mapping) else None
            entrants = Entrants(listed, given, anchor, rules, seed, executor)
            executor.keep_journal(folder, **run, entrants=entrants.identities)
            for aside in executor.journal.set_aside.items():
                entrants.remove(*aside)
            while not chunks:
                schedule = tournament_schedule(rules, len(entrants.names), seed, cross_play)
                label = str(len(entrants.names))
                contest = Contest(rules, entrants.playing(), schedule, seed, keeps_moves, label)
                try:
                    executor.play_into(chunks, contest, games, on_progress)
                except BaseException as stop:
                    if (
                        isinstance(stop, SetAside)
                        and len(entrants.names) > 1 + cross_play
                        and stop.args[0] != anchor
                    ):
                        entrants.remove(*stop.args)
                        executor.journal.add_set_aside(*stop.args)
                        chunks.clear()  # the others begin again, as if it had never entered
                    elif not chunks:
                        raise
                    else:
                        failure = stop
            with saving.files_listed_on_error(folder) if folder else nullcontext():
                with uninterrupted():  # only what comes after the tables and the games can be cut
                    results = _results(contest, entrants, Played.joined(chunks), bool(failure))
                    if folder:
                        results._save_games(folder)
                if folder:
                    results._save_the_rest(folder, records, decisions)
            if failure:
                raise failure
    except KeyboardInterrupt as stop:
        if stop is not failure:
            raise
    assert results is not None
    return results


def _results(contest: Contest, entrants: Entrants, played: Played, interrupted: bool) -> Results:
    game, seed, (deals, per_deal, _) = contest.game, contest.seed, played.chairs.shape
    tables = tabulate(game, entrants.names, played, seed, entrants.anchor)
    extent = deals, deals * per_deal, interrupted
    summary = saving.Summary(
        game, entrants.names, seed, *extent, entrants.anchor, entrants.set_aside, tables
    )
    return Results(summary, played)


def _listed(agents: Any) -> list[AgentSpec]:
    if isinstance(agents, str | os.PathLike) or not isinstance(agents, Iterable):
        raise InputError(f"agents must be a list or a dict of agents, not {reprlib.repr(agents)}")
    listed = list(agents.values() if isinstance(agents, Mapping) else agents)
    whole(len(listed), "the number of agents", 1, MAX_ENTRANTS)
    return listed
