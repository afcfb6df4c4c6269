"""Training from the command line, for the two scripts and for `potions train`."""

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import potion_training
from potion_agents.reports.console import Bar, progress_bar, say
from potion_envs.flags import GameFlags, given
from potion_envs.util.checks import InputError
from potion_envs.util.options import option
from potion_training.settings import AGENTS, CUSTOM, Settings

__all__ = ["FolderFlags", "print_results", "train_from_flags"]

_OPEN_TO_RESUME = ("resume", "minutes", "steps", "workers", *CUSTOM, *AGENTS)


@dataclass(frozen=True)
class FolderFlags:
    """Run folder"""

    out: Path | None = option("A new folder for the run; by default, the next one in runs/.")
    resume: Path | None = option(
        "Go on with this run, to any new --steps or --minutes. Name its network, shaping, loss "
        "and bots again, if they are your own code."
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
    potion_training.resume  # noqa: B018 (it says what to install, if anything is missing)
    from potion_training.run.folder import read_plan, runs_in
    from potion_training.run.launch import go_on, start
    from potion_training.run.resuming import resume_command

    try:
        with progress_bar("Starting", counting=False) as bar:
            show = partial(_show, bar, set())
            if folder.resume is not None:
                return go_on(folder.resume, game, options, defaults, show)
            seeds = 1 if folder.seeds is None else folder.seeds
            return start(str(game), options, defaults, folder.out, seeds, show)
    except KeyboardInterrupt as stop:
        if stop.args:
            stored = read_plan(runs_in(stop.args[0])[-1]).settings
            say(f"Saved. To go on: {resume_command(stop.args[0], stored, {}, sys.argv[0])}")
        raise


def print_results(
    folder: Path, against: str | None = None, games: int = 1000, bots: Sequence[str] | None = None
) -> None:
    """A run's table against one agent, or else the scripted baselines and its own opponents.

    An opponent that is code plays only if it is among `bots`. Several seeds get their means.
    """
    from potion_agents.arena.comparison import compare as measure
    from potion_training.comparison import compare
    from potion_training.run.custom_code import is_code
    from potion_training.run.folder import read_plan, runs_in
    from potion_training.run.standing import print_standing

    if os.environ.get("RANK", "0") != "0":  # under torchrun, only the leader has the folder
        return
    runs = runs_in(folder)
    plan = read_plan(runs[0])
    game = plan.game
    opponents: list[Any] = []
    for name in dict.fromkeys(plan.settings.against if against is None else ()):
        if name in (bots or ()) or not is_code("against", name):
            opponents.append(name)
        else:
            say(f"{name} is code that was not named here, so the table leaves it out.")
    if runs != [folder]:
        say(f"The runs are in {folder}")
        for other in opponents or [against]:
            with progress_bar("runs") as bar:
                comparison = compare([folder], other, games=games, on_progress=bar)
            comparison.print()
        return
    say(f"The policy, its metrics and its learning curve are in {folder}")
    table = measure(folder, game.env_id, against, games=games, **game.options)
    for name in opponents:
        if name not in table.rows:
            table.rows.update(measure(folder, game.env_id, name, games=games, **game.options).rows)
    table.print()
    print_standing(folder, plan, games)


def _show(bar: Bar, teachers: set[str], progress: float, row: dict[str, Any]) -> None:
    if "teacher" in row and row["teacher"] not in teachers:
        teachers.add(row["teacher"])
        say(f"It has a teacher: {row['teacher']}")
    pace = f"{row['steps']:,} decisions, {row['samples_per_second']:,} a second"
    bar(progress, 1, pace)
    if "eval_score" in row:
        against = f" against {row['judge']}" if "judge" in row else ""
        tally = "healed" if "eval_healed" in row else "score"
        results = f"{tally} {row[f'eval_{tally}']:.1f}, wins {row['eval_win_rate']:.0%}"
        say(f"{progress:4.0%}  {pace}; {results}{against}")
