"""The files of a run."""

import csv
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from potion_envs.catalogue import game_from_json
from potion_envs.util.checks import keyed
from potion_envs.util.files import StrPath, is_in_use, read_limited, write_atomically
from potion_training.plan import Plan, make_plan

SETTINGS_FILE = "settings.json"
CHECKPOINT_FILE = "checkpoint.safetensors"
METRICS_FILE = "metrics.csv"
CURVE_FILE = "curve.png"
FORMAT_VERSION = 1
MAX_SETTINGS_BYTES = 2**20
METRICS = (
    "steps",
    "seconds",
    "samples_per_second",
    "learning_rate",
    "entropy",
    "value_loss",
    "approx_kl",
    "clip_fraction",
    "explained_variance",
    "imitation_loss",
    "eval_score",
    "eval_margin",
    "eval_win_rate",
)


def create_folder(plan: Plan, out: StrPath | None) -> Path:
    """A new or empty folder with the run's settings in it."""
    folder = _next_free(plan.game.name) if out is None else Path(out)
    if is_in_use(folder):
        raise ValueError(f"{folder} is in use: choose another folder, or resume the run in it")
    folder.mkdir(parents=True, exist_ok=True)
    stored = {
        "version": FORMAT_VERSION,
        "env_id": plan.game.env_id,
        "options": plan.game.options,
        "settings": vars(plan.settings),
    }
    write_atomically(folder / SETTINGS_FILE, json.dumps(stored, indent=2) + "\n")
    return folder


def _next_free(game: str) -> Path:
    Path("runs").mkdir(exist_ok=True)
    for number in count(1):
        folder = Path("runs", f"{game}-{number}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        break
    return folder


def read_plan(folder: Path) -> Plan:
    file = folder / SETTINGS_FILE
    data = read_limited(file, MAX_SETTINGS_BYTES, "the run's settings file")
    try:
        stored = keyed(json.loads(data), "it", ("version", "env_id", "options", "settings"))
        if stored["version"] != FORMAT_VERSION:
            raise ValueError(
                f"this release reads version {FORMAT_VERSION}, not {stored['version']}"
            )
        game = game_from_json(stored["env_id"], stored["options"])
        return make_plan(game.name, {**game.options, **keyed(stored["settings"], "settings", ())})
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{file} cannot be used: {error}") from None


@contextmanager
def sole_use(folder: Path) -> Iterator[None]:
    """Keep a second trainer out of the folder, and clear up after one that was killed."""
    lock = FileLock(folder / ".lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise ValueError(f"another process is training in {folder}") from None
    try:
        for draft in folder.glob(".*.tmp"):
            draft.unlink()
        yield
    finally:
        lock.release()


def write_metrics(folder: Path, rows: list[dict[str, Any]]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, METRICS, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_atomically(folder / METRICS_FILE, text.getvalue())
