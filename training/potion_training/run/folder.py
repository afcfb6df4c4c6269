"""The files of a run."""

import csv
import io
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import Any

from potion_agents.arena.storage.saving import locked
from potion_agents.neural.policy import BEST, SUFFIXES
from potion_envs.catalogue import game_from_json
from potion_envs.util.checks import InputError, any_list, keyed, one_of, string
from potion_envs.util.files import StrPath, is_draft, read_limited, write_atomically
from potion_envs.util.formats import check_version
from potion_training.ppo.figures import METRICS
from potion_training.recipes.catalogue import recipe_for
from potion_training.recipes.defaults import DEFAULTS
from potion_training.run.custom_code import code_in
from potion_training.run.plan import SETTINGS, UNRECORDED, Plan
from potion_training.settings import RunSettings

SETTINGS_FILE = "settings.json"
CHECKPOINT_FILE = "checkpoint.safetensors"
METRICS_FILE = "metrics.csv"
CURVE_FILE = "curve.png"
FINAL = "final"  # the latest policy, beside the best
FORMAT_VERSION = 4
MAX_SETTINGS_BYTES = 2**20
_LOCK_FILE = ".lock"
_POLICY_FILES = tuple(stem + suffix for stem in (BEST, FINAL) for suffix in SUFFIXES)
_RESULT_FILES = (*_POLICY_FILES, METRICS_FILE, CURVE_FILE)
_FILES = (*_RESULT_FILES, CHECKPOINT_FILE, SETTINGS_FILE)
_SEED_PREFIX = "seed-"


def create_folders(plans: list[Plan], out: StrPath | None) -> tuple[Path, list[Path]]:
    """A new or empty folder, and the runs' own: itself, or one inside it for each seed."""
    top = _next_free(plans[0].game.name) if out is None else Path(out)
    _refuse_if_in_use(top)
    top.mkdir(parents=True, exist_ok=True)
    folders = (
        [top / f"{_SEED_PREFIX}{plan.settings.seed}" for plan in plans] if plans[1:] else [top]
    )
    with sole_use(top):
        _refuse_if_in_use(top)  # another trainer may have come and gone meanwhile
        for plan, folder in zip(plans, folders, strict=True):
            folder.mkdir(exist_ok=True)
            write_plan(folder, plan)
    return top, folders


def write_plan(folder: Path, plan: Plan) -> None:
    write_atomically(folder / SETTINGS_FILE, json.dumps(as_json(plan), indent=2) + "\n")


def _refuse_if_in_use(folder: Path) -> None:
    """A trainer that was killed in its first write leaves only litter, which doesn't count."""

    def is_litter(file: Path) -> bool:
        if file.is_dir():
            return file.name.startswith(_SEED_PREFIX)
        return file.name == _LOCK_FILE or is_draft(file)

    if folder.is_file() or not all(map(is_litter, folder.rglob("*"))):
        raise InputError(f"{folder} is in use: choose another folder, or resume the run in it")


def _next_free(game: str) -> Path:
    Path("runs").mkdir(exist_ok=True)
    folders = (Path("runs", f"{game}-{number}") for number in count(1))
    while True:
        with suppress(FileExistsError):
            (folder := next(folders)).mkdir()
            return folder


def clear_untrained(folder: Path) -> None:
    """Free the folder of a new run that failed before it had learnt anything."""
    for name in _FILES:
        (folder / name).unlink(missing_ok=True)


def runs_in(folder: Path) -> list[Path]:
    """The run in this folder, or the runs of several seeds inside it."""
    inside = [file.parent for file in folder.glob(f"{_SEED_PREFIX}*/{SETTINGS_FILE}")]
    if not inside or (folder / SETTINGS_FILE).exists():
        return [folder]
    return sorted(inside, key=lambda run: (len(run.name), run.name))


def refuse_if_checkpoint_is_lost(folder: Path) -> None:
    """Starting afresh would replace what the run has learnt."""
    if any((folder / name).exists() for name in _RESULT_FILES):
        raise InputError(
            f"{folder} has lost its {CHECKPOINT_FILE}, so it cannot be resumed. "
            "To train its policy further, start a new run with --from"
        )


def as_json(plan: Plan) -> dict[str, Any]:
    return {
        "version": FORMAT_VERSION,
        "env_id": plan.game.env_id,
        "options": plan.game.options,
        "settings": asdict(plan.settings),
        "checksums": plan.checksums,
        "history": plan.history,
    }


def plan_from_json(data: Any) -> Plan:
    """No Python file that the run names is imported."""
    stored = keyed(data, "it", ("version", "env_id", "options", "settings"))
    check_version(stored["version"], FORMAT_VERSION)
    game = game_from_json(stored["env_id"], stored["options"])
    settings = dict(keyed(stored["settings"], "settings", ()))
    for name in settings:
        one_of(name, "a setting", SETTINGS)
    if stored["version"] == 1:  # what else it lacks had the value that is the plain default
        settings.setdefault("reward", DEFAULTS[game.name]["reward"])
    chosen = RunSettings(**settings)
    checksums = stored.get("checksums", {kind: UNRECORDED for kind, _ in code_in(chosen)})
    checksums = {k: string(v, "a checksum") for k, v in keyed(checksums, "checksums", ()).items()}
    history = [string(each, "history") for each in any_list(stored.get("history", []), "history")]
    return Plan(game, recipe_for(game), chosen, checksums, tuple(history))


def read_plan(folder: Path) -> Plan:
    file = folder / SETTINGS_FILE
    data = read_limited(file, MAX_SETTINGS_BYTES, "the run's settings file")
    try:
        return plan_from_json(json.loads(data))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} cannot be used: {error}") from None


@contextmanager
def sole_use(*folders: Path) -> Iterator[None]:
    """Keep a second trainer out of the folders, and clear up after one that was killed."""
    with ExitStack() as locks:
        for each in folders:
            locks.enter_context(locked(each / _LOCK_FILE, f"another process is training in {each}"))
            for draft in filter(is_draft, each.iterdir()):
                draft.unlink()
        yield


def metrics_csv(rows: list[dict[str, Any]]) -> str:
    text = io.StringIO()
    terms = sorted({name for row in rows for name in row} - set(METRICS))  # of a user's loss
    writer = csv.DictWriter(text, [*METRICS, *terms], lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()
