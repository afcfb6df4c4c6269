"""Decisions as a folder of Parquet files. Only a few games' are in memory at a time."""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import chain, count, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from potion_agents.arena.contest import Moves, Played
from potion_agents.arena.decisions import Decisions, find_decisions
from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_envs.util.files import write_atomically

FORMAT_VERSION = 2
METADATA_KEY = "potion_zoo"
GROUP_BYTES = 2**23  # of observations, in one row group
GROUPS_A_FILE = 32


def save_parquet(
    folder: Path, game: Game, names: Sequence[str], played: Played, seed: int, games: Sequence[int]
) -> None:
    metadata = {METADATA_KEY: json.dumps(_facts(game, names, seed, len(games)))}
    groups = _groups(game, ((number, played.moves[number]) for number in games))
    found = (find_decisions(game, played, seed, group) for group in groups)
    tables = (_table(game, names, each).replace_schema_metadata(metadata) for each in found)
    for earlier in folder.glob("part-?????.parquet"):  # from before the run was resumed
        earlier.unlink()
    for number, first in zip(count(), tables):
        data = io.BytesIO()
        with pq.ParquetWriter(data, first.schema, compression="zstd") as writer:
            for table in chain([first], islice(tables, GROUPS_A_FILE - 1)):
                writer.write_table(table)
        write_atomically(folder / f"part-{number:05}.parquet", data.getvalue())


def _facts(game: Game, names: Sequence[str], seed: int, games: int) -> dict[str, Any]:
    layout = game.layout
    return {
        "format": "decisions",
        "version": FORMAT_VERSION,
        "game": game.env_id,
        "options": game.options,
        "agents": list(names),
        "seed": seed,
        "games": games,
        "moves": game.moves,
        "layout": {
            name: {"start": layout[name].start, "stop": layout[name].stop, **asdict(field)}
            for name, field in layout.fields.items()
        },
    }


def _groups(game: Game, moves: Iterable[tuple[int, Moves]]) -> Iterator[list[tuple[int, Moves]]]:
    """Whole games, so that no seat's trajectory is cut."""
    group, size = [], 0
    for number, log in moves:
        group.append((number, log))
        size += len(log.actions) * game.layout.dtype.itemsize
        if size >= GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _table(game: Game, names: Sequence[str], found: Decisions) -> pa.Table:
    labels, own = found.labels, slice(len(found.following))
    texts = np.array([name.encode(errors="backslashreplace").decode() for name in names], object)
    return pa.table(
        labels
        | {"agent": texts[labels["agent"]], "move": np.array(game.moves, object)[labels["move"]]}
        | {
            "action_mask": _rows(found.masks[own]),
            "observation": _rows(found.observations[own]),
            "next_action_mask": _rows(found.masks[found.following]),
            "next_observation": _rows(found.observations[found.following]),
        }
        | found.outcomes
    )


def _rows(matrix: Array) -> pa.Array:
    return pa.FixedSizeListArray.from_arrays(matrix.ravel(), matrix.shape[1])
