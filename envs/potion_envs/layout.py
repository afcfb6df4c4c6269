"""The named fields of a flat observation."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import get_args, get_type_hints

import numpy as np

from potion_envs.engine.structs import Array


@dataclass(frozen=True)
class Field:
    shape: tuple[int, ...]
    meaning: str
    low: float = 0.0
    high: float = 1.0


class Layout(Mapping[str, slice]):
    """Maps each field's name to its slice of the observation."""

    def __init__(self, struct: type) -> None:
        hints = get_type_hints(struct, include_extras=True)
        self.fields: dict[str, Field] = {name: get_args(hint)[1] for name, hint in hints.items()}
        self.dtype = np.dtype([(name, np.float32, f.shape) for name, f in self.fields.items()])
        sizes = [int(np.prod(field.shape)) for field in self.fields.values()]
        self.size = sum(sizes)
        self.low = np.repeat([f.low for f in self.fields.values()], sizes).astype(np.float32)
        self.high = np.repeat([f.high for f in self.fields.values()], sizes).astype(np.float32)
        ends = np.cumsum(sizes).tolist()
        self._slices = {
            name: slice(end - size, end)
            for name, size, end in zip(self.fields, sizes, ends, strict=True)
        }

    def __getitem__(self, name: str) -> slice:
        return self._slices[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._slices)

    def __len__(self) -> int:
        return len(self._slices)

    def unpack(self, observation: Array) -> dict[str, Array]:
        """Each field in its own shape, from one observation or from a batch of them."""
        batch_shape = observation.shape[:-1]
        return {
            name: observation[..., self[name]].reshape(batch_shape + field.shape)
            for name, field in self.fields.items()
        }
