"""Recorded games from a tournament's folder, its Parquet files or a folder of saved games."""

import json
import reprlib
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from potion_agents.arena.storage.reading import read_summary
from potion_agents.arena.storage.saving import DECISIONS_FOLDER, RECORDS_FOLDER, RESULTS_FILE
from potion_envs.catalogue import game_from_json
from potion_envs.game import Game
from potion_envs.records import Record, load_record
from potion_envs.util.checks import InputError, one_of, whole
from potion_envs.util.extras import require

_PARQUET, _JSON = ".parquet", ".json"
_COLUMNS = ["game", "deal", "step", "seat", "agent", "move"]
_ROWS_AT_ONCE = 4096


def recorded_games(
    source: str, demonstrator: str | None, games: Sequence[Game]
) -> Iterator[tuple[Record, list[bool]]]:
    """One at a time, each with which seats are the demonstrator's. All must be of `games`."""
    if demonstrator is not None and (results := Path(source, RESULTS_FILE)).is_file():
        one_of(demonstrator, "demonstrator", read_summary(results).agents)  # without a long search
    names, found = set(), False
    for file in _files_in(Path(source)):
        for record in _from_parquet(file) if file.suffix == _PARQUET else [load_record(file)]:
            _check_rules(record, games, file)
            players = record.players or [""] * record.game.players
            names |= set(players)
            seats = [demonstrator in (None, player) for player in players]
            if record.moves and any(seats):
                found = True
                yield record, seats
    if not found:
        if demonstrator is not None and names - {""}:
            one_of(demonstrator, "demonstrator", sorted(names - {""}))
        whose = "" if demonstrator is None else f" by {demonstrator}"
        raise InputError(f"the games in {source} have no moves{whose}")


def _files_in(source: Path) -> list[Path]:
    if source.is_file():
        return [source]
    if not source.is_dir():
        raise InputError(f"the demonstrations {source} do not exist")
    for folder in (source / DECISIONS_FOLDER, source / RECORDS_FOLDER, source):  # quickest first
        files = [file for file in folder.glob("[!.]*") if file.suffix in (_PARQUET, _JSON)]
        if games := sorted(file for file in files if file.name != RESULTS_FILE):
            return games
    raise InputError(
        f"{source} holds no saved games and no Parquet files: "
        "a tournament keeps its moves with --records or --decisions"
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
            whole(facts["version"], "its version", 1, FORMAT_VERSION)
            game, seed = game_from_json(facts["game"], facts["options"]), facts["seed"]
            parts = table.iter_batches(_ROWS_AT_ONCE, columns=_COLUMNS)
            rows = (map(itemgetter(*_COLUMNS), part.to_pylist()) for part in parts)
            for number, own in groupby((row for part in rows for row in part), itemgetter(0)):
                _, deals, steps, seats, agents, moves = zip(*own, strict=True)
                if steps != tuple(range(len(steps))) or not set(moves) <= set(game.moves):
                    raise InputError(f"game {number} lacks some of its moves, or they are changed")
                names = dict(zip(seats, agents, strict=True))
                players = [names.get(seat, "") for seat in range(game.players)]
                yield Record(game.drawn(seed, deals[:1])[0], seed, deals[0], list(moves), players)
    except (pa.ArrowException, OSError, ValueError, KeyError, TypeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise InputError(f"{file} is not as a tournament saves its decisions: {cause}") from None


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
