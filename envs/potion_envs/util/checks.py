"""Checks for what users pass in. Each names the option or key that is wrong."""

import math
import operator
import reprlib
from collections.abc import Mapping, Sequence
from functools import cache
from numbers import Real
from typing import Any

import numpy as np

MAX_SEED = 2**64 - 1
_JSON_DEPTH = 8  # more than any view has
_NO_FLOATS = {str, int, bool, type(None)}


class InputError(ValueError):
    """A refusal of what the user gave. Any other ValueError of ours is a bug."""


def whole(value: Any, name: str, low: int, high: int) -> int:
    if type(value) is int and low <= value <= high:  # the rest is slow
        return value
    is_integer = isinstance(value, int | np.integer) and not isinstance(value, bool)
    if not (is_integer and low <= value <= high):
        raise InputError(
            f"{name} must be a whole number from {low:,} to {high:,}, not {reprlib.repr(value)}"
        )
    return int(value)


def step_limit(value: Any, name: str) -> int | None:
    return None if value is None else whole(value, name, 1, 2**63 - 1)


def action_number(action: Any) -> int:
    """Any integer scalar: Python's, numpy's, torch's and so on."""
    if type(action) is int or isinstance(action, np.integer):
        return int(action)
    # torch would also take a boolean, or a list of one, for an index.
    if getattr(action, "ndim", 0) == 0:
        scalar = action.item() if hasattr(action, "item") else action
        if hasattr(scalar, "__index__") and not isinstance(scalar, bool):
            return operator.index(scalar)
    raise InputError(f"an action must be an integer, not {reprlib.repr(action)}")


def with_integers(data: Any, depth: int = _JSON_DEPTH) -> Any:
    """JSON data with 3.0 as 3, because some parsers have only floats."""
    if type(data) in _NO_FLOATS or depth == 0:
        return data
    if isinstance(data, (list, tuple)):
        return [with_integers(item, depth - 1) for item in data]
    if isinstance(data, Mapping):
        return {key: with_integers(value, depth - 1) for key, value in data.items()}
    return int(data) if isinstance(data, float | np.floating) and data.is_integer() else data


def number(value: Any, name: str, low: float, high: float = math.inf) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not (is_number and low <= float(value) <= high):
        span = f", {low:,} or more," if high == math.inf else f" from {low:,} to {high:,},"
        raise InputError(f"{name} must be a number{span} not {reprlib.repr(value)}")
    return float(value)


def string(value: Any, name: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be a string, not {reprlib.repr(value)}")
    return value


def flag(value: Any, name: str) -> bool:
    if not isinstance(value, (bool, np.bool_)):
        raise InputError(f"{name} must be true or false, not {reprlib.repr(value)}")
    return bool(value)


def one_of(value: Any, name: str, choices: Sequence[str]) -> int:
    """The place of a word among the choices."""
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}; not {reprlib.repr(value)}")
    return choices.index(value)


def each_of(words: Sequence[Any], name: str, choices: Sequence[str]) -> list[int]:
    try:
        return list(map(_places_in(tuple(choices)).__getitem__, words))
    except (KeyError, TypeError):  # the quick way cannot say which is wrong
        return [one_of(word, name, choices) for word in words]


@cache
def _places_in(choices: tuple[str, ...]) -> dict[str, int]:
    return {word: choices.index(word) for word in choices}


def any_list(value: Any, name: str) -> Sequence[Any]:
    if not isinstance(value, list | tuple):
        raise InputError(f"{name} must be a list, not {reprlib.repr(value)}")
    return value


def listed(value: Any, name: str, shortest: int, longest: int | None = None) -> Sequence[Any]:
    """A list of exactly `shortest` items, or of up to `longest`."""
    longest = shortest if longest is None else longest
    if not isinstance(value, (list, tuple)) or not shortest <= len(value) <= longest:
        size = shortest if shortest == longest else f"{shortest} to {longest}"
        raise InputError(f"{name} must be a list of {size} items, not {reprlib.repr(value)}")
    return value


def keyed(value: Any, name: str, keys: Sequence[str]) -> Mapping[str, Any]:
    """A dict that has at least these keys."""
    if not isinstance(value, (dict, Mapping)):
        raise InputError(f"{name} must be a dict, not {reprlib.repr(value)}")
    for key in keys:
        if key not in value:
            raise InputError(f"{name} lacks the key {key!r}")
    return value


class Fields:
    """A dict from a user, whose keys are checked as they are read, and named by their paths."""

    def __init__(self, data: Any, name: str, prefix: str | None = None) -> None:
        self.data, self.name = data if type(data) is dict else keyed(data, name, ()), name
        self.prefix = f"{name}." if prefix is None else prefix

    def __getitem__(self, key: str) -> Any:
        if key not in self.data:
            raise InputError(f"{self.name} lacks the key {key!r}")
        return self.data[key]

    def nested(self, key: str) -> "Fields":
        return Fields(self[key], self.prefix + key)

    def whole(self, key: str, high: int) -> int:
        if type(value := self.data.get(key)) is int and 0 <= value <= high:  # a view has dozens
            return value
        return whole(self[key], self.prefix + key, 0, high)

    def flag(self, key: str) -> bool:
        value = self.data.get(key)
        return value if type(value) is bool else flag(self[key], self.prefix + key)

    def one_of(self, key: str, choices: Sequence[str]) -> int:
        return one_of(self[key], self.prefix + key, choices)

    def listed(self, key: str, shortest: int, longest: int | None = None) -> Sequence[Any]:
        return listed(self[key], self.prefix + key, shortest, longest)

    def words(self, key: str, what: str, choices: Sequence[str], *size: int) -> list[int]:
        return each_of(self.listed(key, *size), f"{what} in {self.prefix}{key}", choices)

    def nested_list(self, key: str, *size: int) -> list["Fields"]:
        items = enumerate(self.listed(key, *size))
        return [Fields(item, f"{self.prefix}{key}[{place}]") for place, item in items]


def seed_key(seed: Any) -> int:
    """A seed as the signed 64 bits that compiled code takes. None draws a fresh one."""
    if seed is None:
        seed = np.random.default_rng().integers(2**63)
    checked = whole(seed, "seed", 0, MAX_SEED)
    return checked - 2**64 if checked >= 2**63 else checked
