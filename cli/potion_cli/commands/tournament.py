"""`potions tournament`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from potion_agents.reports.console import INTERRUPTED, compile_notice, friendly, progress_bar, say
from potion_cli.commands.arguments import AGENT_KINDS, AsJson, GameName, Jobs, MoveTimeout, Seed
from potion_envs.flags import GameFlags, given, with_flags

if TYPE_CHECKING:
    from potion_agents.arena.results import Results


@with_flags
def tournament_command(
    game: GameName,
    agents: Annotated[list[str], typer.Argument(metavar="AGENT...", help=f"{AGENT_KINDS}.")],
    games: Annotated[int, typer.Option(help="In all, rounded up to whole deals.")] = 1000,
    seed: Seed = 0,
    jobs: Jobs = 1,
    ray: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Play on a running Ray cluster: HOST:PORT or auto."),
    ] = None,
    cross_play: Annotated[
        bool, typer.Option("--cross-play", help="In co-op, also seat each agent beside each other.")
    ] = False,
    move_timeout: MoveTimeout = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for JSON, CSV and plots.")
    ] = None,
    records: Annotated[
        bool, typer.Option("--records", help="Also save each game under --out, to replay.")
    ] = False,
    decisions: Annotated[
        bool, typer.Option("--decisions", help="Also save each decision under --out, as Parquet.")
    ] = False,
    as_json: AsJson = False,
    *,
    flags: GameFlags,
) -> None:
    """Rank any number of agents, with the seats rotated over shared deals."""
    with friendly(), compile_notice():
        from potion_agents import tournament
        from potion_agents.arena.stopping import left_by

        if out is None and (records or decisions):
            wanted = "--records" if records else "--decisions"
            raise ValueError(f"{wanted} needs --out, the folder to save them in")
        try:
            with progress_bar("games") as bar:
                results = tournament(
                    game,
                    agents,
                    games=games,
                    seed=seed,
                    jobs=jobs,
                    ray=ray,
                    cross_play=cross_play,
                    out=out,
                    records=records,
                    decisions=decisions,
                    move_timeout=move_timeout,
                    isolate=True,
                    on_progress=bar,
                    **given(flags),
                )
        except BaseException as stop:
            if finished := left_by(stop):
                _report(finished, as_json, out, getattr(stop, "__notes__", []))
            raise
        _report(results, as_json, out, [])
    if results.interrupted:
        raise typer.Exit(INTERRUPTED)


def _report(results: "Results", as_json: bool, out: Path | None, notes: list[str]) -> None:
    """`notes` say what was kept, if the saving was cut short."""
    from potion_agents.arena.storage.saving import can_plot

    try:
        if as_json:
            print(results.to_json(), flush=True)
        else:
            results.print()
    finally:
        if results.interrupted:
            say(f"Stopped early: these are the results of the first {results.deals:,} deals.")
        if notes:
            say("\n".join(notes))
        elif out is not None:
            say(f"Saved in {out}" + ("" if can_plot() else ". Plots need the 'study' extra."))
