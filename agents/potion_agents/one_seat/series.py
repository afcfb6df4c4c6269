"""The randomness in each row of a Gymnasium env: deals, seats and agents' moves."""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
from gymnasium import Env
from gymnasium.vector import VectorEnv

from potion_agents.agent import Agent
from potion_envs.batch import Batch
from potion_envs.engine.structs import Array
from potion_envs.util.checks import MAX_SEED, seed_key, whole

_MAX_GYMNASIUM_SEED = 2**128 - 1  # what it draws for an env that was never seeded

Seeded = Env[Any, Any] | VectorEnv[Any, Any, Any]


def checked_seed(seed: Any) -> int | None:
    return None if seed is None else whole(seed, "seed", 0, _MAX_GYMNASIUM_SEED)


class Series:
    """Each place plays a series of one seed's games.

    Places that share the env's seed take its games in turn. One that has a seed of its own
    plays them all, with a generator of its own, as a single env would.
    """

    def __init__(self, size: int, agents: Sequence[Agent]) -> None:
        self.agents = [_SeededByPlace(agent, size) for agent in agents]
        self.keys = np.zeros(size, np.int64)
        self.numbers = np.zeros(size, np.int64)
        self._has_own_seed = np.zeros(size, np.bool_)
        self._generators: dict[int, np.random.Generator] = {}

    def reset(
        self, rows: Array, seeds: int | Sequence[int | None] | None, env: Seeded, first: bool
    ) -> None:
        """Turn these places to the first games of their seeds, or without one to the next."""
        if isinstance(seeds, int):
            self._has_own_seed[rows] = False
            self._start(rows, rows, seeds, env.np_random)
            return
        if seeds is not None:
            has_seed = np.array([seeds[row] is not None for row in rows], np.bool_)
            for row in rows[has_seed].tolist():
                self._has_own_seed[row] = True
                self._generators[row] = np.random.default_rng(seeds[row])
                self._start(row, 0, seeds[row], self._generators[row])
            rows = rows[~has_seed]
        # An env that was never seeded, or was handed a generator, deals as its generator says.
        if first or not 0 <= cast(int, env.np_random_seed) <= MAX_SEED:
            sharing = rows[~self._has_own_seed[rows]]
            self._start(sharing, sharing, None, env.np_random)
            rows = rows[self._has_own_seed[rows]]
        self.go_on(rows)

    def go_on(self, rows: Array) -> None:
        self.numbers[rows] += np.where(self._has_own_seed[rows], 1, len(self.numbers))

    def draw_seats(self, rows: Array, players: int, env: Seeded) -> Array:
        own, seats = self._has_own_seed[rows], np.empty(len(rows), np.int64)
        seats[~own] = env.np_random.integers(players, size=np.count_nonzero(~own))
        seats[own] = [self._generators[row].integers(players) for row in rows[own].tolist()]
        return seats

    def _start(
        self, rows: Array | int, numbers: Array | int, seed: int | None, rng: np.random.Generator
    ) -> None:
        self.keys[rows] = _drawn_key(rng) if seed is None or seed > MAX_SEED else seed_key(seed)
        self.numbers[rows] = numbers
        for agent in self.agents:
            agent.keys[rows] = _drawn_key(rng)


def _drawn_key(rng: np.random.Generator) -> int:
    return seed_key(rng.integers(MAX_SEED, dtype=np.uint64))


class _SeededByPlace(Agent):
    """Another agent, with a seed for each place. The agent itself is never reseeded."""

    def __init__(self, agent: Agent, size: int) -> None:
        super().__init__(agent.name, agent.game)
        self._agent, self.is_slow_to_ask = agent, agent.is_slow_to_ask
        self.keys = np.full(size, agent._key)

    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        return self._agent.pick(batch, rows, noise)

    def _keys_for(self, rows: Array) -> Array:
        return self.keys[rows]
