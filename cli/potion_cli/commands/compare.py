"""`potions compare`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from potion_agents.reports.console import progress_bar, say
from potion_cli.commands.arguments import AsJson, PlotFolder, Seed
from potion_cli.commands.reporting import show
from potion_envs.util.checks import InputError
from potion_envs.util.extras import require
from potion_envs.util.files import prepare_folder

_GAMES = 1000


def compare_command(
    runs: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Runs, scorecards, or their folders.")
    ],
    against: Annotated[
        str | None,
        typer.Option(
            metavar="AGENT",
            help="Who takes the other seats. By default greedy, or in co-op the policy itself.",
        ),
    ] = None,
    games: Annotated[int, typer.Option(help="For each run.")] = _GAMES,
    seed: Seed = 0,
    out: PlotFolder = None,
    as_json: AsJson = False,
) -> None:
    """Compare runs' final policies across seeds, or compare scorecards with the first one."""
    from potion_agents.arena.storage.saving import SCORECARD_FILE, SETTINGS_FILE, folders_with
    from potion_agents.studies.benchmark.comparison import CardComparison
    from potion_agents.studies.benchmark.scorecard import read_scorecard

    if out is not None:
        require("study", "matplotlib")
        prepare_folder(out)
    comparison: Any
    if all(folders_with(SETTINGS_FILE, path) for path in runs):
        from potion_training import compare

        with progress_bar("runs") as bar:
            comparison = compare(runs, against, games=games, seed=seed, on_progress=bar)
    else:
        files: dict[str, Path] = {}
        for path in runs:
            found = {str(at): at / SCORECARD_FILE for at in folders_with(SCORECARD_FILE, path)}
            if not (found or path.is_file() or folders_with(SETTINGS_FILE, path)):
                raise InputError(f"there is no run or scorecard in {path}")
            files |= found or {str(path): path}
        if any(file.is_dir() for file in files.values()):
            raise InputError("give runs or scorecards, not both: `potions benchmark` scores a run")
        if (against, games, seed) != (None, _GAMES, 0):
            raise InputError("--against, --games and --seed are for runs, not for scorecards")
        comparison = CardComparison({name: read_scorecard(f) for name, f in files.items()})
    if out is not None:
        comparison.save(out)
    show(comparison, as_json)
    if not as_json:
        say(f"Saved in {out}" if out else "For a plot, add --out DIR.")
