"""Checks for what users pass in. Each names the option or key that is wrong."""

import math
import reprlib
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

MAX_SEED = 2**64 - 1


def whole(value: Any, name: str, low: int, high: int) -> int:
    if (
        isinstance(value, bool)
        or not isinstance(value, int | np.integer)
        or not low <= value <= high
    ):
        raise ValueError(
            f"{name} must be a whole number from {low:,} to {high:,}, not {reprlib.repr(value)}"
        )
    return int(value)


def number(value: Any, name: str, low: float, high: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        fits = False
    else:
        fits = low <= float(value) <= high
    if not fits:
        span = f", {low:,} or more," if high == math.inf else f" from {low:,} to {high:,},"
        raise ValueError(f"{name} must be a number{span} not {reprlib.repr(value)}")
    return float(value)


def string(value: Any, name: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{name} must be a string, not {reprlib.repr(value)}")
    return value


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be true or false, not {reprlib.repr(value)}")
    return bool(value)


def one_of(value: Any, name: str, choices: Sequence[str]) -> int:
    """The place of a word among the choices."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}; not {reprlib.repr(value)}")
    return choices.index(value)


def any_list(value: Any, name: str) -> Sequence[Any]:
    if not isinstance(value, list | tuple):
        raise ValueError(f"{name} must be a list, not {reprlib.repr(value)}")
    return value


def listed(value: Any, name: str, shortest: int, longest: int | None = None) -> Sequence[Any]:
    """A list of exactly `shortest` items, or of up to `longest`."""
    longest = shortest if longest is None else longest
    if not isinstance(value, list | tuple) or not shortest <= len(value) <= longest:
        size = shortest if shortest == longest else f"{shortest} to {longest}"
        raise ValueError(f"{name} must be a list of {size} items, not {reprlib.repr(value)}")
    return value


def keyed(value: Any, name: str, keys: Sequence[str]) -> Mapping[str, Any]:
    """A dict that has at least these keys."""
    if not isinstance(value, Mapping):
        raise ValueError(f"{name} must be a dict, not {reprlib.repr(value)}")
    for key in keys:
        if key not in value:
            raise ValueError(f"{name} lacks the key {key!r}")
    return value


def seed_key(seed: Any) -> int:
    """A seed as the signed 64 bits that compiled code takes. None draws a fresh one."""
    if seed is None:
        seed = np.random.default_rng().integers(2**63)
    checked = whole(seed, "seed", 0, MAX_SEED)
    return checked - 2**64 if checked >= 2**63 else checked
