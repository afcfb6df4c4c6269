"""From a game to all that one seat knows of it, and back."""

import marshal
import reprlib
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from potion_envs.catalogue import game_class, game_from_json
from potion_envs.copies import copied, determinize
from potion_envs.engine.structs import Array, View
from potion_envs.engine.table import MAX_SEATS, NOBODY, read_base_state
from potion_envs.game import Game
from potion_envs.util.checks import Fields, InputError, seed_key, with_integers
from potion_envs.util.schemas import FLAG, Schema, array, integer, mapping, or_null, word

# Only a key for the cache, quick and exact in types. Later versions vary with reference counts.
_MARSHAL_VERSION = 2
_ATOMS = {str, int, bool, type(None)}


def view_of(game: Game, state: Any, seat: int | None) -> View:
    """Plain JSON data: what a seat knows or, without a seat, what everyone does."""
    return {
        "game": game.env_id,
        "options": json_copy(game.options),
        **_described(game, state, seat),
    }


def _described(game: Game, state: Any, seat: int | None) -> View:
    base = read_base_state(state)
    turn = None if base.over else base.turn
    legal = sorted(base.legal[: base.legal_count]) if seat == turn else ()
    return {
        "seat": seat,
        "turn": turn,
        "legal": [game.moves[move] for move in legal],
        "scores": list(base.scores[: base.players]),
        "over": base.over,
        "winners": [other for other, won in enumerate(base.won) if won] if base.over else [],
        "forfeited": None if base.forfeited == NOBODY else base.forfeited,
        **game.describe(state, seat),
    }


def view_schema(name: str) -> Schema:
    """It requires the keys that every view needs. Only `read_view` knows what is possible."""
    game, seat = game_class(name), integer(0, MAX_SEATS - 1)
    own = game.view_schema
    shared = {
        "game": word([game.env_id]),
        "options": mapping(game.option_schemas, ["players"]) | {"additionalProperties": False},
        "seat": or_null(seat),
        "turn": or_null(seat),
        "legal": array(word(game.moves)),
        "scores": array(integer(None), 1, MAX_SEATS),
        "over": FLAG,
        "winners": array(seat),
        "forfeited": or_null(seat),
    }
    required = ("game", "options", "seat", "turn", *own["required"])
    return {"title": f"A view of {game.title}", **mapping(shared | own["properties"], required)}


class Position(NamedTuple):
    """A checked view, from which full games can be sampled."""

    game: Game
    seat: int
    states: Array  # one game that agrees with the view: the first sample of seed 0

    def sample(self, seed: int | None, size: int = 1) -> Array:
        """Full games that agree with the view, with all that it hides drawn from the seed."""
        states = copied(self.states, np.zeros(size, np.int64))
        determinize(self.game, states, self.seat, seed_key(seed))
        return states


def read_view(view: Mapping[str, Any]) -> Position:
    """Check a view."""
    head = Fields(view, "the view")
    env_id, options = head["game"], head["options"]
    with suppress(ValueError):
        game, blank = _game_of(marshal.dumps((env_id, options), _MARSHAL_VERSION))
        return _read(game, copied(blank), view)
    # It has a fault, floats for integers, or types that JSON lacks.
    game = game_from_json(env_id, with_integers(options))
    return _read(game, game.blank(), with_integers(view))


@lru_cache(maxsize=8)
def _game_of(packed: bytes) -> tuple[Game, Array]:
    """Cached, because checking a card set takes far longer than checking a view."""
    game = game_from_json(*with_integers(marshal.loads(packed)))
    return game, game.blank()


def _read(game: Game, states: Array, view: Mapping[str, Any]) -> Position:
    state, fields = states[0], Fields(view, "it", prefix="")
    try:
        seat = fields.whole("seat", game.players - 1)
        _restore_shared(game, state, fields)
        game.restore(states, fields)
    except ValueError as error:
        raise InputError(f"the view is impossible: {error}") from None
    state["rewarded"] = state["scores"]
    determinize(game, states, seat, 0)
    _check_agreement(view, _described(game, state, seat))
    if not state["over"] and not state["legal_count"]:
        raise InputError("the view is impossible: the seat on turn has no move, yet over is false")
    return Position(game, seat, states)


def _restore_shared(game: Game, state: Any, view: Fields) -> None:
    over = state["over"] = "over" in view.data and view.flag("over")
    if view["turn"] is not None or not over:
        state["turn"] = view.whole("turn", game.players - 1)
    state["forfeited"] = NOBODY
    if over and view.data.get("forfeited") is not None:
        offender = view.whole("forfeited", game.players - 1)
        state["forfeited"] = state["turn"] = offender
        for seat in range(game.players):
            state["won"][seat] = game.has_opponents and seat != offender


def _check_agreement(given: Any, expected: Any, name: str = "") -> None:
    """Derived keys are optional, but must be right if present."""
    if isinstance(expected, dict) and isinstance(given, Mapping):
        for key, own in expected.items():
            if key in given and not (type(given[key]) is type(own) and given[key] == own):
                _check_agreement(given[key], own, f"{name}.{key}" if name else key)
        return
    if isinstance(expected, dict) and isinstance(given, str) and given == expected.get("name"):
        return
    if isinstance(expected, list) and isinstance(given, list | tuple):
        words = all(isinstance(item, str) for item in (*given, *expected))
        if words and sorted(given) == sorted(expected):
            return
        if not words and len(given) == len(expected):
            for place, pair in enumerate(zip(given, expected, strict=True)):
                _check_agreement(*pair, f"{name}[{place}]")
            return
    elif (isinstance(given, str) or not hasattr(given, "__len__")) and given == expected:
        return
    raise InputError(
        f"the view is impossible: {name} is {reprlib.repr(given)}, "
        f"but the rest of the view makes it {expected!r}"
    )


def json_copy(data: Any) -> Any:
    """A deep copy of JSON data, several times faster than the general one."""
    if isinstance(data, dict):
        return {k: v if type(v) in _ATOMS else json_copy(v) for k, v in data.items()}
    if isinstance(data, list):
        return [item if type(item) in _ATOMS else json_copy(item) for item in data]
    return data
