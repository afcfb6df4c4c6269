"""Training from the command line, for the two scripts and for `potions train`."""

import os
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import potion_training
from potion_agents.reports.console import Bar, command_line, progress_bar, say
from potion_envs.flags import GameFlags, given
from potion_envs.util.checks import InputError
from potion_envs.util.options import option
from potion_training.settings import Settings

__all__ = ["FolderFlags", "print_results", "train_from_flags"]

_OPEN_TO_RESUME = ("resume", "minutes", "steps", "workers", "network", "shaping", "loss")


@dataclass(frozen=True)
class FolderFlags:
    """Run folder"""

    out: Path | None = option("A new folder for the run; by default, the next one in runs/.")
    resume: Path | None = option(
        "Go on with this run, to any new --steps or --minutes. It imports the Python files that it "
        "names."
    )
    seeds: int | None = option("Train this many runs, from --seed up, in folders inside --out.")


def train_from_flags(
    game: str | None, table: GameFlags, folder: FolderFlags, settings: Settings, **defaults: Any
) -> Path:
    """Start or resume a run behind a progress bar, and return its folder.

    `defaults` are keywords of `train`. A preset and the flags override them.
    """
    options = given(table) | given(settings)
    if folder.resume is None and game is None:
        raise InputError("name the game to train, or a run to --resume")
    for name in options | given(folder):
        if folder.resume is not None and name not in _OPEN_TO_RESUME:
            raise InputError(f"a resumed run keeps its own settings: drop {name}")
    resume = potion_training.resume  # says what to install, if anything is missing
    from potion_training.run.launch import start

    try:
        with progress_bar("Starting", counting=False) as bar:
            show = partial(_show, bar)
            if folder.resume is not None:
                return resume(folder.resume, game=game, on_progress=show, **options)
            seeds = 1 if folder.seeds is None else folder.seeds
            return start(str(game), options, defaults, folder.out, seeds, show)
    except KeyboardInterrupt as stop:
        if stop.args:
            going_on = command_line("potions", "train", "--resume", str(stop.args[0]))
            say(f"Saved. To go on: {going_on}")
        raise


def print_results(folder: Path, against: str | None = None, games: int = 1000) -> None:
    """A run's table against one agent or each scripted baseline; for several seeds, their means."""
    from potion_agents.arena.comparison import print_baseline_table
    from potion_training.comparison import compare
    from potion_training.run.folder import read_plan, runs_in

    if os.environ.get("RANK", "0") != "0":  # under torchrun, only the leader has the folder
        return
    if runs_in(folder) != [folder]:
        say(f"The runs are in {folder}")
        with progress_bar("runs") as bar:
            comparison = compare([folder], against, games=games, on_progress=bar)
        comparison.print()
        return
    game = read_plan(folder).game
    say(f"The policy, its metrics and its learning curve are in {folder}")
    print_baseline_table(folder, game.env_id, against=against, games=games, **game.options)


def _show(bar: Bar, progress: float, row: dict[str, Any]) -> None:
    pace = f"{row['steps']:,} decisions, {row['samples_per_second']:,} a second"
    bar(progress, 1, pace)
    if "eval_score" in row:
        against = f" against {row['judge']}" if "judge" in row else ""
        results = f"score {row['eval_score']:.1f}, wins {row['eval_win_rate']:.0%}"
        say(f"{progress:4.0%}  {pace}; {results}{against}")
