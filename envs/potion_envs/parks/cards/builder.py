"""The checks that every card set passes, whether it comes from a file or from JSON."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import product
from textwrap import indent
from typing import Any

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
from potion_envs.util.checks import InputError

MAX_NAME_LENGTH = 60
MAX_LISTED_FAULTS = 20
BLANKS = ("", "-", "\N{EN DASH}", "\N{EM DASH}", "none", "n/a")
_LONGEST_QUOTE = 40
_UNPRINTABLE_CATEGORIES = ("Cc", "Cf", "Cs", "Zl", "Zp")
_JOINERS = "\u200c\u200d"  # Persian, Indic scripts and emoji need these.
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\u00ad]")
_NOT_IN_XML = "\ufffe\uffff"

Place = Callable[[str], str]
"""Says where one of a card's fields stands in its source, for a message."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of each line of the message of a ValueError."""
    try:
        yield
    except ValueError as error:
        raise InputError(indent(str(error), f"{place}: ")) from None


def quoted(text: str) -> str:
    """Users' text for a message: short, and harmless in a terminal."""
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def tidy(cell: str) -> str:
    return " ".join(_INVISIBLE.sub("", cell).split())


class Faults(list[str]):
    """Collects errors, so that one message lists them all."""

    @contextmanager
    def noted(self, place: str = "") -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            self.append(f"{place}: {error}" if place else str(error))

    def refuse(self) -> None:
        if lines := list(dict.fromkeys(self)):
            if more := lines[MAX_LISTED_FAULTS:]:
                lines[MAX_LISTED_FAULTS:] = [f"and {len(more):,} more"]
            raise InputError("\n".join(lines))


class CardSetBuilder:
    """Collects cards and dice, normalises them and refuses whatever breaks a limit."""

    def __init__(self) -> None:
        self.faults = Faults()
        self._groups: dict[str, list[dict[str, Any]]] = {"cards": [], "dice": []}
        self._ends = {"cards": "cards", "dice": "dice"}  # where each group ends, for a message
        self._name_places: dict[str, str] = {}
        self._biomes: dict[str, str] = {}
        self._accented_biomes: dict[str, str] = {}  # as they are written, with where

    def add(self, fields: Mapping[str, Any], place: Place) -> None:
        """A card or a die, by the fields of `Card`. Those that could not be read are left out."""
        kind, checked = fields["kind"], {}
        group, most = ("dice", DICE) if kind == "die" else ("cards", MAX_CARDS)
        self._ends[group] = place("kind")
        if len(self._groups[group]) == most:
            limit = f"a set has at most {most} {group}, and this is one more"
            self.faults.append(f"{place('kind')}: {limit}")
            self.faults.refuse()
        for field, value in fields.items():
            with self.faults.noted(place(field)):
                checked[field] = self._checked(kind, field, value, place)
        self._groups[group].append(checked)

    def finish(self, usual: CardSet | None = None) -> CardSet:
        """Build the set. If it has no dice, take those of `usual`."""
        self.faults.refuse()
        cards = tuple(Card(**fields) for fields in self._groups["cards"])
        dice = tuple(die["potions"] for die in self._groups["dice"])
        dice = usual.dice if usual and not dice else dice
        with located(self._ends["cards"]):
            if len(cards) < MIN_CARDS:
                raise InputError(f"a set has {MIN_CARDS} to {MAX_CARDS} cards, not {len(cards)}")
            if not self._biomes:
                raise InputError(f"a set needs animals, of 1 to {MAX_BIOMES} biomes, and has none")
        if len(dice) != DICE:
            raise InputError(f"{self._ends['dice']}: a set has {DICE} dice, not {len(dice)}")
        return CardSet(cards, dice)

    def _checked(self, kind: str, field: str, value: Any, place: Place) -> Any:
        match kind, field:
            case "die", "biome" | "points" | "extract" if value:
                raise InputError(f"a die has no {field}")
            case "die", "potions" if len(value) != FACES:
                raise InputError(f"a die has {FACES} faces, not {len(value)}")
            case "experiment", "biome" if value is not None:
                raise InputError(f"an experiment has no biome, but this has {quoted(value)}")
            case "experiment", "extract" if value:
                raise InputError("an experiment gives no extract")
            case "animal", "biome":
                return self._biome(value or "", place(field))
            case "animal" | "experiment", "name":
                return self._new_name(value, place(field))
            case "animal" | "experiment", "points" if value not in range(MAX_POINTS + 1):
                found = "an empty cell" if value is None else value
                raise InputError(f"a card has 0 to {MAX_POINTS} points, not {found}")
            case _, "potions" if not 1 <= len(value) <= MAX_COST:
                raise InputError(f"a card needs 1 to {MAX_COST} potions, not {len(value)}")
        return in_order(value) if field == "potions" else value

    def _new_name(self, text: str, place: str) -> str:
        name = _label(text)
        if not name:
            raise InputError("a card needs a name")
        if (earlier := self._name_places.get(name.casefold())) is not None:
            raise InputError(f"{quoted(name)} is already the name at {earlier}; names must differ")
        self._name_places[name.casefold()] = place
        return name

    def _biome(self, text: str, place: str) -> str:
        biome = _label(text.lower())
        if biome in BLANKS:
            raise InputError("an animal needs a biome")
        if not text.isascii() and text not in self._accented_biomes:
            self._accented_biomes[text] = place
            for other, where in self._accented_biomes.items():
                if _is_misread(text, other) or _is_misread(other, text):
                    raise InputError(
                        f"{quoted(text)} is {quoted(other)} of {where} in another encoding; "
                        "the file mixes UTF-8 with an older one: retype its accents"
                    )
        if biome.casefold() not in self._biomes and len(self._biomes) == MAX_BIOMES:
            raise InputError(
                f"a set has at most {MAX_BIOMES} biomes, and {quoted(biome)} is one more than "
                + ", ".join(map(quoted, self._biomes.values()))
            )
        return self._biomes.setdefault(biome.casefold(), biome)


def _is_misread(text: str, other: str) -> bool:
    """Whether this is the other text's UTF-8, decoded with the wrong encoding."""
    for written, read in product(("cp1252", "mac-roman"), repeat=2):
        meant = other.encode(read, "backslashreplace").decode(written, "replace")
        if tidy(meant.encode().decode(read, "replace")).casefold() == text.casefold():
            return True
    return False


def _label(text: str) -> str:
    """A name or a biome with single spaces and composed accents."""
    for character in text:
        hidden = unicodedata.category(character) in _UNPRINTABLE_CATEGORIES
        if (hidden and character not in _JOINERS) or character in _NOT_IN_XML:
            raise InputError(f"{quoted(text)} holds the control character U+{ord(character):04X}")
    label = unicodedata.normalize("NFC", " ".join(text.split()))
    if len(label) > MAX_NAME_LENGTH:
        raise InputError(
            f"{quoted(label)} is longer than the limit of {MAX_NAME_LENGTH} characters"
        )
    return label


def in_order(symbols: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(symbols, key=SYMBOLS.index))
