"""The names that stand for card sets: built-in ones, generated ones, and ranges of those."""

import re
import reprlib
from collections.abc import Iterable
from random import Random

from potion_envs.util.checks import InputError

BUILT_IN = ("standard", "hard")
GENERATED = "generated:"
WIDE = range(10**9, 2 * 10**9)
RANGES = {
    "generated:test": range(1000),
    "generated:train": range(1000, 10**9),
    "generated:wide": WIDE,
}


def is_name(cards: object) -> bool:
    """Whether this is meant as a name, and not as the path of a file."""
    return isinstance(cards, str) and (cards in BUILT_IN or cards.startswith(GENERATED))


def number_of(name: str) -> int:
    """The N of generated:N."""
    if name in RANGES:
        numbers = RANGES[name]
        raise InputError(
            f"{name} is a range of card sets, and one set is needed here: write generated:N, "
            f"with N from {numbers[0]} to {numbers[-1]}"
        )
    if not (written := re.fullmatch(GENERATED + "(0|[1-9][0-9]{0,8}|1[0-9]{9})", name)):
        raise InputError(
            f"generated cards are {', '.join(RANGES)} or generated:N, with N in plain digits "
            f"from 0 to {WIDE[-1]}; not {reprlib.repr(name)}"
        )
    return int(written[1])


def drawn_names(name: str, seed: int, deals: Iterable[int]) -> list[str]:
    """A range's set for each deal. Sets are taken in order, so all are used before any repeats."""
    numbers = RANGES[name]
    start = int(Random(int(seed) % 2**64).random() * len(numbers))
    return [f"{GENERATED}{numbers[(start + int(deal)) % len(numbers)]}" for deal in deals]
