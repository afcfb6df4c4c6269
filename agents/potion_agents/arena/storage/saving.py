"""A tournament's or an evaluation's folder."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import asdict, dataclass, fields
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from potion_agents.arena.contest import Played
from potion_agents.arena.stopping import sigterm_interrupts
from potion_agents.arena.storage.journal import JOURNAL_FILE
from potion_agents.reports.tables import Tables
from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_envs.records import Record
from potion_envs.util.checks import InputError
from potion_envs.util.files import StrPath, is_draft, prepare_folder, write_atomically

FORMAT, FORMAT_VERSION = "tournament", 4
# The keys that each version added to a table's lines.
_ADDED = (
    (3, "leaderboard", ("faults", "first_fault")),
    (4, "leaderboard", ("healed", "healed_ci")),
    (4, "differences", ("healed", "healed_ci")),
    (4, "cross_play", ("margin", "margin_ci", "healed", "healed_ci")),
)
RESULTS_FILE = "results.json"
SCORECARD_FILE = "scorecard.json"
SETTINGS_FILE = "settings.json"  # of a training run
GAMES_FILE = "games.csv"
RECORDS_FOLDER = "records"
DECISIONS_FOLDER = "decisions"
# Named as a draft is, so that a folder is still empty if its run was killed.
_LOCK_FILE = ".lock.00000000.tmp"
_GAMES_AT_ONCE = 2**14
_SHARES, _DIGITS = ("margin", "win"), 6
# Where a cell can begin, with whichever separator a spreadsheet expects, if a formula follows.
_BEFORE_FORMULA = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[" ]*[-=+@\t\r\n])""")

# Entrants' names, and their games. Games are numbered on from one line-up to the next.
LineUp = tuple[Sequence[str], Played]


@dataclass(frozen=True)
class Summary:
    """What the results file holds."""

    game: Game
    agents: list[str]
    seed: int
    deals: int
    games: int
    interrupted: bool
    anchor: str | None
    set_aside: dict[str, str]  # each one's cause
    tables: Tables
    version: int = FORMAT_VERSION  # results that were loaded are saved as they were

    def to_json(self) -> str:
        facts = {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        tables = asdict(facts.pop("tables"))
        for version, table, keys in _ADDED:
            for line in tables[table] if self.version < version else ():
                for key in keys:
                    del line[key]
        if not tables["cross_play"]:
            del tables["cross_play"]
        if facts.pop("version") < 3:
            del facts["anchor"], facts["set_aside"]
        head = heading(FORMAT, self.version, self.game)
        return json.dumps(head | facts | tables, indent=2, allow_nan=False)


def heading(kind: str, version: int, game: Game) -> dict[str, Any]:
    return {"format": kind, "version": version, "game": game.env_id, "options": game.options}


def locked(file: Path, refusal: str) -> AbstractContextManager[Any]:
    try:
        return FileLock(file, timeout=0).acquire()
    except Timeout:
        raise InputError(refusal) from None


@contextmanager
def claimed(path: StrPath | None, resume: bool = False) -> Iterator[Path | None]:
    """A new or empty folder, which no other run can take meanwhile. SIGTERM acts as Ctrl-C.

    To `resume`, it may hold an unfinished run. That run is finished if the block ends well.
    """
    if path is None:
        if resume:
            raise InputError("resume needs out, the folder of the run to go on with")
        yield None
        return
    folder = Path(path)
    refusal = f"{folder} is in use by another run: choose a new or empty folder"
    if not (folder / JOURNAL_FILE).exists():
        if resume and any((folder / name).exists() for name in (RESULTS_FILE, SCORECARD_FILE)):
            raise InputError(f"the run in {folder} has no {JOURNAL_FILE}: it has finished")
        prepare_folder(folder)
    with locked(folder / _LOCK_FILE, refusal), sigterm_interrupts():
        try:
            if not (folder / JOURNAL_FILE).exists():
                prepare_folder(folder)  # another run may have finished there just now
            elif not resume:
                raise InputError(
                    f"{folder} holds an unfinished run: --resume it, or choose another"
                )
            yield folder
            (folder / JOURNAL_FILE).unlink(missing_ok=True)
        finally:
            # While it is held, so that it is never another run's. Windows removes it on release.
            with suppress(OSError):
                (folder / _LOCK_FILE).unlink()


@contextmanager
def files_listed_on_error(folder: Path) -> Iterator[None]:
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


def save_games(folder: Path, results: str, game: Game, line_ups: Iterable[LineUp]) -> None:
    write_atomically(folder / RESULTS_FILE, results + "\n")
    write_atomically(folder / GAMES_FILE, games_csv(game, line_ups))


def folders_with(name: str, folder: Path) -> list[Path]:
    """This folder if it has that file, or else those that do, one or two levels inside it."""
    if (folder / name).exists():
        return [folder]
    found = (file.parent for depth in (1, 2) for file in folder.glob("*/" * depth + name))
    return sorted(found, key=lambda each: (each.parent, len(each.name), each.name))


def can_plot() -> bool:
    return find_spec("matplotlib") is not None


def save_plots(folder: Path, tables: Tables) -> None:
    if can_plot():
        from potion_agents.reports.plots import draw_all

        for name, picture in draw_all(tables):
            write_atomically(folder / f"{name}.png", picture)


def save_records(folder: Path, records: Iterable[Record]) -> None:
    (folder / RECORDS_FOLDER).mkdir(exist_ok=True)
    for number, record in enumerate(records):
        record.save(record_file(folder / RECORDS_FOLDER, number))


def record_file(records: Path, number: int) -> Path:
    return records / f"game-{number:06}.json"


def games_csv(game: Game, line_ups: Iterable[LineUp]) -> bytes:
    data = io.BytesIO()
    with io.TextIOWrapper(data, "utf-8", "backslashreplace", newline="") as text:
        writer = csv.writer(text)
        for place, columns in enumerate(_columns(game, line_ups)):
            if place == 0:
                writer.writerow(columns)
            writer.writerows(zip(*(column.tolist() for column in columns.values()), strict=True))
        text.flush()
        return data.getvalue()


def _columns(game: Game, line_ups: Iterable[LineUp]) -> Iterator[dict[str, Array]]:
    earlier = 0
    for names, played in line_ups:
        cells = np.array([_BEFORE_FORMULA.sub("'", name) for name in names], object)
        deals, per_deal, _ = played.chairs.shape
        step = max(1, _GAMES_AT_ONCE // per_deal)
        for start in range(0, deals, step):
            columns = played.seat_columns(game, range(start, start + step))
            columns |= {"game": columns["game"] + earlier, "agent": cells[columns["agent"]]}
            yield columns | {key: columns[key].astype(float).round(_DIGITS) for key in _SHARES}
        earlier += deals * per_deal
