"""What a card set is: the words printed on cards and dice, and the limits of a set."""

from dataclasses import dataclass

COLOURS = ("red", "blue", "yellow", "purple", "green", "orange", "white", "gray", "black")
ICONS = ("any-primary", "any-secondary", "any-specialty", "any")
SYMBOLS = COLOURS + ICONS

MIN_CARDS, MAX_CARDS = 24, 120
MAX_BIOMES = 5
MAX_COST = 8
MAX_POINTS = 20
DICE, FACES = 4, 6


@dataclass(frozen=True)
class Card:
    name: str
    kind: str  # "animal" or "experiment"
    biome: str | None  # None for an experiment
    points: int
    extract: bool
    potions: tuple[str, ...]  # in the order of SYMBOLS


@dataclass(frozen=True)
class CardSet:
    cards: tuple[Card, ...]
    dice: tuple[tuple[str, ...], ...]

    @property
    def biomes(self) -> tuple[str, ...]:
        """The biomes, numbered as first met."""
        return tuple(dict.fromkeys(card.biome for card in self.cards if card.biome is not None))
