"""The checks that every card set passes, whether it comes from a file or from JSON."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from potion_envs.parks.cards import (
    DICE,
    FACES,
    MAX_BIOMES,
    MAX_CARDS,
    MAX_COST,
    MAX_POINTS,
    MIN_CARDS,
    SYMBOLS,
    Card,
    CardSet,
)

MAX_NAME_LENGTH = 60
BLANKS = ("", "-", "\N{EN DASH}", "\N{EM DASH}", "none", "n/a")
_LONGEST_QUOTE = 40
_UNPRINTABLE_CATEGORIES = ("Cc", "Cf", "Cs", "Zl", "Zp")
_JOINERS = "\u200c\u200d"  # Persian, Indic scripts and emoji need these.
_NOT_IN_XML = "\ufffe\uffff"

Place = Callable[[str], str]
"""Says where one of a card's fields stands in its source, for a message."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of the message of a ValueError."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def quoted(text: str) -> str:
    """Users' text for a message: short, and harmless in a terminal."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


class CardSetBuilder:
    """Collects cards and dice, normalises them and refuses whatever breaks a limit."""

    def __init__(self) -> None:
        self.cards: list[Card] = []
        self.dice: list[tuple[str, ...]] = []
        self._name_places: dict[str, str] = {}
        self._biomes: dict[str, str] = {}

    def add_card(self, card: Card, place: Place) -> None:
        with located(place("name")):
            if len(self.cards) == MAX_CARDS:
                raise ValueError(f"a set has at most {MAX_CARDS} cards, and this is one more")
            name = self._new_name(card.name, place("name"))
        with located(place("biome")):
            biome = self._biome(card)
        with located(place("points")):
            if not 0 <= card.points <= MAX_POINTS:
                raise ValueError(f"a card has 0 to {MAX_POINTS} points, not {card.points}")
        with located(place("extract")):
            if card.extract and card.kind == "experiment":
                raise ValueError("an experiment gives no extract")
        with located(place("potions")):
            if not 1 <= len(card.potions) <= MAX_COST:
                raise ValueError(f"a card needs 1 to {MAX_COST} potions, not {len(card.potions)}")
        self.cards.append(replace(card, name=name, biome=biome, potions=in_order(card.potions)))

    def add_die(self, faces: Sequence[str]) -> None:
        if len(self.dice) == DICE:
            raise ValueError(f"a set has {DICE} dice, and this is one more")
        if len(faces) != FACES:
            raise ValueError(f"a die has {FACES} faces, not {len(faces)}")
        self.dice.append(in_order(faces))

    def finish(self, cards_place: str, dice_place: str) -> CardSet:
        with located(cards_place):
            if len(self.cards) < MIN_CARDS:
                raise ValueError(
                    f"a set has {MIN_CARDS} to {MAX_CARDS} cards, not {len(self.cards)}"
                )
            if not self._biomes:
                raise ValueError(f"a set needs animals, of 1 to {MAX_BIOMES} biomes, and has none")
        with located(dice_place):
            if len(self.dice) != DICE:
                raise ValueError(f"a set has {DICE} dice, not {len(self.dice)}")
        return CardSet(tuple(self.cards), tuple(self.dice))

    def _new_name(self, text: str, place: str) -> str:
        name = _label(text)
        if not name:
            raise ValueError("a card needs a name")
        if (earlier := self._name_places.get(name.casefold())) is not None:
            raise ValueError(f"{quoted(name)} is already the name at {earlier}; names must differ")
        self._name_places[name.casefold()] = place
        return name

    def _biome(self, card: Card) -> str | None:
        if card.kind == "experiment":
            if card.biome is not None:
                raise ValueError(f"an experiment has no biome, but this has {quoted(card.biome)}")
            return None
        biome = _label((card.biome or "").lower())
        if biome in BLANKS:
            raise ValueError("an animal needs a biome")
        if biome.casefold() not in self._biomes and len(self._biomes) == MAX_BIOMES:
            raise ValueError(
                f"a set has at most {MAX_BIOMES} biomes, and {quoted(biome)} is one more than "
                + ", ".join(map(quoted, self._biomes.values()))
            )
        return self._biomes.setdefault(biome.casefold(), biome)


def _label(text: str) -> str:
    """A name or a biome with single spaces and composed accents."""
    for character in text:
        hidden = unicodedata.category(character) in _UNPRINTABLE_CATEGORIES
        if (hidden and character not in _JOINERS) or character in _NOT_IN_XML:
            raise ValueError(f"{quoted(text)} holds the control character U+{ord(character):04X}")
    label = unicodedata.normalize("NFC", " ".join(text.split()))
    if len(label) > MAX_NAME_LENGTH:
        raise ValueError(
            f"{quoted(label)} is longer than the limit of {MAX_NAME_LENGTH} characters"
        )
    return label


def in_order(symbols: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(symbols, key=SYMBOLS.index))
