"""A network for search, which remembers its results: rollouts meet many positions twice."""

import numpy as np

from potion_agents.neural.network import Network
from potion_agents.neural.policy import Policy
from potion_envs.batch import Batch
from potion_envs.engine.chance import derive
from potion_envs.engine.compiled import kernel, wide
from potion_envs.engine.structs import Array

_ROWS_AT_ONCE = 512  # whose observations fit the processor's cache
_MOST_KNOWN = 500_000


class Evaluator:
    def __init__(self, policy: Policy, observation_size: int) -> None:
        self._policy = policy
        network = policy.network
        self._inputs = (
            network.inputs if isinstance(network, Network) else np.arange(observation_size)
        )
        self._known: dict[int, tuple[int, float]] = {}

    def logits(self, batch: Batch, rows: Array) -> Array:
        """For the seats on turn, with -inf for illegal moves."""
        return self._run(*batch.observe(rows)[:2])[0]

    def moves_and_values(self, batch: Batch, rows: Array) -> tuple[Array, Array]:
        """The likeliest move of each seat on turn, and the training reward that it expects."""
        if len(self._known) > _MOST_KNOWN:
            self._known.clear()
        found: list[tuple[int, float]] = []
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            found += self._look_up(*batch.observe(rows[start : start + _ROWS_AT_ONCE])[:2])
        both = np.array(found).reshape(-1, 2)
        return both[:, 0].astype(np.int64), both[:, 1]

    def _look_up(self, observations: Array, masks: Array) -> list[tuple[int, float]]:
        hashes = np.empty(len(masks), np.int64)
        _hash_inputs(observations.view(np.uint32), self._inputs, masks, hashes)
        keys, known = hashes.tolist(), self._known
        if new := {key: row for row, key in enumerate(keys) if key not in known}:
            rows = list(new.values())
            logits, values = self._run(observations[rows], masks[rows])
            results = zip(logits.argmax(axis=1).tolist(), values.tolist(), strict=True)
            known.update(zip(new, results, strict=True))
        return [known[key] for key in keys]

    def _run(self, observations: Array, masks: Array) -> tuple[Array, Array]:
        logits, values = self._policy.network(observations, masks)
        return np.where(masks, logits, -np.inf), values * self._policy.value_unit


@kernel
def _hash_inputs(bits: Array, inputs: Array, masks: Array, hashes: Array) -> None:
    for row in range(len(hashes)):
        total = 0
        for place in inputs:
            total ^= derive(wide(bits[row, place]), place)
        for move in range(masks.shape[1]):
            total ^= masks[row, move] * derive(-1, move)
        hashes[row] = total
