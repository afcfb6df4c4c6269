"""Recorded games in place of the learner's own, for behaviour cloning."""

import tempfile
from array import array
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from potion_envs.copies import as_bytes
from potion_envs.engine.loops import Outcome
from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_envs.records import MAX_MOVES, Record
from potion_envs.util.checks import seed_key
from potion_training.ppo.league import League
from potion_training.ppo.mix import MixEntry
from potion_training.settings import RunSettings


class Demonstrations(League):
    """Each place replays a recorded game, and then another that is drawn at random.

    The games wait in a temporary file, each as its first state, its taught seats, its moves and
    a flag for each move that says whether its player chose it.
    """

    def __init__(
        self,
        settings: RunSettings,
        largest: Game,
        value_unit: float,
        seed: int,
        games: Iterable[tuple[Record, list[bool]]],
        custom: Mapping[str, Any],
    ) -> None:
        self._file, self._ends = tempfile.TemporaryFile(), array("q", [0])  # noqa: SIM115
        actions = {move: action for action, move in enumerate(largest.moves)}
        for record, seats in games:
            first = record.game.begun(seed_key(record.seed), record.number, record.set_up)
            self._file.write(first.tobytes() + bytes(seats).ljust(largest.players, b"\0"))
            self._file.write(bytes(actions[move] for move in record.moves))
            replaced = set(record.replaced)
            self._file.write(bytes(at + 1 not in replaced for at in range(len(record.moves))))
            self._ends.append(self._file.tell())
        self._rng = np.random.default_rng(seed)
        self._taught_seats = np.zeros((settings.batch_games, largest.players), np.bool_)
        self._moves = np.zeros((settings.batch_games, MAX_MOVES), np.uint8)
        self._chosen = np.zeros(self._moves.shape, np.bool_)
        self._made, self._lengths = np.zeros((2, settings.batch_games), np.int64)
        alone = replace(settings, against=(), league=0.0, mixed_tables=False)
        super().__init__(alone, [MixEntry(largest)], value_unit, seed, None, custom)

    def reset(self) -> Array:
        super().reset()
        self._draw_games(self._rows)
        return self._observe()

    def recorded(self) -> tuple[Array, Array]:
        """The next move in each game, and whether it is the demonstrator's."""
        moves = self._moves[self._rows, self._made].astype(np.int64)
        chosen = self._chosen[self._rows, self._made]
        return moves, self._taught_seats[self._rows, self.seats] & chosen

    def rewards_for(self, outcome: Outcome) -> Array:
        """This comes between a move and the next observation, so new games begin here."""
        rewards = super().rewards_for(outcome)
        self._made += 1
        outcome.done[self._made == self._lengths] = True  # a game that was saved unfinished
        if outcome.done.any():
            self._draw_games(np.flatnonzero(outcome.done))
        return rewards

    def close(self) -> None:
        self._file.close()

    def _draw_games(self, rows: Array) -> None:
        states = as_bytes(self.batch.states)
        numbers = self._rng.integers(len(self._ends) - 1, size=len(rows))
        for row, number in zip(rows, numbers, strict=True):
            start = self._file.seek(self._ends[number])
            stored = np.frombuffer(self._file.read(self._ends[number + 1] - start), np.uint8)
            first, seats, rest = np.split(stored, np.cumsum([states.itemsize, self.players]))
            moves, chosen = np.split(rest, 2)
            states[row], self._taught_seats[row] = first.view(states.dtype)[0], seats
            self._moves[row, : len(moves)], self._chosen[row, : len(moves)] = moves, chosen
            self._made[row], self._lengths[row] = 0, len(moves)
        self._count_from_here()
