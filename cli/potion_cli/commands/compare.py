"""`potions compare`"""

from pathlib import Path
from typing import Annotated

import typer

from potion_agents.reports.console import progress_bar, say
from potion_cli.commands.arguments import AsJson, Seed
from potion_cli.commands.reporting import show
from potion_envs.util.extras import require
from potion_envs.util.files import prepare_folder


def compare_command(
    runs: Annotated[
        list[Path], typer.Argument(metavar="RUN...", help="Run folders, or folders of seeds.")
    ],
    against: Annotated[
        str | None,
        typer.Option(
            metavar="AGENT",
            help="Who takes the other seats. By default greedy, or in co-op the policy itself.",
        ),
    ] = None,
    games: Annotated[int, typer.Option(help="For each run.")] = 1000,
    seed: Seed = 0,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A new folder for the JSON and the learning curves."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Group runs by their settings, and measure their final policies across seeds."""
    from potion_training.comparison import compare

    if out is not None:
        require("train", "matplotlib")
        prepare_folder(out)
    with progress_bar("runs") as bar:
        comparison = compare(runs, against, games=games, seed=seed, on_progress=bar)
    if out is not None:
        comparison.save(out)
    show(comparison, as_json)
    if not as_json:
        say(f"Saved in {out}" if out else "For the learning curves, add --out DIR.")
