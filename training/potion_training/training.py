"""Starting and resuming runs."""

from pathlib import Path
from typing import Any

from potion_envs.util.files import StrPath
from potion_training.checkpoint import load_checkpoint
from potion_training.plan import make_plan
from potion_training.run import OnProgress, Run, first_checkpoint
from potion_training.run_folder import CHECKPOINT_FILE, create_folder, read_plan, sole_use


def train(
    game: str, *, out: StrPath | None = None, on_progress: OnProgress | None = None, **options: Any
) -> Path:
    """Train a policy and return its run folder. Keywords are game options and `Settings`."""
    plan = make_plan(game, options)
    state = first_checkpoint(plan)
    folder = create_folder(plan, out)
    with sole_use(folder):
        Run(plan, folder, state).complete(on_progress)
    return folder


def resume(
    folder: StrPath, *, game: str | None = None, on_progress: OnProgress | None = None
) -> Path:
    """Go on with a run that was stopped or killed, on new deals."""
    folder = Path(folder)
    plan = read_plan(folder)
    if game not in (None, plan.game.name):
        raise ValueError(f"the run in {folder} trains {plan.game.name}, not {game}")
    with sole_use(folder):
        file = folder / CHECKPOINT_FILE
        state = load_checkpoint(file) if file.exists() else first_checkpoint(plan)
        Run(plan, folder, state).complete(on_progress)
    return folder
