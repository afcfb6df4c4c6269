"""A network for search, which can remember its results where rollouts meet positions twice."""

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
    def __init__(self, policy: Policy, memoise: bool = True) -> None:
        self._policy, self._memoise = policy, memoise
        self._inputs = policy.network.inputs if isinstance(policy.network, Network) else None
        self._known: dict[int, tuple[int, float]] = {}

    def moves_and_values(self, batch: Batch, rows: Array) -> tuple[Array, Array]:
        """The likeliest move of each seat on turn, and the training reward that it expects."""
        if len(self._known) > _MOST_KNOWN:
            self._known.clear()
        find = self._look_up if self._memoise else self._assess
        found: list[tuple[int, float]] = []
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            found += find(*self._policy.inputs(batch, rows[start : start + _ROWS_AT_ONCE]))
        both = np.array(found).reshape(-1, 2)
        return both[:, 0].astype(np.int64), both[:, 1]

    def _assess(self, *inputs: Array) -> list[tuple[int, float]]:
        logits, values = self._policy.assess(*inputs)
        return list(zip(logits.argmax(axis=1).tolist(), values.tolist(), strict=True))

    def _look_up(self, observations: Array, masks: Array, *plays: Array) -> list[tuple[int, float]]:
        hashes, bits = np.empty(len(masks), np.int64), observations.view(np.uint32)
        if plays:  # the same table may have been reached in another order
            bits = np.hstack([bits, plays[0].reshape(len(bits), -1).astype(np.uint32)])
        read = np.arange(bits.shape[1]) if self._inputs is None else self._inputs
        _hash_inputs(bits, read, masks, hashes)
        keys, known = hashes.tolist(), self._known
        if new := {key: row for row, key in enumerate(keys) if key not in known}:
            rows = list(new.values())
            results = self._assess(*(each[rows] for each in (observations, masks, *plays)))
            known.update(zip(new, results, strict=True))
        return [known[key] for key in keys]


@kernel
def _hash_inputs(bits: Array, inputs: Array, masks: Array, hashes: Array) -> None:
    for row in range(len(hashes)):
        total = 0
        for place in inputs:
            total ^= derive(wide(bits[row, place]), place)
        for move in range(masks.shape[1]):
            total ^= masks[row, move] * derive(-1, move)
        hashes[row] = total
