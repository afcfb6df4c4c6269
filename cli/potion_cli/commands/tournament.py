"""`potions tournament`"""

from pathlib import Path
from typing import Annotated

import typer

from potion_agents.reports.console import INTERRUPTED, progress_bar, say
from potion_cli.commands.arguments import (
    AGENT_KINDS,
    AsJson,
    BotFlags,
    GameName,
    Jobs,
    Records,
    Resume,
    Seed,
)
from potion_cli.commands.reporting import reporting
from potion_envs.flags import GameFlags, given, with_flags
from potion_envs.util.checks import InputError


@with_flags
def tournament_command(
    game: GameName,
    agents: Annotated[list[str], typer.Argument(metavar="[NAME=]AGENT...", help=f"{AGENT_KINDS}.")],
    games: Annotated[int, typer.Option(help="In all, rounded up to whole deals.")] = 1000,
    seed: Seed = 0,
    jobs: Jobs = 1,
    ray: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Play on a running Ray cluster: HOST:PORT or auto."),
    ] = None,
    cross_play: Annotated[
        bool, typer.Option("--cross-play", help="Also seat each agent among copies of each other.")
    ] = False,
    anchor: Annotated[
        str | None, typer.Option(metavar="NAME", help="Put this agent's rating at 0.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A new folder for JSON, CSV, plots and a web page."),
    ] = None,
    resume: Resume = False,
    records: Records = False,
    decisions: Annotated[
        bool, typer.Option("--decisions", help="Also save each decision under --out, as Parquet.")
    ] = False,
    as_json: AsJson = False,
    *,
    bots: BotFlags,
    flags: GameFlags,
) -> None:
    """Rank any number of agents, with the seats rotated over shared deals."""
    from potion_agents.arena.results import Results
    from potion_agents.arena.storage.saving import can_plot
    from potion_agents.arena.tournament import tournament
    from potion_cli.index_page import save_index

    def add_page(results: Results, folder: Path) -> None:
        line_ups = [(results.agents, results._played)]
        save_index(folder, results._report(), results._game, results.seed, line_ups)
        if not can_plot():
            say("Plots need the 'study' extra.")

    if out is None and (records or decisions):
        wanted = "--records" if records else "--decisions"
        raise InputError(f"{wanted} needs --out, the folder to save them in")
    with reporting(as_json, out, add_page) as report:
        with progress_bar("games") as bar:
            results = tournament(
                game,
                _named(agents),
                games=games,
                seed=seed,
                jobs=jobs,
                ray=ray,
                cross_play=cross_play,
                out=out,
                records=records,
                decisions=decisions,
                resume=resume,
                anchor=anchor,
                on_progress=bar,
                **vars(bots) | given(flags),
            )
        report(results)
        for note in results._report().notes() if as_json else ():
            say(note)
        if results.interrupted:
            raise typer.Exit(INTERRUPTED)


def _named(texts: list[str]) -> dict[str, str]:
    """Explicit names must be unique. Other agents are named after what was typed."""
    from potion_agents.arena.entrants import distinct
    from potion_agents.loading import named

    names, agents = zip(*map(named, texts), strict=True)
    for text, name in zip(texts, names, strict=True):
        if name != text and names.count(name) > 1:
            raise InputError(f"{text} needs a name of its own, and {name} is taken")
    return dict(zip(distinct(names), agents, strict=True))
