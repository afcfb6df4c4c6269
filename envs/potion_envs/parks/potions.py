"""Sets of potions. One integer holds a count for each colour, so sets add and subtract as numbers.

A card's icons are counted in the same way, with a tier or ANY in place of the colour.
"""

from collections.abc import Iterable

from potion_envs.engine.compiled import inline

RED, BLUE, YELLOW, PURPLE, GREEN, ORANGE, WHITE, GRAY, BLACK = range(9)
COLOUR_COUNT = 9
NO_COLOUR = -1
PRIMARY, SECONDARY, SPECIALTY, ANY = range(4)
TIERS = TIER_SIZE = 3

# Each count has five bits, and a sixth that shows whether a subtraction went below zero.
BITS = 6
_COUNT_MASK = 2**BITS - 1
ONE_OF_EACH = sum(1 << (BITS * colour) for colour in range(COLOUR_COUNT))
_GUARDS = ONE_OF_EACH << (BITS - 1)
_TIER_MASK = 2 ** (BITS * TIER_SIZE) - 1


@inline
def one(colour: int) -> int:
    return 1 << (BITS * colour)


@inline
def count(potions: int, colour: int) -> int:
    return (potions >> (BITS * colour)) & _COUNT_MASK


@inline
def total(potions: int) -> int:
    """The size of a set of at most 63. The product adds every count into the last colour's."""
    return count(potions * ONE_OF_EACH, BLACK)


@inline
def without(potions: int, others: int) -> int:
    """What is left after taking away as many of `others` as there are to take."""
    difference = (potions | _GUARDS) - others
    enough = difference & _GUARDS
    return difference & (enough - (enough >> (BITS - 1)))


@inline
def contains(potions: int, others: int) -> bool:
    return ((potions | _GUARDS) - others) & _GUARDS == _GUARDS


@inline
def only_colour(potions: int, colour: int) -> int:
    return potions & (_COUNT_MASK << (BITS * colour))


@inline
def only_tier(potions: int, tier: int) -> int:
    return potions & (_TIER_MASK << (BITS * TIER_SIZE * tier))


@inline
def tier_of(colour: int) -> int:
    return colour // TIER_SIZE


@inline
def covered_by(symbol: int) -> int:
    """One of each colour that a die's face stands for. The icons follow the colours."""
    if symbol < COLOUR_COUNT:
        return one(symbol)
    icon = symbol - COLOUR_COUNT
    return ONE_OF_EACH if icon == ANY else only_tier(ONE_OF_EACH, icon)


def packed(colours: Iterable[int]) -> int:
    return sum(map(one, colours))


def unpacked(potions: int) -> list[int]:
    colours = []
    while potions:
        colours.append(((potions & -potions).bit_length() - 1) // BITS)
        potions -= one(colours[-1])
    return colours
