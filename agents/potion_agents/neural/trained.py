"""The agents that play by a trained policy, without torch."""

import warnings
from abc import abstractmethod
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from potion_agents.agent import Agent, checksum_of
from potion_agents.catalogue import strategies_of
from potion_agents.neural.network import Network
from potion_agents.neural.policy import Policy, load_policy
from potion_envs.batch import ONLY_ROW, Batch
from potion_envs.catalogue import env_id_of, name_of
from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_envs.util.checks import InputError, number

CHAMPIONS = Path(__file__).parents[1] / "champions"
# The first that has a game's weights is taken. Those of a numbered name never change.
CHAMPION_FOLDERS = {
    "champion": ("v4", "v3", "v2"),
    "champion-v1": ("v1",),
    "champion-v2": ("v2",),
    "champion-v3": ("v3", "v2"),
}
# Rows in one pass through the network: their observations then stay in the processor's cache.
_CHUNK = 512
_load_once = cache(load_policy)  # several names and games lead to one file


class NetworkAgent(Agent):
    """Plays its likeliest move at temperature 0, and samples more freely the higher it is."""

    def __init__(self, name: str, game: str, seed: int | None = 0, temperature: float = 0) -> None:
        super().__init__(name, game, seed)
        self.temperature = number(temperature, "temperature", 0)

    @abstractmethod
    def policy_for(self, game: Game) -> Policy: ...

    def policy_to_play(self, game: Game) -> Policy:
        """`policy_for`, with a warning of any rules, challenge or cards that it never saw."""
        policy = self.policy_for(game)
        if game.options not in policy.trained_on:
            for unseen in game.unseen_by(policy.trained_on):
                warnings.warn(f"{self.name} {unseen}", stacklevel=1)
        return policy

    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        chunks = range(0, len(rows), _CHUNK)
        logits = np.concatenate([self._assess(batch, rows[at : at + _CHUNK])[0] for at in chunks])
        if self.temperature == 0:
            return logits.argmax(axis=1)
        cumulative = softmax(logits, self.temperature).cumsum(axis=1)
        target = (noise % 2**48) / 2**48 * cumulative[:, -1]
        return (cumulative <= target[:, None]).sum(axis=1)

    def assess(self, batch: Batch) -> tuple[Array, Array]:
        """`probabilities` (games, moves) and `value` (games,) for the seats on turn in a batch.

        Both are 0 where the game is over.
        """
        self._check_game(batch.game.name)
        probabilities = np.zeros((batch.size, len(batch.moves)))
        values, running = np.zeros(batch.size), np.flatnonzero(~batch.over)
        for start in range(0, len(running), _CHUNK):
            rows = running[start : start + _CHUNK]
            logits, values[rows] = self._assess(batch, rows)
            probabilities[rows] = softmax(logits, self.temperature or 1.0)
        return probabilities, values

    def probabilities(self, view: Mapping[str, Any]) -> dict[str, float]:
        """Each legal move's probability at the agent's temperature, or as trained if that is 0."""
        batch = self._batch_from(view)
        logits = self._assess(batch, ONLY_ROW)[0]
        shares = softmax(logits, self.temperature or 1.0)[0]
        return {batch.moves[m]: float(shares[m]) for m in np.flatnonzero(logits[0] > -np.inf)}

    def value(self, view: Mapping[str, Any]) -> float:
        """The training reward that the network still expects in this game, in points."""
        return float(self._assess(self._batch_from(view), ONLY_ROW)[1][0])

    def _assess(self, batch: Batch, rows: Array) -> tuple[Array, Array]:
        policy = self.policy_to_play(batch.game)
        return policy.assess(*policy.inputs(batch, rows))


class Trained(NetworkAgent):
    def __init__(
        self, name: str, policy: Policy, seed: int | None = 0, temperature: float = 0
    ) -> None:
        super().__init__(name, policy.game, seed, temperature)
        self.policy = policy

    @property
    def checksum(self) -> str:
        network = self.policy.network
        arrays = network.arrays.values() if isinstance(network, Network) else ()
        return checksum_of(*(each.tobytes() for each in arrays), getattr(network, "model", b""))

    def policy_for(self, game: Game) -> Policy:
        if (trained_on := env_id_of(self.policy.game)) != game.env_id:
            raise InputError(f"{self.name} was trained on {trained_on}, not on {game.env_id}")
        return self.policy


class Champion(NetworkAgent):
    """The shipped policy for whichever edition, mode or challenge is on the table."""

    def policy_for(self, game: Game) -> Policy:
        names = strategies_of(game.name).speciality(game), game.published_variant
        return _shipped(CHAMPION_FOLDERS[self.name.partition("@")[0]], game.env_id, names)


@cache
def _shipped(folders: tuple[str, ...], env_id: str, names: tuple[str, ...]) -> Policy:
    game = name_of(env_id)
    files = [CHAMPIONS / at / f"{game}-{name}.safetensors" for at in folders for name in names]
    return _load_once(next(filter(Path.exists, files), files[-1]), env_id)


def softmax(logits: Array, temperature: float) -> Array:
    with np.errstate(over="ignore"):
        weights = np.exp((logits - logits.max(axis=1, keepdims=True)).astype(float) / temperature)
    return weights / weights.sum(axis=1, keepdims=True)
