"""Which potions can pay a cost.

Each requirement accepts one colour, one tier or anything, so matching the narrowest requirements
first meets as many as can be met. And any potions that can all be used together are part of some
full payment, if there is one.
"""

from typing import NamedTuple

from potion_envs.engine.compiled import inline, jit, wide
from potion_envs.parks.potions import (
    ANY,
    COLOUR_COUNT,
    NO_COLOUR,
    TIERS,
    count,
    one,
    only_colour,
    only_tier,
    total,
    without,
)
from potion_envs.parks.state import EFFICIENCY, CardFacts, Seat


class Cost(NamedTuple):
    colours: int
    icons: int
    size: int
    wild: int  # the colour whose potions pay anything, or NO_COLOUR


@inline
def eased(colours: int, icons: int, size: int, ability: int, named: int) -> Cost:
    """Efficiency lets anything pay for its colour. A wild colour's potions pay for anything."""
    if named == NO_COLOUR or ability != EFFICIENCY:
        return Cost(colours, icons, size, named)
    icons += count(colours, named) * one(ANY)
    return Cost(colours - only_colour(colours, named), icons, size, NO_COLOUR)


@inline
def cost_for(seat: Seat, card: CardFacts) -> Cost:
    """What a card costs this player, whose ability may ease it."""
    ability, named = wide(seat.ability), wide(seat.kit.ability_colour)
    return eased(card.colours, wide(card.icons), wide(card.size), ability, named)


@inline
def combined(cost: Cost, other: Cost) -> Cost:
    """The cost of two cards together."""
    return Cost(
        cost.colours + other.colours, cost.icons + other.icons, cost.size + other.size, cost.wild
    )


@inline
def wilds_in(potions: int, cost: Cost) -> int:
    """The potions that pay for anything."""
    return 0 if cost.wild == NO_COLOUR else only_colour(potions, cost.wild)


@jit
def met(potions: int, cost: Cost) -> int:
    """How many of the requirements these potions can meet."""
    spare = without(potions - wilds_in(potions, cost), cost.colours)
    unused = 0
    for tier in range(TIERS):
        unused += max(0, total(only_tier(spare, tier)) - count(cost.icons, tier))
    return min(cost.size, total(potions) - max(0, unused - count(cost.icons, ANY)))


@inline
def can_pay(potions: int, cost: Cost) -> bool:
    """Every requirement needs a potion of its own."""
    return met(potions, cost) == cost.size


@jit
def usable(potions: int, cost: Cost) -> int:
    """The most of each colour that a payment could use. If that is the cost, there is no choice."""
    most = 0
    for colour in range(COLOUR_COUNT):
        if count(potions, colour):
            most += met(only_colour(potions, colour), cost) * one(colour)
    return most


@inline
def may_add(paid: int, colour: int, cost: Cost) -> bool:
    """A potion may join a payment only if it meets a further requirement."""
    return met(paid + one(colour), cost) > total(paid)
