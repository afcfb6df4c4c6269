"""Stateless randomness: each draw is a hash of a key and the draw's purpose."""

import numpy as np

from potion_envs.engine.compiled import inline, jit, wide
from potion_envs.engine.structs import Array

# The constants of the SplitMix64 generator (Steele, Lea and Flood, 2014).
_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D049BB133111EB)


@inline
def derive(key: int, purpose: int) -> int:
    """A new key, unrelated to the old one and to those for other purposes."""
    bits = np.uint64(key) + (np.uint64(purpose) + np.uint64(1)) * _STEP
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST_MULTIPLIER
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND_MULTIPLIER
    return wide(bits ^ (bits >> np.uint64(31)))


@inline
def below(key: int, limit: int) -> int:
    """The number from 0 to `limit` - 1 that a derived key stands for."""
    return ((key & 0xFFFF_FFFF_FFFF) * limit) >> 48


@jit
def shuffle(items: Array, start: int, stop: int, key: int) -> None:
    for place in range(start, stop - 1):
        other = place + below(derive(key, place - start), stop - place)
        items[place], items[other] = items[other], items[place]
