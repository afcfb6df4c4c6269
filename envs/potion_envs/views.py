"""From a game to all that one seat knows of it, and back."""

import reprlib
from collections.abc import Mapping
from typing import Any

from potion_envs.engine.structs import Array, View
from potion_envs.engine.table import NOBODY
from potion_envs.game import Game
from potion_envs.util.checks import flag, keyed, seed_key, whole, with_integers


def view_of(game: Game, state: Any, seat: int | None) -> View:
    """Plain JSON data: what a seat knows or, without a seat, what everyone does."""
    over = bool(state["over"])
    turn = None if over else int(state["turn"])
    forfeited = int(state["forfeited"])
    return {
        "game": game.env_id,
        "options": _copied(game.options),
        "seat": seat,
        "turn": turn,
        "legal": game.legal_names(state) if seat == turn else [],
        "scores": state["scores"][: game.players].tolist(),
        "over": over,
        "winners": [other for other, won in enumerate(state["won"].tolist()) if won],
        "forfeited": None if forfeited == NOBODY else forfeited,
        **game.describe(state, seat),
    }


def states_from_view(game: Game, view: Mapping[str, Any], seed: int | None) -> Array:
    """One full game that agrees with the view, with all that it hides drawn from the seed."""
    keyed(view, "the view", ("seat", "turn", *game.view_keys))
    view = {key: with_integers(value) for key, value in view.items() if key != "options"}
    states = game.blank()
    try:
        seat = whole(view["seat"], "seat", 0, game.players - 1)
        _restore_shared(game, states[0], view)
        game.restore(states, view)
    except ValueError as error:
        raise ValueError(f"the view is impossible: {error}") from None
    key = seed_key(seed)
    states["seed"], states["rewarded"] = key, states["scores"]
    game.kernels.redraw(states, seat, key)
    _check_agreement(view, view_of(game, states[0], seat))
    if not states[0]["over"] and not states[0]["legal_count"]:
        raise ValueError("the view is impossible: the seat on turn has no move, yet over is false")
    return states


def _restore_shared(game: Game, state: Any, view: Mapping[str, Any]) -> None:
    last_seat = game.players - 1
    over = state["over"] = flag(view.get("over", False), "over")
    if not over:
        state["turn"] = whole(view["turn"], "turn", 0, last_seat)
    state["forfeited"] = NOBODY
    if over and view.get("forfeited") is not None:
        offender = whole(view["forfeited"], "forfeited", 0, last_seat)
        state["forfeited"] = state["turn"] = offender
        for seat in range(game.players):
            state["won"][seat] = game.has_opponents and seat != offender


def _check_agreement(given: Mapping[str, Any], rebuilt: View) -> None:
    """Keys that follow from the others may be left out, but not be wrong."""
    for key, expected in rebuilt.items():
        if key in given:
            _check_value(given[key], expected, key)


def _check_value(given: Any, expected: Any, name: str) -> None:
    if isinstance(given, type(expected)) and given == expected:
        return
    if isinstance(expected, dict) and isinstance(given, Mapping):
        for key in expected:
            if key in given:
                _check_value(given[key], expected[key], f"{name}.{key}")
        return
    if isinstance(expected, dict) and isinstance(given, str) and given == expected.get("name"):
        return
    if isinstance(expected, list) and isinstance(given, list | tuple):
        words = all(isinstance(item, str) for item in (*given, *expected))
        if words and sorted(given) == sorted(expected):
            return
        if not words and len(given) == len(expected):
            for place, pair in enumerate(zip(given, expected, strict=True)):
                _check_value(*pair, f"{name}[{place}]")
            return
    elif not hasattr(given, "__len__") and given == expected:
        return
    raise ValueError(
        f"the view is impossible: {name} is {reprlib.repr(given)}, "
        f"but the rest of the view makes it {expected!r}"
    )


def _copied(data: Any) -> Any:
    """A deep copy of JSON data, several times faster than the general one."""
    if isinstance(data, dict):
        return {key: _copied(value) for key, value in data.items()}
    return [_copied(item) for item in data] if isinstance(data, list) else data
