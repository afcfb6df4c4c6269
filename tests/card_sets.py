"""Card sets that bring about what the built-in ones rarely do."""

import random
from dataclasses import replace

from potion_envs.parks.cards import COLOURS, ICONS, SYMBOLS
from potion_envs.parks.cards.file import cards_to_csv, load_cards

BIOMES = ("forest", "desert", "wetland", "tundra", "reef")
WILD_DICE = [["any"] * 6] * 4
ICON_DICE = [
    ["red", "red", "blue", "yellow", "any-primary", "any"],
    ["red", "blue", "purple", "green", "any-secondary", "any-primary"],
    ["yellow", "orange", "white", "any-specialty", "any-secondary", "red"],
    [*COLOURS[3:]],
]


def animal(name, potions="any", biome="forest", points=1, extract=False):
    facts = {"name": name, "kind": "animal", "biome": biome, "points": points}
    return facts | {"extract": extract, "potions": potions.split()}


def experiment(name, potions="any", points=3):
    return animal(name, potions, None, points) | {"kind": "experiment"}


def drawn_set(seed, animals, experiments, biomes=3, sizes=(1, 2), points=(1, 2, 3, 3)):
    """Cards with random costs, half of whose requirements are icons."""
    rng = random.Random(seed)

    def cost():
        return " ".join(rng.choices(SYMBOLS + ICONS + ("any",), k=rng.choice(sizes)))

    cards = [
        animal(f"Animal {n}", cost(), BIOMES[n % biomes], rng.choice(points), rng.random() < 0.5)
        for n in range(animals)
    ]
    cards += [experiment(f"Trial {n}", cost(), rng.choice(points)) for n in range(experiments)]
    return {"cards": cards, "dice": ICON_DICE}


def alike_set(animals, experiments, potions, biomes, dice=WILD_DICE):
    """Cards that all have one cost, the most points, and an extract where they can."""
    cards = [animal(f"Animal {n}", potions, BIOMES[n % biomes], 20, True) for n in range(animals)]
    cards += [experiment(f"Trial {n}", potions, 20) for n in range(experiments)]
    return {"cards": cards, "dice": dice}


def repriced(points):
    """The text of a card file: the standard cards, all worth the same."""
    standard = load_cards("standard")
    cards = tuple(replace(card, points=points) for card in standard.cards)
    return cards_to_csv(replace(standard, cards=cards))


CHEAP = drawn_set(0, animals=45, experiments=15)
FEW = drawn_set(1, animals=17, experiments=7)  # the deck runs out
FIVE_BIOMES = drawn_set(2, animals=40, experiments=4, biomes=5, sizes=(1, 2, 3))
TWO_BIOMES = drawn_set(3, animals=20, experiments=10, biomes=2, sizes=(1, 2, 4, 6))
EXTREMES = {
    "richest": alike_set(60, 60, "any", biomes=1),
    "most-animals": alike_set(120, 0, "any", biomes=1),
    "most-experiments": alike_set(15, 105, "any", biomes=5),
    "dearest": alike_set(24, 0, "black " * 8, biomes=5, dice=[["black"] * 6] * 4),
    "dearest-icons": alike_set(20, 4, "any-specialty " * 8, biomes=2, dice=[["red"] * 6] * 4),
}
