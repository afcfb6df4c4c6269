"""Whatever picks moves: from one view, or for a whole batch."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from potion_envs.batch import ONLY_ROW, Batch, batch_of
from potion_envs.catalogue import game_class
from potion_envs.engine.structs import Array
from potion_envs.util.checks import InputError, seed_key
from potion_envs.views import read_view


class Agent(ABC):
    is_slow_to_ask = False  # if so, it is asked about as many games at once as can be

    def __init__(self, name: str, game: str, seed: int | None = 0) -> None:
        self.name = name
        self.game = game_class(game).name
        self.reseed(seed)

    def __repr__(self) -> str:
        return f"<{self.game} agent {self.name}>"

    @property
    def checksum(self) -> str | None:
        """Of the user's files that it was made from, if any."""
        return None

    def reseed(self, seed: int | None) -> None:
        self._key = seed_key(seed)
        self._rng = np.random.default_rng(self._key % 2**64)

    @abstractmethod
    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        """A move for each of these games. `noise` holds a random key for each decision."""

    def act(self, batch: Batch, where: ArrayLike | None = None) -> Array:
        """An action for whoever is on turn in each game; 0 where `where` is false."""
        self._check_game(batch.game.name)
        rows = np.flatnonzero(batch.selection(where) & ~batch.states["over"])
        actions = np.zeros(batch.size, np.int64)
        if len(rows):
            actions[rows] = self.pick(batch, rows, batch.noise(rows, self._keys_for(rows)))
        return actions

    def choose(self, view: Mapping[str, Any], memory: dict[Any, Any] | None = None) -> str:
        """The name of a move for the seat whose view this is.

        `memory` is for a bot that asks for one: the caller keeps a dict for each seat of each game.
        """
        batch = self._batch_from(view)
        return batch.moves[self.pick(batch, ONLY_ROW, self._fresh_noise())[0]]

    def _keys_for(self, rows: Array) -> Array:
        return np.full(len(rows), self._key, np.int64)

    def _fresh_noise(self) -> Array:
        return np.array([self._rng.bit_generator.random_raw() >> 1])

    def _batch_from(self, view: Mapping[str, Any]) -> Batch:
        batch = batch_on_turn(view)
        self._check_game(batch.game.name)
        return batch

    def _check_game(self, name: str) -> None:
        if name != self.game:
            raise InputError(f"the agent {self.name} plays {self.game}, not {name}")


def batch_on_turn(view: Mapping[str, Any]) -> Batch:
    """A batch of one game that agrees with the view of a seat on turn."""
    position = read_view(view)
    batch = batch_of(position.game, position.states)
    if batch.states[0]["over"]:
        raise InputError("there is no move to choose: the game is over")
    seat, turn = position.seat, int(view["turn"])
    if turn != seat:
        raise InputError(f"it is not seat {seat}'s turn, but seat {turn}'s")
    return batch


def checksum_of(*contents: bytes) -> str:
    """The same in any order."""
    digests = sorted(hashlib.sha256(each).digest() for each in contents)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]
