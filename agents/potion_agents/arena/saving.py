"""A tournament's folder."""

import csv
import io
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from potion_agents.arena.contest import Played
from potion_agents.reports.tables import Tables
from potion_envs.game import Game
from potion_envs.records import Record
from potion_envs.util.files import write_atomically

RESULTS_FILE = "results.json"
GAMES_FILE = "games.csv"
RECORDS_FOLDER = "records"
_GAMES_AT_ONCE = 2**14
_DIGITS = 6
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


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
