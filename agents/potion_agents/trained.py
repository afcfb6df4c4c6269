"""The agents that play by a trained policy, with numpy alone."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from potion_agents.agent import ONLY_ROW, Agent
from potion_agents.policy import Policy, load_policy
from potion_envs.batch import Batch
from potion_envs.game import Game
from potion_envs.structs import Array

CHAMPIONS = Path(__file__).parent / "champions"
# Rows in one pass through the network: the activations then stay in the processor's cache.
_CHUNK = 512


class NetworkAgent(Agent):
    """Plays its likeliest move at temperature 0, and samples more freely the higher it is."""

    def __init__(self, name: str, game: str, seed: int | None = 0, temperature: float = 0) -> None:
        super().__init__(name, game, seed)
        if not isinstance(temperature, int | float | np.number) or not 0 <= temperature < math.inf:
            raise ValueError(f"temperature must be a number, 0 or more, not {temperature!r}")
        self.temperature = float(temperature)

    @abstractmethod
    def policy_for(self, game: Game) -> Policy: ...

    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        chunks = range(0, len(rows), _CHUNK)
        logits = np.concatenate([self._assess(batch, rows[at : at + _CHUNK])[0] for at in chunks])
        if self.temperature == 0:
            return logits.argmax(axis=1)
        cumulative = _softmax(logits, self.temperature).cumsum(axis=1)
        target = (noise % 2**48) / 2**48 * cumulative[:, -1]
        return (cumulative <= target[:, None]).sum(axis=1)

    def probabilities(self, view: Mapping[str, Any]) -> dict[str, float]:
        """Each legal move's probability at the agent's temperature, or as trained if that is 0."""
        batch = self._batch_from(view)
        logits = self._assess(batch, ONLY_ROW)[0]
        chances = _softmax(logits, self.temperature or 1.0)[0]
        return {batch.moves[m]: float(chances[m]) for m in np.flatnonzero(logits[0] > -np.inf)}

    def value(self, view: Mapping[str, Any]) -> float:
        """The training reward that the network still expects in this game, in points."""
        return float(self._assess(self._batch_from(view), ONLY_ROW)[1][0])

    def _assess(self, batch: Batch, rows: Array) -> tuple[Array, Array]:
        policy = self.policy_for(batch.game)
        observations, masks, _ = batch.observe(rows)
        logits, values = policy.network(observations)
        return np.where(masks, logits, -np.inf), values * policy.value_unit


class Trained(NetworkAgent):
    def __init__(
        self, name: str, policy: Policy, seed: int | None = 0, temperature: float = 0
    ) -> None:
        super().__init__(name, policy.game, seed, temperature)
        self.policy = policy

    def policy_for(self, game: Game) -> Policy:
        return self.policy


class Champion(NetworkAgent):
    """The shipped policy for whichever edition or mode is on the table."""

    def policy_for(self, game: Game) -> Policy:
        return _shipped(game.name, game.variant)


@cache
def _shipped(game: str, variant: str) -> Policy:
    return load_policy(CHAMPIONS / f"{game}-{variant}.safetensors", game)


def _softmax(logits: Array, temperature: float) -> Array:
    with np.errstate(over="ignore"):
        weights = np.exp((logits - logits.max(axis=1, keepdims=True)).astype(float) / temperature)
    return weights / weights.sum(axis=1, keepdims=True)
