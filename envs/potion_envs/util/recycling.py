"""Reuses the memory of large arrays that are no longer referenced."""

import math
import weakref
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

# Larger blocks are unmapped when freed, and mapping them again costs more than a step.
_FEWEST_BYTES = 2**22


class Recycler:
    """Keeps the memory of at most one array, once that and every view of it are gone."""

    def __init__(self) -> None:
        self._spare: deque[NDArray[np.uint8]] = deque(maxlen=1)

    def empty(self, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
        size = math.prod(shape) * np.dtype(dtype).itemsize
        if size < _FEWEST_BYTES:
            return np.empty(shape, dtype)
        block = self._spare.pop() if self._spare else None
        if block is None or len(block) != size:
            block = np.empty(size, np.uint8)
        # Through a memoryview, so that numpy makes this array, not the block, the base of views.
        flat = np.frombuffer(block.data, dtype)
        weakref.finalize(flat, self._spare.append, block)
        return flat.reshape(shape)
