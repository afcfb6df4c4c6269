"""A tournament's folder."""

import csv
import io
import tempfile
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from potion_agents.arena.contest import Played
from potion_agents.reports.tables import Tables
from potion_envs.game import Game
from potion_envs.records import Record
from potion_envs.util.files import StrPath, is_in_use, write_atomically

RESULTS_FILE = "results.json"
GAMES_FILE = "games.csv"
RECORDS_FOLDER = "records"
_GAMES_AT_ONCE = 2**14
_DIGITS = 6
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def prepare_folder(path: StrPath) -> Path:
    """A new or empty folder that can be written. Ask before a long run, not only after it."""
    folder = Path(path)
    if is_in_use(folder):
        raise ValueError(f"{folder} is in use: choose a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(folder)) from None
    return folder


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
        record.save(folder / RECORDS_FOLDER / f"game-{number:06}.json")


def games_csv(game: Game, names: Sequence[str], played: Played) -> bytes:
    cells = np.array([_as_text(name) for name in names], object)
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


def _as_text(name: str) -> str:
    """A spreadsheet would run a name that begins like a formula."""
    return f"'{name}" if name.startswith(_FORMULA_STARTS) else name
