"""A saved tournament, read back and checked."""

import csv
import json
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import convert

from potion_agents.arena.contest import MAX_GAMES, Moves, Played
from potion_agents.arena.schedule import MAX_ENTRANTS, Schedule, tournament_schedule
from potion_agents.arena.storage import saving
from potion_agents.arena.storage.saving import FORMAT, FORMAT_VERSION, Summary
from potion_agents.reports.tables import Tables
from potion_envs.catalogue import game_from_json
from potion_envs.engine.structs import Array
from potion_envs.records import MAX_BYTES, Record, load_record
from potion_envs.util.checks import MAX_SEED, InputError, keyed, listed, whole
from potion_envs.util.files import check_readable, read_limited
from potion_envs.util.formats import check_version

MAX_JSON_BYTES = 2**24
MAX_CSV_BYTES = 2**33
_ADDED_SINCE_1: dict[str, Any] = {"cross_play": [], "anchor": None, "set_aside": {}}
_COLUMNS = {"game": "i4", "seat": "i4", "score": "i4", "win": "f4"}


def read_summary(file: Path) -> Summary:
    content = read_limited(file, MAX_JSON_BYTES, "the results file")
    try:
        return _summary(json.loads(content))
    except (ValueError, RecursionError, OverflowError) as error:
        raise InputError(f"the results file {file} is refused: {error}") from None


def _summary(data: Any) -> Summary:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(f'it lacks "format": "{FORMAT}"')
    check_version(data.get("version"), FORMAT_VERSION)
    data = keyed(_ADDED_SINCE_1 | data, "it", ("game", "options"))
    built = {"game": game_from_json(data["game"], data["options"]), "tables": convert(data, Tables)}
    summary = convert({**data, **built}, Summary)
    agents, tables = listed(summary.agents, "agents", 1, MAX_ENTRANTS), summary.tables
    whole(summary.seed, "seed", 0, MAX_SEED)
    whole(summary.deals, "deals", 1, MAX_GAMES)
    if sorted(line.agent for line in tables.leaderboard) != sorted(agents):
        raise InputError("its leaderboard must have one line for each of its agents")
    if any(seat.by_agent.keys() != set(agents) for seat in tables.seats):
        raise InputError("each of its seats must have a win rate for each of its agents")
    if (games := summary.deals * _schedule(summary).games_per_deal) != summary.games:
        raise InputError(f"{summary.deals:,} deals have {games:,} games, not {summary.games:,}")
    return summary


def _schedule(summary: Summary) -> Schedule:
    entrants, is_mixed = len(summary.agents), bool(summary.tables.cross_play)
    return tournament_schedule(summary.game, entrants, summary.seed, is_mixed)


def read_games(file: Path, summary: Summary) -> Played:
    """Who sat where follows from the seed, so names that a spreadsheet changed do no harm."""
    check_readable(file, MAX_CSV_BYTES, "the games file")
    has_healed = summary.tables.leaderboard[0].healed is not None
    columns = _COLUMNS | {"healed": "i8"} if has_healed else _COLUMNS
    try:
        rows = _rows(file, columns, summary.games, summary.game.players)
        chairs = _schedule(summary).chairs(range(summary.deals))
        found = {name: rows[name].reshape(chairs.shape) for name in columns}
        played = Played(chairs, found["score"], found["win"], [], healed=found.get("healed"))
        _check_means(played, summary)
    except (ValueError, csv.Error) as error:
        raise InputError(f"the games file {file} is refused: {error}") from None
    records = file.with_name(saving.RECORDS_FOLDER)
    moves = _SavedMoves(records, summary, played)
    return played._replace(moves=moves) if records.is_dir() else played


def _rows(file: Path, columns: dict[str, str], games: int, players: int) -> Array:
    with file.open(encoding="utf-8-sig", errors="replace") as text, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of empty lines
        headings = next(csv.reader(text), [])
        if not set(columns) <= set(headings):
            raise InputError(f"it needs the columns {', '.join(columns)}, with commas between")
        rows = np.loadtxt(
            text,
            list(columns.items()),
            comments=None,
            delimiter=",",
            quotechar='"',
            usecols=[headings.index(column) for column in columns],
            ndmin=1,
        )
    places = rows["game"].astype(np.int64) * players + rows["seat"]
    order = places.argsort(kind="stable")
    if len(rows) != games * players or (places[order] != np.arange(len(rows))).any():
        raise InputError(
            f"it needs one row for each seat of {games:,} games, and has {len(rows):,} rows"
        )
    wins = rows["win"]
    wins[wins > 0] = 1 / (1 / wins[wins > 0]).round()  # the file rounds a third
    return rows[order]


def _check_means(played: Played, summary: Summary) -> None:
    ranked = played.only(slice(len(summary.agents)))
    for line in summary.tables.leaderboard:
        own = ranked.chairs == summary.agents.index(line.agent)
        found = (each for each in (ranked.scores, ranked.wins, ranked.healed) if each is not None)
        means = [each[own].mean(dtype=float) for each in found]
        due = line.score, line.win_rate, line.healed or 0
        if not np.allclose(means, due[: len(means)], rtol=0, atol=1e-9):
            raise InputError(f"the results of {line.agent} differ from those on the leaderboard")


@dataclass(frozen=True)
class _SavedMoves(Sequence[Moves]):
    """Each game's moves. Its record is read only when they are wanted."""

    folder: Path
    summary: Summary
    played: Played

    def __len__(self) -> int:
        return self.summary.games

    def __getitem__(self, number: Any) -> Any:
        summary, number = self.summary, range(len(self))[number]
        record = load_record(file := saving.record_file(self.folder, number))
        due = self.played.record(summary.game, summary.agents, summary.seed, number)
        # `load_record` has held the file's scores to its moves.
        scores = json.loads(read_limited(file, MAX_BYTES, "the record"))["scores"]
        same_scores = scores == self.played.scores.reshape(len(self), -1)[number].tolist()
        if not same_scores or _heading(record) != _heading(due):
            raise InputError(f"the record {file} is not game {number:,} of this tournament")
        return Moves(bytes(map(record.game.moves.index, record.moves)), record.replaced)


def _heading(record: Record) -> tuple[Any, ...]:
    return record.game.options, record.seed, record.number, record.players
