"""Training from the command line, for the two scripts and for `potions train`."""

import shlex
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import potion_training
from potion_agents.reports.console import Bar, progress_bar, say
from potion_envs.flags import GameFlags, given
from potion_envs.util.options import option
from potion_training.settings import Settings

__all__ = ["FolderFlags", "print_results", "train_from_flags"]


@dataclass(frozen=True)
class FolderFlags:
    """Run folder"""

    out: Path | None = option("A new folder for the run; by default, the next one in runs/.")
    resume: Path | None = option("Go on with the run in this folder.")


def train_from_flags(
    game: str | None, table: GameFlags, folder: FolderFlags, settings: Settings
) -> Path:
    """Start or resume a run behind a progress bar, and return its folder."""
    options = given(table) | given(settings)
    if folder.resume is None and game is None:
        raise ValueError("name the game to train, or a run to --resume")
    if folder.resume is not None and (options or folder.out):
        raise ValueError(f"a resumed run keeps its own settings: drop {next(iter(options), 'out')}")
    try:
        with progress_bar("Starting", counting=False) as bar:
            show = partial(_show, bar)
            if folder.resume is not None:
                return potion_training.resume(folder.resume, game=game, on_progress=show)
            return potion_training.train(str(game), out=folder.out, on_progress=show, **options)
    except KeyboardInterrupt as stop:
        if stop.args:
            say(f"Saved. To go on: potions train --resume {shlex.quote(str(stop.args[0]))}")
        raise


def print_results(folder: Path) -> None:
    """The table of a run's policy against the scripted baselines."""
    from potion_agents.arena.comparison import print_baseline_table
    from potion_training.run_folder import read_plan

    game = read_plan(folder).game
    say(f"The policy, its metrics and its learning curve are in {folder}")
    print_baseline_table(folder, game.env_id, **game.options)


def _show(bar: Bar, progress: float, row: dict[str, Any]) -> None:
    pace = f"{row['steps']:,} decisions, {row['samples_per_second']:,} a second"
    bar(progress, 1, pace)
    if "eval_score" in row:
        results = f"score {row['eval_score']:.1f}, wins {row['eval_win_rate']:.0%}"
        say(f"{progress:4.0%}  {pace}; {results}")
