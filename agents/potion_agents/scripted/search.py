"""The agent that samples games from what it knows, and plays each move out in them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from potion_agents.agent import Agent
from potion_agents.catalogue import strategies_of
from potion_envs.batch import Batch
from potion_envs.engine.structs import Array
from potion_envs.util.checks import whole

MAX_BUDGET = 100_000
# Compiled code cannot be interrupted, so it returns to Python after this many sampled games.
_SAMPLES_A_CALL = 64


class Search(Agent):
    """`budget` is the number of sampled games in which the best moves are played out."""

    def __init__(
        self, name: str, game: str, seed: int | None = 0, budget: int | None = None
    ) -> None:
        super().__init__(name, game, seed)
        given = strategies_of(self.game).playouts.budget if budget is None else budget
        self.budget = whole(given, "search's budget", 1, MAX_BUDGET)

    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        keyed_rows = zip(rows.tolist(), noise.tolist(), strict=True)
        moves = [_Decision(batch, row, key, self.budget).race() for row, key in keyed_rows]
        return np.array(moves, np.int64)

    def values(self, view: Mapping[str, Any]) -> dict[str, float]:
        """Each legal move's mean result over all the budget's sampled games. Higher is better."""
        batch = self._batch_from(view)
        decision = _Decision(batch, 0, int(self._fresh_noise()[0]), self.budget)
        decision.play_out(decision.legal, decision.budget)
        return {batch.moves[m]: float(decision.totals[m] / decision.budget) for m in decision.legal}


class _Decision:
    """The playouts so far for the seat on turn in one game."""

    def __init__(self, batch: Batch, row: int, noise: int, budget: int) -> None:
        self._playouts = strategies_of(batch.game.name).playouts
        self._position = (batch.states, row, noise)
        self._scratch = np.zeros(2, batch.game.dtype)
        self._samples = 0
        self._biases = np.zeros(len(batch.moves))
        self._playouts.fill_biases(*self._position, self._scratch, self._biases)
        state = batch.states[row]
        seats = int(state["players"]) if self._playouts.divides_budget else 1
        self.budget = max(1, budget // seats)
        self.legal = np.sort(state["legal"][: state["legal_count"]]).astype(np.int64)
        self.totals = np.zeros(len(batch.moves))

    def play_out(self, moves: Array, samples: int) -> None:
        """Bring these moves up to that many sampled games."""
        while self._samples < samples:
            end = min(samples, self._samples + _SAMPLES_A_CALL)
            self._playouts.add_utilities(
                *self._position, moves, self._samples, end, self._scratch, self.totals
            )
            self._samples = end

    def race(self) -> int:
        """The best move by successive halving: each time, the better half get twice the samples."""
        moves = self.legal[self._biases[self.legal] > -np.inf]
        if len(moves) == 1:
            return int(moves[0])
        halvings = min(self._playouts.halvings, max(0, (len(moves) - 1).bit_length() - 1))
        for still_to_come in range(halvings, -1, -1):
            self.play_out(moves, max(1, self.budget >> still_to_come))
            merits = self.totals[moves] / self._samples + self._biases[moves]
            moves = moves[np.argsort(-merits, kind="stable")[: (len(moves) + 1) // 2]]
        return int(moves[0])
