"""A card set in the forms that the engine and the views need, worked out once."""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np

from potion_envs.engine.structs import dtype_of
from potion_envs.parks.cards import COLOURS, ICONS, MAX_CARDS, MAX_POINTS, SYMBOLS, Card, CardSet
from potion_envs.parks.cards.as_json import cards_to_json
from potion_envs.parks.potions import packed
from potion_envs.parks.rules.scoring import BIOME_BONUS
from potion_envs.parks.state import NONE, REMEDY_POINTS, CardFacts
from potion_envs.util.checks import InputError


class CardIndex:
    def __init__(self, card_set: CardSet) -> None:
        self._card_set = card_set
        self.cards = card_set.cards
        self.biomes = card_set.biomes
        self.names = [card.name for card in self.cards]
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.animals = {n for n, card in enumerate(self.cards) if card.biome is not None}
        self.remedies = {
            number
            for number, card in enumerate(self.cards)
            if card.biome is None and card.points == REMEDY_POINTS
        }
        self.facts = np.array([self._facts(card) for card in self.cards], dtype_of(CardFacts))
        self.faces = np.array([[SYMBOLS.index(face) for face in die] for die in card_set.dice])
        self._animal_points = sorted((self.cards[n].points for n in self.animals), reverse=True)
        self._values = sorted((c.points for c in self.cards if c.biome is None), reverse=True)
        self._extracts = sum(card.extract for card in self.cards)

    @cached_property
    def as_json(self) -> dict[str, Any]:
        return cards_to_json(self._card_set)

    def _facts(self, card: Card) -> tuple[int, ...]:
        colours = packed(COLOURS.index(word) for word in card.potions if word in COLOURS)
        icons = packed(ICONS.index(word) for word in card.potions if word in ICONS)
        biome = NONE if card.biome is None else self.biomes.index(card.biome)
        return colours, icons, card.points, biome, card.extract, len(card.potions)

    def describe(self, numbers: Iterable[int]) -> list[dict[str, Any] | None]:
        cards = self.as_json["cards"]
        return [
            None if number == NONE else dict(cards[number], potions=cards[number]["potions"].copy())
            for number in numbers
        ]

    def numbers_of(self, cards: Iterable[Any], key: str) -> list[int]:
        """A card is given by its name, or as a dict with its name."""
        names: list[Any] = [card.get("name") if isinstance(card, dict) else card for card in cards]
        try:
            return list(map(self.numbers.__getitem__, names))
        except (KeyError, TypeError):
            name = next(name for name in names if name not in self.names)
            raise InputError(f"{key} names no card of this set: {str(name)[:80]!r}") from None

    def highest_score(self, cards: int) -> int:
        """A bound on the points from completing so many cards."""
        return max(
            sum(self._animal_points[:animals])
            + animals
            + BIOME_BONUS * (animals // len(self.biomes))
            + sum(self._values[: cards - animals]) * min(animals, self._extracts)
            for animals in range(cards + 1)
        )


@cache
def richest_index() -> CardIndex:
    """The index of a set with the highest possible scores."""
    animal = Card("Animal", "animal", "biome", MAX_POINTS, True, ())
    experiment = Card("Experiment", "experiment", None, MAX_POINTS, False, ())
    return CardIndex(CardSet((animal, experiment) * (MAX_CARDS // 2), ()))


@lru_cache(maxsize=16)
def index_of(card_set: CardSet) -> CardIndex:
    return CardIndex(card_set)
