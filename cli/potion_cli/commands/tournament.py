"""`potions tournament`"""

from pathlib import Path
from typing import Annotated

import typer

from potion_agents.reports.console import INTERRUPTED, compile_notice, friendly, progress_bar, say
from potion_cli.commands.arguments import AGENT_KINDS, AsJson, GameName, Jobs, Seed
from potion_envs.flags import GameFlags, given, with_flags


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
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A new folder for JSON, CSV and plots.")
    ] = None,
    records: Annotated[
        bool, typer.Option("--records", help="Also save each game under --out, to replay.")
    ] = False,
    as_json: AsJson = False,
    *,
    flags: GameFlags,
) -> None:
    """Rank any number of agents, with the seats rotated over shared deals."""
    with friendly(), compile_notice():
        from potion_agents import tournament
        from potion_agents.arena.saving import can_plot
        from potion_envs.catalogue import make_game
        from potion_envs.util.files import prepare_folder

        make_game(game, **given(flags))  # refuses bad options before a folder is made
        if records and out is None:
            raise ValueError("--records needs --out, the folder to save them in")
        if out is not None:
            prepare_folder(out)
        with progress_bar("games") as bar:
            results = tournament(
                game,
                agents,
                games=games,
                seed=seed,
                jobs=jobs,
                ray=ray,
                records=records,
                on_progress=bar,
                **given(flags),
            )
        # Neither a closed pipe nor a full disk may lose the other copy of the results.
        try:
            if as_json:
                print(results.to_json(), flush=True)
            else:
                results.print()
        finally:
            if out is not None:
                results.save(out)
                say(f"Saved in {out}" + ("" if can_plot() else ". Plots need the 'study' extra."))
    if results.interrupted:
        say(f"Interrupted: these are the results of the first {results.deals:,} deals.")
        raise typer.Exit(INTERRUPTED)
