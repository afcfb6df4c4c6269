"""The games behind both Gymnasium environments, as the learner's seat meets them."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import ArrayLike

from potion_agents.agent import Agent
from potion_agents.loading import AgentSpec, load_agent
from potion_agents.seating import CALLER, Seating
from potion_envs.batch import Batch, Outcome
from potion_envs.catalogue import make_game
from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_envs.util.checks import MAX_SEED, whole

Against = AgentSpec | Sequence[AgentSpec]


class Episodes:
    """A finished game stays on the table, to be observed, until the next step replaces it."""

    def __init__(
        self,
        game: str,
        size: int,
        *,
        against: Against = "greedy",
        seat: int | None = None,
        reward: str = "score",
        on_illegal: str = "forfeit",
        **options: Any,
    ) -> None:
        self.game = make_game(game, **options)
        self.batch = Batch(self.game, size, reward=reward, on_illegal=on_illegal, restart=False)
        players = self.game.players
        self._fixed_seat = None if seat is None else whole(seat, "seat", 0, players - 1)
        agents, self._chairs_from_learner = _load_others(against, self.game)
        self._seating = Seating(self.batch, agents, np.full((size, players), CALLER))
        self._rows = np.arange(size)
        self.seats = np.zeros(size, np.int64)
        # What the others' moves paid the learner before its first one.
        self._owed = np.zeros(size, np.float32)
        self._begun = False

    @property
    def states(self) -> Array:
        if not self._begun:
            raise ResetNeeded("call reset() first")
        return self.batch.states

    def reset(
        self, seed: int | None, options: Mapping[str, Any] | None, rng: np.random.Generator
    ) -> None:
        """Begin the first games of a seed, or without one the next games."""
        if options:
            raise ValueError("reset takes no options: give the game's options to gymnasium.make")
        if seed is None and self._begun:
            self._begin_next(self._rows)
        else:
            self.batch.reset(seed)
            for agent in self._seating.agents:
                agent.reseed(int(rng.integers(MAX_SEED, dtype=np.uint64)))
        self._begun = True
        self._take_seats(self._rows, rng)
        self._owed = self._own_rewards(self._seating.let_agents_play())

    def step(self, actions: ArrayLike, rng: np.random.Generator) -> Array:
        """The learner's rewards up to its next decision. A finished game ignores its action."""
        over = self.states["over"].copy()
        outcome = self.batch.advance(actions, ~over)
        if over.any():
            self._begin_next(self._rows[over])
            self._take_seats(self._rows[over], rng)
        rewards = self._own_rewards(self._seating.let_agents_play(outcome)) + self._owed
        self._owed = np.where(over, rewards, 0)
        return np.where(over, 0, rewards)

    def observe(self) -> tuple[Array, Array]:
        """Observations and masks, from the learner's seat even when the game is over."""
        over = self.states["over"]
        observations, masks, _ = self.batch.observe()
        for seat in set(self.seats[over].tolist()):
            rows = np.flatnonzero(over & (self.seats == seat))
            observations[rows] = self.game.observe(self.states, rows, seat)[0]
        return observations, masks

    def results(self) -> dict[str, Array]:
        """How each game ended for the learner. They mean nothing until it is over."""
        won = self.states["won"]
        sharers = np.maximum(1, won.sum(axis=1)) if self.game.has_opponents else 1
        return {
            "score": self.states["scores"][self._rows, self.seats],
            "win": won[self._rows, self.seats].astype(float) / sharers,
            "forfeited": self.states["forfeited"] == self.seats,
        }

    def _begin_next(self, rows: Array) -> None:
        fresh = self.states[rows]
        fresh["number"] += self.batch.size
        self.game.kernels.begin(fresh)
        self.states[rows] = fresh

    def _take_seats(self, rows: Array, rng: np.random.Generator) -> None:
        players = self.game.players
        fixed = self._fixed_seat
        self.seats[rows] = rng.integers(players, size=len(rows)) if fixed is None else fixed
        steps_from_learner = (np.arange(players) - self.seats[rows, None]) % players
        self._seating.chairs[rows] = self._chairs_from_learner[steps_from_learner]

    def _own_rewards(self, outcome: Outcome) -> Array:
        return outcome.reward[self._rows, self.seats]


def _load_others(against: Against, game: Game) -> tuple[list[Agent], Array]:
    """The agents, and who sits at each number of steps to the learner's left."""
    others = game.players - 1
    specs: list[Any] = list(against) if isinstance(against, list | tuple) else [against]
    if len(specs) not in (1, others):
        raise ValueError(f"against must be one agent or a list of {others}, not of {len(specs)}")
    # Copies, because a reset reseeds them.
    agents = [copy.copy(load_agent(spec, game.env_id)) for spec in specs]
    return agents, np.array([CALLER, *(step % len(agents) for step in range(others))])
