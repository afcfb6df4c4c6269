"""Our network with its weights, ready to run without torch."""

from functools import cached_property
from typing import Any

import numpy as np

from potion_agents.neural.architecture import Arrays, groups_of, inputs_of
from potion_agents.neural.compiled_pass import ROWS_AT_ONCE, Packed, pack, run_rows
from potion_envs.engine.structs import Array
from potion_envs.util.checks import InputError


class Network:
    """A row's results don't depend on the rows beside it."""

    def __init__(self, arrays: Arrays) -> None:
        self.arrays = arrays
        self.groups = groups_of(arrays)

    def __getstate__(self) -> dict[str, Any]:
        return {"arrays": self.arrays, "groups": self.groups}

    def __call__(self, observations: Array, masks: Array | None = None) -> tuple[Array, Array]:
        """Unmasked logits (n, moves) and values (n,)."""
        rows, size = observations.shape
        if self.inputs[-1] >= size:
            raise InputError(f"the network reads more than {size} inputs")
        weights, plan, scratch_size = self._packed
        scratch = np.empty(min(rows, ROWS_AT_ONCE) * scratch_size, np.float32)
        logits = np.empty((rows, self.arrays["roles"].shape[1]), np.float32)
        values = np.empty(rows, np.float32)
        observations = np.ascontiguousarray(observations, np.float32)
        run_rows(weights, plan, observations, scratch, logits, values)
        return logits, values

    @cached_property
    def inputs(self) -> Array:
        return inputs_of(self.arrays)

    @cached_property
    def _packed(self) -> Packed:
        return pack(self.arrays)
