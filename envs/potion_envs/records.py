"""A game as a file: what to deal, and the moves that were made."""

import json
import operator
import re
import reprlib
import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

from potion_envs.batch import Batch
from potion_envs.catalogue import GAMES, game_from_json
from potion_envs.engine.structs import Array, View
from potion_envs.engine.table import NOBODY
from potion_envs.game import Game
from potion_envs.util.checks import (
    MAX_SEED,
    InputError,
    any_list,
    keyed,
    listed,
    one_of,
    seed_key,
    string,
    whole,
)
from potion_envs.util.files import StrPath, read_limited, write_atomically
from potion_envs.util.formats import check_version
from potion_envs.views import view_of

__all__ = ["Record", "load_record"]

FORMAT = "potion-zoo-record"
MAX_BYTES = 1_000_000
MAX_MOVES = 5_000
MAX_NAME = 200
PERSON = "person"  # among the players, whoever played at the table
_FIRST_HEAD = ("game", "options", "seed", "number", "players")
_SECOND_HEAD = (*_FIRST_HEAD, "set_up", "forfeit")
_HEADS = {1: _FIRST_HEAD, 2: _SECOND_HEAD, 3: (*_SECOND_HEAD, "replaced")}  # by version
_BODY = ("over", "scores", "checks", "moves")
_STRING = re.compile(r'"[^"]*"')


@dataclass
class Record:
    """A game that can be saved and replayed. `env.record()` makes one.

    `number` is which of the seed's games this is, and `players` names whoever sat in each seat.
    `set_up` is what `reset(options=)` chose. `forfeit` is an illegal move that followed `moves`.
    `replaced` lists the moves, counted from 1, that were played at random after a bot's fault.
    """

    game: Game
    seed: int
    number: int
    moves: list[str]
    players: list[str] | None = None
    set_up: dict[str, Any] | None = None
    forfeit: str | None = None
    replaced: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.seed = whole(self.seed, "seed", 0, MAX_SEED)
        self.number = whole(self.number, "number", 0, 2**63 - 1)
        self.moves = _strings(self.moves, "moves", "move")
        if len(self.moves) > MAX_MOVES:
            raise InputError(f"move {MAX_MOVES + 1:,} is past the limit of {MAX_MOVES:,} moves")
        numbers = any_list(self.replaced, "replaced")
        self.replaced = [whole(each, "each of replaced", 1, MAX_MOVES) for each in numbers]
        if self.players is not None:
            names = _strings(listed(self.players, "players", self.game.players), "players", "name")
            self.players = [name[:MAX_NAME] for name in names]
        if self.set_up is not None:
            self.set_up = _plain_set_up(self.set_up, self.game)
        if self.forfeit is not None and self.forfeit not in self.game.moves:
            raise InputError(f"forfeit must be a move's name, not {reprlib.repr(self.forfeit)}")

    def views(self, seat: int | None = None) -> Iterator[View]:
        """What a seat, or a spectator, saw at the start and after each move."""
        if seat is not None:
            whole(seat, "seat", 0, self.game.players - 1)
        return (view_of(self.game, states[0], seat) for states in states_of(self))

    def save(self, path: StrPath) -> None:
        """Check that the record replays, and write it as JSON."""
        write_atomically(path, bytes(self))

    def __bytes__(self) -> bytes:
        # The oldest version that can hold the game, so that earlier releases open it.
        version = 3 if self.replaced else 1 if self.set_up is None and self.forfeit is None else 2
        stored = vars(self) | {"game": self.game.env_id, "options": self.game.options}
        head = {key: stored[key] for key in _HEADS[version]}
        data = {"format": FORMAT, "version": version, **head, **self._outcome()}
        data["checks"] = _checks(head, self.moves)
        lines = [f" {json.dumps(key)}: {json.dumps(value)}," for key, value in data.items()]
        # The moves come last, so that a file that is cut shows where.
        moves = json.dumps(self.moves, indent=2).replace("\n]", "\n ]")
        return "\n".join(["{", *lines, f' "moves": {moves}', "}\n"]).encode()

    def _outcome(self) -> dict[str, Any]:
        *_, states = states_of(self)
        view = view_of(self.game, states[0], None)
        return {"over": view["over"], "scores": view["scores"]}


def record_of(
    game: Game,
    state: Any,
    actions: Sequence[int] | None,
    players: Sequence[str] | None,
    set_up: dict[str, Any] | None = None,
) -> Record:
    """The record of the game that led to this state. Its actions must be known."""
    if actions is None:
        raise InputError(
            "this game cannot be recorded, as its earlier moves are unknown: "
            "it began from a view, or is a redrawn clone"
        )
    moves = [game.moves[action] for action in actions]
    forfeit = None if state["forfeited"] == NOBODY else moves.pop()
    names = None if players is None else list(any_list(players, "players"))
    seed = int(state["seed"]) % 2**64
    return Record(game, seed, int(state["number"]), moves, names, set_up, forfeit)


def load_record(path: StrPath) -> Record:
    """Read a record and replay it, or raise a ValueError that says what is wrong and where."""
    content = read_limited(path, MAX_BYTES, "the record")
    try:
        return _from_json(_parsed(content))
    except ValueError as error:
        raise InputError(f"the record {path} is refused: {error}") from None


def person_in(record: Record) -> int | None:
    """The seat of whoever played this game at the table."""
    return record.players.index(PERSON) if record.players and PERSON in record.players else None


def states_of(record: Record) -> Iterator[Array]:
    """The state at the start and after each move, as an array of one. Each replaces the last."""
    game = record.game
    batch = Batch(game, 1, on_illegal="forfeit", restart=False)
    batch.load(game.begun(seed_key(record.seed), record.number, record.set_up))
    state = batch.states[0]
    yield batch.states
    for number, move in enumerate(record.moves, 1):
        if move not in game.legal_names(state):
            legal = ", ".join(game.legal_names(state)) or "none, as the game is over"
            raise InputError(
                f"move {number}, {reprlib.repr(move)}, is illegal; the legal moves are: {legal}"
            )
        batch.advance([game.moves.index(move)])
        game.check_arranged(state)
        yield batch.states
    if record.forfeit is not None:
        batch.advance([game.moves.index(record.forfeit)])
        if state["forfeited"] == NOBODY:
            raise InputError(f"{record.forfeit!r} is no forfeit after move {len(record.moves)}")
        yield batch.states


def _plain_set_up(set_up: Any, game: Game) -> dict[str, Any]:
    """A copy as JSON data, without tuples or numpy's integers."""
    for key in keyed(set_up, "set_up", ()):
        one_of(key, "a key of set_up", GAMES[game.env_id].set_up_keys)
    try:
        return json.loads(json.dumps(dict(set_up), default=operator.index))
    except (TypeError, RecursionError):
        raise InputError(f"set_up must be JSON data, not {reprlib.repr(set_up)}") from None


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
        raise InputError(_why_not_json(error)) from None
    except (ValueError, RecursionError):
        raise InputError("it is not JSON text") from None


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
        raise InputError(f'it is not a game record, which has "format": "{FORMAT}"')
    version: Any = data.get("version")
    check_version(version, max(_HEADS))
    keyed(data, f"its version is {version}, but it", (*_HEADS[version], *_BODY))
    head = {key: data[key] for key in _HEADS[version]}
    game = game_from_json(data["game"], data["options"])
    fields = {key: value for key, value in head.items() if key not in ("game", "options")}
    record = Record(game, moves=data["moves"], **fields)
    _compare_checks(record, head, data["checks"])
    for key, replayed in record._outcome().items():
        if data[key] != replayed:
            raise InputError(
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
            raise InputError(f"it was edited before move 1, in one of {', '.join(head)}")
        if found is None:
            raise InputError(f"it is cut off after move {number - 1} of {len(written) - 1}")
        # An illegal move is the more helpful thing to report.
        replace(record, moves=record.moves[:number], forfeit=None)._outcome()
        change = "was added" if due is None else "is not the move that was saved"
        raise InputError(f"it was edited: move {number}, {record.moves[number - 1]!r}, {change}")
