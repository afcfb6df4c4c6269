"""Recorded games from a tournament's folder, its Parquet files or a folder of saved games."""

import json
import reprlib
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np

from potion_agents.arena.contest import dealt
from potion_agents.arena.storage.reading import MAX_JSON_BYTES
from potion_agents.arena.storage.saving import DECISIONS_FOLDER, RECORDS_FOLDER, RESULTS_FILE
from potion_envs.catalogue import game_from_json
from potion_envs.game import Game
from potion_envs.records import Record, load_record
from potion_envs.util.checks import InputError, one_of, whole
from potion_envs.util.extras import require
from potion_envs.util.files import read_limited

_PARQUET, _JSON = ".parquet", ".json"
_COLUMNS = ["game", "deal", "step", "seat", "agent", "move", "score"]
_ROWS_AT_ONCE, _GAMES_AT_ONCE = 4096, 64

Rows = list[dict[str, Any]]  # one game's


def recorded_games(
    source: str, demonstrator: str | None, games: Sequence[Game]
) -> Iterator[tuple[Record, list[bool]]]:
    """One at a time, each with which seats are the demonstrator's. All must be of `games`."""
    if not Path(source).exists():
        raise InputError(f"the demonstrations {source} do not exist")
    if not (files := _files_in(Path(source), set())):
        raise InputError(
            f"{source} holds no saved games and no Parquet files: "
            "a tournament keeps its moves with --records or --decisions"
        )
    names, marked, found = set(), set(), False
    for file in files:
        is_parquet = file.suffix.lower() == _PARQUET
        for record in _from_parquet(file) if is_parquet else [load_record(file)]:
            _check_rules(record, games, file)
            players = record.players or [""] * record.game.players
            names |= set(players)
            if record.replaced:
                marked.add(file.parent)
            seats = [demonstrator in (None, player) for player in players]
            if record.moves and any(seats):
                found = True
                yield record, seats
    for folder in sorted({file.parent for file in files} - marked):
        _check_no_faults(folder, demonstrator)
    if not found:
        if demonstrator is not None and names - {""}:
            one_of(demonstrator, "demonstrator", sorted(names - {""}))
        whose = "" if demonstrator is None else f" by {demonstrator}"
        raise InputError(f"the games in {source} have no moves{whose}")


def _files_in(path: Path, visited: set[Path]) -> list[Path]:
    """At any depth, and each once, though links lead to it again."""
    if path.resolve() in visited:
        return []
    visited.add(path.resolve())
    if not path.is_dir():
        return [path]
    skipped = {RESULTS_FILE}
    if (path / RESULTS_FILE).exists() and (path / DECISIONS_FOLDER).is_dir():
        skipped.add(RECORDS_FOLDER)  # the same games, and slower to read
    inside = (each for each in sorted(path.glob("[!.]*")) if each.name not in skipped)
    wanted = (each for each in inside if each.is_dir() or each.suffix.lower() in (_PARQUET, _JSON))
    return [file for each in wanted for file in _files_in(each, visited)]


def _check_no_faults(folder: Path, demonstrator: str | None) -> None:
    """For games with no replaced move marked, which is how release 0.3 saved them all."""
    file = folder.absolute().with_name(RESULTS_FILE)
    if folder.absolute().name not in (RECORDS_FOLDER, DECISIONS_FOLDER) or not file.exists():
        return
    try:
        results = json.loads(read_limited(file, MAX_JSON_BYTES, "the results file"))
        faulty = [line["agent"] for line in results.get("leaderboard", ()) if line.get("faults")]
        faulty += [line["agent"] for line in results.get("faults_by_agent", ())]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"the results file {file} is refused: {error}") from None
    if taught := [name for name in faulty if demonstrator in (None, name)]:
        raise InputError(
            f"{file} says that moves of {taught[0]} were replaced at random, but the games in "
            f"{folder} don't say which. Play them again, or name another demonstrator"
        )


def _from_parquet(file: Path) -> Iterator[Record]:
    """The moves alone are read. Playing them again gives all that a network or a loss may want."""
    require("study", "pyarrow")
    import pyarrow as pa
    import pyarrow.parquet as pq

    from potion_agents.arena.storage.parquet import FORMAT_VERSION, METADATA_KEY

    try:
        with pq.ParquetFile(file) as table:
            facts = json.loads((table.schema_arrow.metadata or {})[METADATA_KEY.encode()])
            version = whole(facts["version"], "its version", 1, FORMAT_VERSION)
            game, seed = game_from_json(facts["game"], facts["options"]), facts["seed"]
            columns = _COLUMNS + ["replaced"] * (version > 1)
            if missing := set(columns) - set(table.schema_arrow.names):
                raise KeyError(min(missing))
            batches = table.iter_batches(_ROWS_AT_ONCE, columns=columns)
            rows = (row for batch in batches for row in batch.to_pylist())
            games = (list(own) for _, own in groupby(rows, itemgetter("game")))
            while some := list(islice(games, _GAMES_AT_ONCE)):
                _check_whole(game, seed, some)
                yield from (_record_of(game, seed, own) for own in some)
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{file} is not as a tournament saves its decisions: {cause}") from None


def _check_whole(game: Game, seed: int, games: list[Rows]) -> None:
    """Each game's moves must lead from its deal to its end, and to its scores."""
    lengths = np.array([len(rows) for rows in games])
    actions = np.zeros((len(games), lengths.max()), np.int64)
    known = {move: action for action, move in enumerate(game.moves)}
    for own, rows in zip(actions, games, strict=True):
        if [row["step"] for row in rows] != list(range(len(rows))):
            raise InputError(f"game {rows[0]['game']} lacks some of its moves, or repeats some")
        own[: len(rows)] = [known.get(row["move"], -1) for row in rows]
    batch = dealt(game, seed, np.array([rows[0]["deal"] for rows in games]))
    misfit = InputError(
        "its games are not those of its seed. If it joins several tournaments' files, "
        "put those side by side in one folder instead"
    )
    try:
        for step, moves in enumerate(actions.T):
            batch.advance(moves, step < lengths)
    except InputError:
        raise misfit from None
    for rows, state in zip(games, batch.states, strict=True):
        if not state["over"]:
            raise InputError(f"game {rows[0]['game']} lacks its last moves")
        scores = dict(enumerate(state["scores"].tolist()))
        if state["decisions"] != len(rows) or any(
            r["score"] != scores.get(r["seat"]) for r in rows
        ):
            raise misfit


def _record_of(game: Game, seed: int, rows: Rows) -> Record:
    deal, names = rows[0]["deal"], {row["seat"]: row["agent"] for row in rows}
    players = [names.get(seat, "") for seat in range(game.players)]
    moves = [row["move"] for row in rows]
    replaced = [row["step"] + 1 for row in rows if row.get("replaced")]
    return Record(game.drawn(seed, [deal])[0], seed, deal, moves, players, replaced=replaced)


def _check_rules(record: Record, games: Sequence[Game], file: Path) -> None:
    """By the blank states, as other options may mean the same rules."""
    theirs, own = record.game, games[0]
    if theirs.env_id != own.env_id:
        raise InputError(f"{file} is a game of {theirs.env_id}, but the run trains {own.env_id}")
    drawn = (game.drawn(record.seed, [record.number])[0] for game in games)
    if theirs.blank().tobytes() not in (game.blank().tobytes() for game in drawn):
        differences = [
            f"{name} {reprlib.repr(theirs.options.get(name))} "
            f"where the run has {reprlib.repr(own.options.get(name))}"
            for name in own.options | theirs.options
            if theirs.options.get(name) != own.options.get(name)
        ]
        raise InputError(f"{file} was played by other rules: {', '.join(differences)}")
