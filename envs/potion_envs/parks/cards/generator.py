"""Card sets made from a number. docs/card-files.md says how they vary.

Records and policies store only the number, so a released set never changes. Hence all arithmetic
is in whole numbers, and all chance comes from `Random.random`, whose sequence Python keeps.
"""

from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate
from random import Random
from typing import Generic, TypeVar

from potion_envs.parks.cards import (
    COLOURS,
    DICE,
    FACES,
    MAX_CARDS,
    MAX_POINTS,
    MIN_CARDS,
    SYMBOLS,
    Card,
    CardSet,
)
from potion_envs.parks.cards.builder import in_order
from potion_envs.parks.cards.named import WIDE

_Item = TypeVar("_Item")
_Potions = tuple[str, ...]

_BIOME_NAMES = ("forest", "desert", "wetland", "tundra", "reef")
_PRIMARIES = COLOURS[:3]
# Co-op deals three animals to each of five players, and rescues with 3-point experiments.
_LEAST_ANIMALS, _LEAST_REMEDIES, _REMEDY_POINTS = 15, 2, 3
# Roughly the takes that a symbol needs, in halves.
_EFFORT = dict(zip(SYMBOLS, (2, 2, 2, 4, 4, 4, 7, 7, 7, 2, 3, 5, 1), strict=True))


class _Odds(Generic[_Item]):
    """Items with their weights."""

    def __init__(self, weights: Mapping[_Item, int]) -> None:
        self.items = list(weights)
        self.bounds = list(accumulate(weights.values()))


class _Chance:
    def __init__(self, number: int) -> None:
        self._uniform, self._is_wide = Random(number).random, number in WIDE

    def between(self, low: int, high: int) -> int:
        return low + int(self._uniform() * (high - low + 1))

    def percent(self, chance: int) -> bool:
        return self._uniform() * 100 < chance

    def pick(self, odds: _Odds[_Item]) -> _Item:
        return odds.items[bisect(odds.bounds, self._uniform() * odds.bounds[-1])]

    def style(self, odds: _Odds[_Item]) -> _Item:
        """Of the dice, biomes or costs. In the wide range, the rare ones are as likely as any."""
        return (
            odds.items[self.between(0, len(odds.items) - 1)] if self._is_wide else self.pick(odds)
        )

    def within(self, spans: _Odds[tuple[int, int]]) -> int:
        return self.between(*self.pick(spans))


# What a set draws once. The heavy entries look like a printed game, and the light ones are extreme.
_CARDS = _Odds({(45, 75): 60, (MIN_CARDS, 44): 20, (76, MAX_CARDS): 20})
_BIOMES = _Odds({1: 7, 2: 18, 3: 35, 4: 22, 5: 18})
_LARGEST_BIOME_PERCENT = _Odds({100: 40, 200: 40, 1000: 20})  # of the smallest's weight
_EXPERIMENT_PERCENT = _Odds({(15, 35): 72, (0, 14): 14, (36, 50): 10, (51, 85): 4})
_EXTRACT_PERCENT = _Odds({(25, 55): 66, (5, 24): 14, (56, 95): 14, (0, 0): 3, (100, 100): 3})
_ICON_PERCENT = _Odds({(10, 35): 50, (0, 0): 17, (1, 9): 15, (36, 70): 14, (71, 100): 4})
_EXPERIMENT_ICON_PERCENT = _Odds({(30, 70): 50, (0, 29): 35, (71, 100): 15})
_ICON_FACE_PERCENT = _Odds({(0, 0): 55, (4, 20): 32, (21, 50): 10, (51, 100): 3})
_REPEAT_PERCENT = _Odds({(0, 0): 65, (5, 30): 28, (31, 90): 7})  # of a colour within a cost
_COLOUR_BIAS = _Odds({0: 50, 2: 35, 8: 15})
# The weights of costs of 1, 2, 3... potions.
_SIZES = _Odds(
    {
        (0, 7, 7, 1): 24,
        (0, 1, 1, 1): 24,
        (0, 1, 3, 1): 9,
        (1, 4, 4, 2, 1): 14,
        (2, 3, 2): 8,
        (0, 0, 3, 2): 6,
        (0, 2, 3, 3, 2, 1): 5,
        (6, 10, 10, 6, 4, 2, 1, 1): 4,
        (1, 1): 2,
        (0, 0, 1, 2, 2, 1): 2,
        (1, 1, 1, 1, 1, 1, 1, 1): 1,
        (1,): 1,
    }
)
# The weights of the primary, secondary and specialty tiers.
_COST_TIERS = _Odds(
    {(5, 4, 1): 27, (6, 3, 1): 22, (3, 2, 1): 24, (1, 1, 1): 12, (3, 1, 0): 6, (2, 5, 1): 4}
    | {(1, 0, 0): 3, (1, 2, 3): 2}
)
_FACE_TIERS = _Odds(
    {(4, 3, 1): 35, (6, 3, 1): 22, (2, 1, 0): 14, (1, 1, 1): 11, (3, 2, 2): 9, (1, 0, 0): 6}
    | {(1, 2, 3): 3}
)
_DICE_KINDS = _Odds({"built-in": 20, "mixed": 45, "alike": 15, "by tier": 20})
_PRICINGS = _Odds({"by effort": 76, "unrelated": 12, "flat": 9, "backwards": 3})
# The points of a card of the set's mean effort, in tenths.
_ANIMAL_TENTHS = _Odds({(14, 29): 66, (3, 13): 9, (30, 60): 15, (61, 190): 8, (191, 260): 2})
_EXPERIMENT_TENTHS = _Odds({(12, 23): 74, (3, 11): 11, (24, 60): 9, (61, 220): 6})
_NOISE_TENTHS = _Odds({0: 35, 2: 45, 5: 20})  # of a card's points


def generate(number: int, built_in_dice: tuple[_Potions, ...]) -> CardSet:
    """The set of this number, which suits every mode and table size."""
    chance = _Chance(number)
    total = chance.within(_CARDS)
    wanted = total * chance.within(_EXPERIMENT_PERCENT) // 100
    experiments = min(max(wanted, _LEAST_REMEDIES), total - _LEAST_ANIMALS)
    cards = _animals(chance, total - experiments) + _experiments(chance, experiments)
    return CardSet(tuple(cards), _dice(chance, built_in_dice))


def _animals(chance: _Chance, count: int) -> list[Card]:
    costs = _costs(chance, count, chance.within(_ICON_PERCENT))
    points = _points(chance, costs, chance.within(_ANIMAL_TENTHS))
    biomes, extracts = _biomes(chance, count), _extracts(chance, costs)
    return [
        Card(f"Animal {number}", "animal", *facts)
        for number, facts in enumerate(zip(biomes, points, extracts, costs, strict=True), 1)
    ]


def _experiments(chance: _Chance, count: int) -> list[Card]:
    costs = _costs(chance, count, chance.within(_EXPERIMENT_ICON_PERCENT))
    points = _points(chance, costs, chance.within(_EXPERIMENT_TENTHS))
    if chance.percent(60):
        points = [min(max(each, 1), _REMEDY_POINTS) for each in points]
    nearest = sorted(range(count), key=lambda card: abs(points[card] - _REMEDY_POINTS))
    for card in nearest[:_LEAST_REMEDIES]:
        points[card] = _REMEDY_POINTS
    return [
        Card(f"Experiment {number}", "experiment", None, worth, False, cost)
        for number, (worth, cost) in enumerate(zip(points, costs, strict=True), 1)
    ]


def _biomes(chance: _Chance, animals: int) -> list[str]:
    names = _BIOME_NAMES[: chance.style(_BIOMES)]
    largest = chance.style(_LARGEST_BIOME_PERCENT)
    if largest == 100:
        others = [names[place % len(names)] for place in range(len(names), animals)]
    else:
        odds = _Odds({name: chance.between(100, largest) for name in names})
        others = [chance.pick(odds) for _ in range(len(names), animals)]
    return sorted([*names, *others], key=names.index)


def _costs(chance: _Chance, count: int, icon_percent: int) -> list[_Potions]:
    sizes = _Odds(dict(enumerate(chance.style(_SIZES), 1)))
    symbols = _symbols(chance, chance.style(_COST_TIERS), icon_percent)
    repeat_percent = chance.within(_REPEAT_PERCENT)
    costs = []
    for _ in range(count):
        potions = [chance.pick(symbols)]
        for _ in range(chance.pick(sizes) - 1):
            potions.append(potions[-1] if chance.percent(repeat_percent) else chance.pick(symbols))
        costs.append(in_order(potions))
    return costs


def _symbols(chance: _Chance, tiers: Sequence[int], icon_percent: int) -> _Odds[str]:
    """Each tier has its weight, within which a set may favour some colours."""
    bias = chance.style(_COLOUR_BIAS)
    colours = [tier * chance.between(2, 2 + 2 * bias) for tier in tiers for _ in _PRIMARIES]
    icons = [tier * chance.between(1, 3) for tier in (*tiers, max(tiers))]
    weights = [weight * sum(icons) * (100 - icon_percent) for weight in colours]
    weights += [weight * sum(colours) * icon_percent for weight in icons]
    return _Odds(dict(zip(SYMBOLS, weights, strict=True)))


def _effort(cost: _Potions) -> int:
    return sum(_EFFORT[symbol] for symbol in cost)


def _points(chance: _Chance, costs: Sequence[_Potions], tenths: int) -> list[int]:
    pricing, noise = chance.pick(_PRICINGS), chance.pick(_NOISE_TENTHS)
    efforts = [_effort(cost) for cost in costs]
    if pricing == "backwards":
        span = min(efforts) + max(efforts)
        efforts = [span - effort for effort in efforts]
    if pricing == "flat":
        values = [tenths] * len(costs)
    elif pricing == "unrelated":
        values = [chance.between(0, 2 * tenths) for _ in costs]
    else:
        whole = 10 * sum(efforts)
        values = [
            tenths * len(costs) * effort * chance.between(10 - noise, 10 + noise) // whole
            for effort in efforts
        ]
    least = 0 if chance.percent(20) else 1
    return [min(max((value + 5) // 10, least), MAX_POINTS) for value in values]


def _extracts(chance: _Chance, costs: Sequence[_Potions]) -> list[bool]:
    """In some sets the cheaper animals tend to have them, and in a few the dearer."""
    count = len(costs) * chance.within(_EXTRACT_PERCENT) // 100
    lean = chance.pick(_Odds({0: 55, 1: 35, -1: 10}))
    ranks = [lean * _effort(cost) * 100 + chance.between(0, 800) for cost in costs]
    chosen = set(sorted(range(len(costs)), key=ranks.__getitem__)[:count])
    return [card in chosen for card in range(len(costs))]


def _dice(chance: _Chance, built_in: tuple[_Potions, ...]) -> tuple[_Potions, ...]:
    kind = chance.style(_DICE_KINDS)
    if kind == "built-in":
        return built_in
    icon_percent = chance.within(_ICON_FACE_PERCENT)
    while True:
        symbols = _symbols(chance, chance.style(_FACE_TIERS), icon_percent)
        dice = []
        for _ in range(DICE):
            if kind == "by tier":
                symbols = _symbols(chance, chance.style(_FACE_TIERS), icon_percent)
            dice.append(in_order(chance.pick(symbols) for _ in range(FACES)))
        if kind == "alike":
            dice = dice[:1] * DICE
        # From the three primaries, every other colour can be made.
        faces = {face for die in dice for face in die}
        if faces.issuperset(_PRIMARIES) or faces & {"any", "any-primary"}:
            return tuple(dice)
