"""A game as game theory sees it: a tree with chance nodes, and what each seat recalls."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

import numpy as np

from potion_envs.copies import copied
from potion_envs.engine.structs import Array, View
from potion_envs.game import Game
from potion_envs.util.checks import InputError

_BYTE = 256
_SEED_BYTES = 4


class Chance(Protocol):
    """A chance node. It never changes."""

    def outcomes(self) -> list[tuple[int, float]]:
        """With their probabilities, in rising order."""

    def after(self, outcome: int) -> "Node": ...


Node = Chance | Array  # or an array of one state, in which a seat moves or the game is over


class _Seed(NamedTuple):
    """The seed's next byte. The engine draws all further chance from the seed."""

    game: Game
    drawn: bytes = b""

    def outcomes(self) -> list[tuple[int, float]]:
        return [(byte, 1 / _BYTE) for byte in range(_BYTE)]

    def after(self, outcome: int) -> Node:
        drawn = self.drawn + bytes([outcome])
        if len(drawn) < _SEED_BYTES:
            return _Seed(self.game, drawn)
        return self.game.begun(int.from_bytes(drawn), 0, None)


class Tree:
    """Works for any game. A subclass can list its chance outcomes, and shorten its histories."""

    chance_outcomes = _BYTE
    has_recall_tensor = False

    def __init__(self, game: Game) -> None:
        self.game = game
        # No game has more of either.
        self.most_moves, self.most_chance_nodes = 1000 * game.players, _SEED_BYTES

    def root(self) -> Node:
        return _Seed(self.game)

    def settled(self, states: Array) -> Node:
        """The node that a move has led to."""
        return states

    def outcome_name(self, outcome: int) -> str:
        return f"seed byte {outcome}"

    def deals(self) -> Iterator[tuple[Array, float]]:
        """Every start with its probability, in a game that has no chance after that."""
        raise InputError(f"{self.game.title} has too much chance for its whole tree to be searched")

    # An information state is the `news` of each step so far, followed by the `present`.
    def news(self, before: Array | None, move: int | None, after: Node, seat: int) -> str:
        """What a seat learns from a move or, without one, on first seeing the table."""
        if not isinstance(after, np.ndarray):
            return ""
        now = dict(_flattened(self.seen(after, seat)))
        then = {} if before is None else dict(_flattened(self.seen(before, seat)))
        lines = [f"{key} {json.dumps(now[key])}" for key in now if now[key] != then.get(key)]
        if before is not None and move is not None and before["turn"][0] == seat:
            lines.insert(0, f"played {self.game.moves[move]}")
        return "; ".join(lines) + "\n" if lines else ""

    def present(self, states: Array, seat: int) -> str:
        return ""

    def recall_tensor(self, states: Array) -> Array:
        """What an information state's tensor has beside the observation."""
        return np.empty(0, np.float32)

    def seen(self, states: Array, seat: int) -> View:
        """The part of a view from which the rest follows."""
        state = states[0]
        turn = None if state["over"] else int(state["turn"])
        scores = state["scores"][: self.game.players].tolist()
        return {"seat": seat, "turn": turn, "scores": scores, **self.game.describe(state, seat)}


def _flattened(data: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """A view's values by path, with cards by name."""
    if isinstance(data, list) and any(isinstance(item, dict) for item in data):
        data = dict(enumerate(data))
    if not isinstance(data, dict):
        yield path, data
    elif "name" in data:
        yield path, data["name"]
    else:
        yield path, len(data)  # so that what goes away is news too
        for key, value in data.items():
            yield from _flattened(value, f"{path}.{key}".lstrip("."))


def advanced(game: Game, states: Array, moves: Array, rows: Array | None = None) -> Array:
    """Copies of all the states, or of these rows, each after its legal move."""
    after = copied(states, rows)
    by_seat = (len(after), game.players)
    unread, scores = np.empty(by_seat, np.float32), np.empty(by_seat, np.int32)
    active = np.ones(len(after), np.bool_)
    game.kernels.advance(after, moves, active, 0, False, 0.0, 0, unread, active, scores, unread)
    return after


def returns(game: Game, states: Array, reward: str) -> Array:
    """(games, players) for finished games. The engine's float32 would not add up to exactly 0."""
    points = states["won" if reward == "win" else "scores"][:, : game.players].astype(float)
    if reward == "win" and game.has_opponents:
        return points / points.sum(axis=1, keepdims=True)
    return game.margins(points) if reward == "margin" else points
