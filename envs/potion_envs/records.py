"""A game as a file: what to deal, and the moves that were made."""

import json
import re
import reprlib
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from potion_envs.batch import Batch
from potion_envs.catalogue import game_from_json
from potion_envs.engine.structs import View
from potion_envs.game import Game
from potion_envs.util.checks import MAX_SEED, any_list, keyed, listed, string, whole
from potion_envs.util.files import StrPath, read_limited, write_atomically
from potion_envs.views import view_of

__all__ = ["Record", "load_record"]

FORMAT, VERSION = "potion-zoo-record", 1
MAX_BYTES = 1_000_000
MAX_MOVES = 5_000
MAX_NAME = 200
_HEAD = ("game", "options", "seed", "number", "players")
_KEYS = (*_HEAD, "over", "scores", "checks", "moves")
_STRING = re.compile(r'"[^"]*"')


@dataclass
class Record:
    """`number` is which of the seed's games this is. `players` names whoever sat in each seat."""

    game: Game
    seed: int
    number: int
    moves: list[str]
    players: list[str] | None = None

    def __post_init__(self) -> None:
        self.seed = whole(self.seed, "seed", 0, MAX_SEED)
        self.number = whole(self.number, "number", 0, 2**63 - 1)
        self.moves = _strings(self.moves, "moves", "move")
        if len(self.moves) > MAX_MOVES:
            raise ValueError(f"move {MAX_MOVES + 1:,} is past the limit of {MAX_MOVES:,} moves")
        if self.players is not None:
            names = _strings(listed(self.players, "players", self.game.players), "players", "name")
            self.players = [name[:MAX_NAME] for name in names]

    def views(self, seat: int | None = None) -> Iterator[View]:
        """What a seat, or a spectator, saw at the start and after each move."""
        if seat is not None:
            whole(seat, "seat", 0, self.game.players - 1)
        return (view_of(self.game, state, seat) for state in positions_of(self))

    def save(self, path: StrPath) -> None:
        """Write the record as JSON, once it has been found to replay."""
        head = self._head()
        data = {"format": FORMAT, "version": VERSION, **head, **self._outcome()}
        data["checks"] = _checks(head, self.moves)
        lines = [f" {json.dumps(key)}: {json.dumps(value)}," for key, value in data.items()]
        # The moves come last, so that a file that is cut shows where.
        moves = json.dumps(self.moves, indent=2).replace("\n]", "\n ]")
        write_atomically(path, "\n".join(["{", *lines, f' "moves": {moves}', "}\n"]))

    def _head(self) -> dict[str, Any]:
        values = (self.game.env_id, self.game.options, self.seed, self.number, self.players)
        return dict(zip(_HEAD, values, strict=True))

    def _outcome(self) -> dict[str, Any]:
        *_, state = positions_of(self)
        return {"over": bool(state["over"]), "scores": view_of(self.game, state, None)["scores"]}


def load_record(path: StrPath) -> Record:
    """Read a record and replay it, or raise a ValueError that says what is wrong and where."""
    content = read_limited(path, MAX_BYTES, "the record")
    try:
        return _from_json(_parsed(content))
    except ValueError as error:
        raise ValueError(f"the record {path} is refused: {error}") from None


def positions_of(record: Record) -> Iterator[Any]:
    """The engine's own state at the start and after each move. Each replaces the last."""
    batch = Batch(record.game, 1, seed=record.seed, restart=False)
    batch.begin([record.number])
    actions = {name: action for action, name in enumerate(record.game.moves)}
    state = batch.states[0]
    yield state
    for number, move in enumerate(record.moves, 1):
        try:
            batch.advance([actions[move]])
        except (KeyError, ValueError):
            legal = ", ".join(record.game.legal_names(state)) or "none, as the game is over"
            raise ValueError(
                f"move {number}, {reprlib.repr(move)}, is illegal; the legal moves are: {legal}"
            ) from None
        yield state


def _strings(items: Any, key: str, what: str) -> list[str]:
    return [string(item, f"{what} {place}") for place, item in enumerate(any_list(items, key), 1)]


def _checks(head: Mapping[str, Any], moves: Sequence[str]) -> list[str]:
    """A running CRC-32: one for the head, then one after each move."""
    sums = [zlib.crc32(json.dumps(head, sort_keys=True, separators=(",", ":")).encode())]
    for move in moves:
        sums.append(zlib.crc32(json.dumps(move).encode(), sums[-1]))
    return [f"{each:08x}" for each in sums]


def _parsed(content: bytes) -> Any:
    try:
        return json.loads(content)
    except json.JSONDecodeError as error:
        raise ValueError(_why_not_json(error)) from None
    except (ValueError, RecursionError):
        raise ValueError("it is not JSON text") from None


def _why_not_json(error: json.JSONDecodeError) -> str:
    if FORMAT not in error.doc:
        return "it is not JSON text" if error.doc.strip() else "it is empty"
    _, found, rest = error.doc[: error.pos].partition('"moves"')
    whole_moves = len(_STRING.findall(rest.partition("]")[0]))
    place = f"after move {whole_moves}" if found and whole_moves else "before move 1"
    if error.doc.count("{") > error.doc.count("}"):
        return f"it is cut off {place}"
    return f"its JSON is broken in line {error.lineno}, {place}: {error.msg}"


def _from_json(data: Any) -> Record:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(f'it is not a game record, which has "format": "{FORMAT}"')
    if data.get("version") != VERSION:
        raise ValueError(
            f"its version is {reprlib.repr(data.get('version'))}, "
            f"and this release of Potion Zoo reads version {VERSION}"
        )
    keyed(data, "it", _KEYS)
    game = game_from_json(data["game"], data["options"])
    record = Record(game, data["seed"], data["number"], data["moves"], data["players"])
    _compare_checks(record, {key: data[key] for key in _HEAD}, data["checks"])
    for key, replayed in record._outcome().items():
        if data[key] != replayed:
            raise ValueError(
                f"it has {key} {reprlib.repr(data[key])}, "
                f"but after move {len(record.moves)} the game has {replayed}"
            )
    return record


def _compare_checks(record: Record, head: Mapping[str, Any], stored: Any) -> None:
    written = _strings(stored, "checks", "check")
    for number, (found, due) in enumerate(zip_longest(_checks(head, record.moves), written)):
        if found == due:
            continue
        if number == 0:
            raise ValueError("its game, options, seed, number or players were edited before move 1")
        if found is None:
            raise ValueError(f"it is cut off after move {number - 1} of {len(written) - 1}")
        # An illegal move is the more helpful thing to report.
        Record(record.game, record.seed, record.number, record.moves[:number])._outcome()
        change = "was added" if due is None else "is not the move that was saved"
        raise ValueError(f"it was edited: move {number}, {record.moves[number - 1]!r}, {change}")
