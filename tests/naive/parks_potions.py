"""Colours, recipes, and which potions fit which dice or pay for which card."""

from collections import Counter
from itertools import combinations, combinations_with_replacement

PRIMARY = ["red", "blue", "yellow"]
SECONDARY = ["purple", "green", "orange"]
SPECIALTY = ["white", "gray", "black"]
COLOURS = PRIMARY + SECONDARY + SPECIALTY
ICONS = {
    "any-primary": PRIMARY,
    "any-secondary": SECONDARY,
    "any-specialty": SPECIALTY,
    "any": COLOURS,
}


def all_recipes():
    """Move name -> (potions spent, potion gained)."""
    recipes = {
        "mix purple": (["red", "blue"], "purple"),
        "mix green": (["blue", "yellow"], "green"),
        "mix orange": (["red", "yellow"], "orange"),
    }
    for inputs, outputs in [(SECONDARY, SPECIALTY), (SPECIALTY, COLOURS)]:
        for one, other in combinations_with_replacement(inputs, 2):
            for gained in outputs:
                recipes[f"trade {one} {other} for {gained}"] = ([one, other], gained)
    return recipes


RECIPES = all_recipes()


def covered_by(word):
    """The colours that a die face or a requirement stands for."""
    return ICONS.get(word, [word])


def contains(whole, part):
    return not Counter(part) - Counter(whole)


def fit(potions, places):
    """Whether each potion can have a place to itself. A place is a list of the colours it takes."""
    if not potions:
        return True
    return any(
        potions[0] in place and fit(potions[1:], places[:index] + places[index + 1 :])
        for index, place in enumerate(places)
    )


def payments(potions, cost, efficient_colour, wild_colour):
    """Every different set of these potions that pays the cost."""
    places = []
    for word in cost:
        accepted = COLOURS if word == efficient_colour else covered_by(word)
        places.append([colour for colour in COLOURS if colour in accepted or colour == wild_colour])
    candidates = set(combinations(sorted(potions), len(cost)))
    return [list(chosen) for chosen in sorted(candidates) if fit(chosen, places)]
