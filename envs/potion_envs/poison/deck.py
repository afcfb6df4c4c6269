"""The `deck` option: from the ways in which people write a deck to the copies of each card."""

import re
import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

from potion_envs.poison.state import (
    CARD_NAMES,
    COLOUR_CARDS,
    COLOURS,
    DECK_SIZE,
    KINDS,
    MAX_COPIES,
    POISON,
    POISON_CARDS,
    SUIT_NAMES,
    VALUES,
    card_of,
)
from potion_envs.util.checks import InputError, listed, whole

Copies = tuple[int, ...]  # by kind of card

_KINDS_NAMED = {name: [kind] for kind, name in enumerate(CARD_NAMES)} | {
    str(value): [card_of(colour, value) for colour in range(COLOURS)]
    for value in range(1, VALUES + 1)
}
_TIMES = re.compile(r"(.+?) ?x ?([0-9]{1,2})")


def copies_in(deck: Any) -> Copies:
    """Refuse a deck that the observation has no room for."""
    copies = [0] * KINDS
    for name, number in _entries(deck):
        if name not in _KINDS_NAMED:
            raise InputError(
                f"deck has no card {reprlib.repr(name)}: write, for example, 'red 5', "
                f"'poison x4', or '7 x2' for two 7s of each colour; values run from 1 to {VALUES}"
            )
        for kind in _KINDS_NAMED[name]:
            copies[kind] += number
    for kind, number in enumerate(copies):
        most = POISON_CARDS if kind == POISON else MAX_COPIES
        whole(number, f"the copies of {CARD_NAMES[kind]!r} in deck", 0, most)
    for colour in range(COLOURS):
        cards = sum(copies[colour * VALUES : (colour + 1) * VALUES])
        whole(cards, f"the {SUIT_NAMES[colour]} cards in deck", 0, COLOUR_CARDS)
    return tuple(copies)


def deck_as_json(copies: Copies) -> dict[str, int]:
    return {name: number for name, number in zip(CARD_NAMES, copies, strict=True) if number}


def _entries(deck: Any) -> Iterator[tuple[str, int]]:
    if isinstance(deck, Mapping):
        for name, number in deck.items():
            yield _tidy(name), whole(number, f"the copies of {name!r} in deck", 0, DECK_SIZE)
        return
    if isinstance(deck, str):
        deck = [entry for entry in re.split("[,;]", deck) if entry.strip()]
    for entry in listed(deck, "deck, unless it is text or a dict,", 0, DECK_SIZE):
        times = _TIMES.fullmatch(_tidy(entry))
        yield (times[1], int(times[2])) if times else (_tidy(entry), 1)


def _tidy(entry: Any) -> str:
    return " ".join(str(entry).lower().split())
