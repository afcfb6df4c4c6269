"""A tournament's folder."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from filelock import FileLock, Timeout

from potion_agents.arena.contest import Played
from potion_agents.arena.stopping import sigterm_interrupts
from potion_agents.reports.tables import Tables
from potion_envs.game import Game
from potion_envs.records import Record
from potion_envs.util.files import StrPath, is_draft, prepare_folder, write_atomically

FORMAT, FORMAT_VERSION = "tournament", 2
RESULTS_FILE = "results.json"
GAMES_FILE = "games.csv"
RECORDS_FOLDER = "records"
DECISIONS_FOLDER = "decisions"
# Named as a draft is, so that a folder is still empty if its run was killed.
_LOCK_FILE = ".lock.00000000.tmp"
_GAMES_AT_ONCE = 2**14
_DIGITS = 6
# Where a cell can begin, with whichever separator a spreadsheet expects, if a formula follows.
_BEFORE_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[" ]*[-=+@\t\r\n])""")


@dataclass(frozen=True)
class Summary:
    """What the results file holds."""

    game: Game
    agents: list[str]
    seed: int
    deals: int
    games: int
    interrupted: bool
    tables: Tables

    def to_json(self) -> str:
        facts = {name: value for name, value in vars(self).items() if name != "game"}
        tables = asdict(facts.pop("tables"))
        if not tables["cross_play"]:
            del tables["cross_play"]
        head = {
            "format": FORMAT,
            # The oldest version that can hold the results.
            "version": 2 if self.tables.cross_play else 1,
            "game": self.game.env_id,
            "options": self.game.options,
        }
        return json.dumps(head | facts | tables, indent=2, allow_nan=False)


@contextmanager
def claimed(path: StrPath) -> Iterator[Path]:
    """A new or empty folder, which no other run can take meanwhile. SIGTERM acts as Ctrl-C."""
    folder = prepare_folder(path)
    lock = FileLock(folder / _LOCK_FILE, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise ValueError(
            f"{folder} is in use by another run: choose a new or empty folder"
        ) from None
    try:
        with sigterm_interrupts():
            yield prepare_folder(folder)  # another run may have finished there just now
    finally:
        # First, so that it is never another run's lock that goes. Windows removes it on release.
        with suppress(OSError):
            (folder / _LOCK_FILE).unlink()
        lock.release()


@contextmanager
def stock_taken(folder: Path) -> Iterator[None]:
    """Whatever stops the saving gets a note of what is in the folder."""
    try:
        yield
    except BaseException as stop:
        with suppress(OSError):
            kept = [_described(each) for each in sorted(folder.iterdir()) if not is_draft(each)]
            stop.add_note(f"Saving was cut short. Kept in {folder}: {', '.join(kept) or 'nothing'}")
        raise


def _described(path: Path) -> str:
    if not path.is_dir():
        return path.name
    return f"{sum(not is_draft(each) for each in path.iterdir()):,} files in {path.name}/"


def can_plot() -> bool:
    return find_spec("matplotlib") is not None


def save_plots(folder: Path, tables: Tables) -> None:
    if can_plot():
        from potion_agents.reports.plots import draw_all

        for name, picture in draw_all(tables):
            write_atomically(folder / f"{name}.png", picture)


def save_records(folder: Path, records: Iterable[Record]) -> None:
    (folder / RECORDS_FOLDER).mkdir()
    for number, record in enumerate(records):
        record.save(record_file(folder / RECORDS_FOLDER, number))


def record_file(records: Path, number: int) -> Path:
    return records / f"game-{number:06}.json"


def games_csv(game: Game, names: Sequence[str], played: Played) -> bytes:
    cells = np.array([_BEFORE_FORMULA.sub("'", name) for name in names], object)
    deals, per_deal, _ = played.chairs.shape
    step = _GAMES_AT_ONCE // per_deal
    data = io.BytesIO()
    with io.TextIOWrapper(data, "utf-8", "backslashreplace", newline="") as text:
        writer = csv.writer(text)
        for start in range(0, deals, step):
            columns = played.seat_columns(game, range(start, start + step))
            columns["agent"] = cells[columns["agent"]]
            for share in ("margin", "win"):
                columns[share] = columns[share].astype(float).round(_DIGITS)
            if start == 0:
                writer.writerow(columns)
            writer.writerows(zip(*(column.tolist() for column in columns.values()), strict=True))
        text.flush()
        return data.getvalue()
