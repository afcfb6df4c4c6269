"""A rollout: named arrays, each of shape (steps, games, ...)."""

from typing import Any

import numpy as np

from potion_envs.engine.structs import Array


class Rollout(dict[str, Array]):
    def __init__(self, steps: int, *_: Any, **__: Any) -> None:
        """MaskablePPO makes it, with the arguments of a rollout buffer."""
        self.steps = steps

    def put(self, step: int, **arrays: Array) -> None:
        """An array is kept for the next rollout, as allocating it again would be slow."""
        for name, array in arrays.items():
            if name not in self or self[name].shape[1:] != array.shape:
                self[name] = np.zeros((self.steps, *array.shape), array.dtype)
            self[name][step] = array

    def flat(self, name: str) -> Array:
        """A row for each decision."""
        return self[name].reshape(-1, *self[name].shape[2:])
