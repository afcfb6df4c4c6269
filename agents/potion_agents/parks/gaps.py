"""What some potions lack of a cost, and which mix or trade narrows the gap."""

from typing import NamedTuple

import numpy as np

from potion_envs.engine.compiled import inline, jit
from potion_envs.parks.moves import (
    BOTTLE,
    DISCARD,
    INGREDIENTS,
    MIX,
    PAY,
    PRODUCT,
    TAKE,
    TRADE_SECONDARIES,
    TRADE_SPECIALTIES,
)
from potion_envs.parks.potions import (
    ANY,
    COLOUR_COUNT,
    PRIMARY,
    SECONDARY,
    SPECIALTY,
    TIER_SIZE,
    TIERS,
    WHITE,
    contains,
    count,
    one,
    only_tier,
    total,
    without,
)
from potion_envs.parks.rules.payment import Cost, wilds_in
from potion_envs.parks.state import NONE

_PAIRS = 6  # of colours in one tier


def _changes() -> list[int]:
    changes = [0] * (PAY + COLOUR_COUNT)
    for move in range(BOTTLE):
        changes[move] = one(int(PRODUCT[move])) - int(INGREDIENTS[move])
    for colour in range(COLOUR_COUNT):
        changes[BOTTLE + colour] = changes[TAKE + colour] = one(colour)
        changes[DISCARD + colour] = changes[PAY + colour] = -one(colour)
    return changes


# What a move adds to the potions of the seat that makes it.
CHANGE = np.array(_changes(), np.int64)


class Gap(NamedTuple):
    colours: int  # still to find, leaving wild potions aside
    icons: int
    size: int  # of both, less the wild potions
    spare: int  # the potions that are neither wild nor asked for by name


@inline
def tier_total(potions: int, tier: int) -> int:
    return total(only_tier(potions, tier))


@inline
def gap_to(potions: int, cost: Cost) -> Gap:
    wilds = wilds_in(potions, cost)
    lacking, spare = without(cost.colours, potions - wilds), without(potions - wilds, cost.colours)
    by_tier = 0
    for tier in range(TIERS):
        by_tier += tier_total(spare, tier) * one(tier)
    unused = total(without(by_tier, cost.icons))
    icons = without(cost.icons, by_tier + unused * one(ANY))
    return Gap(lacking, icons, max(0, total(lacking + icons) - total(wilds)), spare)


@inline
def lacking_in(gap: Gap, tier: int) -> int:
    return tier_total(gap.colours, tier) + count(gap.icons, tier)


@inline
def hardest_colour(gap: Gap) -> int:
    """A colour that fills the gap's hardest place."""
    for colour in range(COLOUR_COUNT - 1, -1, -1):
        if count(gap.colours, colour):
            return colour
    for tier in range(TIERS - 1, PRIMARY, -1):
        if count(gap.icons, tier):
            return tier * TIER_SIZE
    return PRIMARY * TIER_SIZE


@inline
def _trade(first: int, products: int, product: int, spare: int) -> int:
    """The trade for a product, in a run that lists all the products for each pair."""
    for move in range(first + product, first + _PAIRS * products, products):
        if contains(spare, INGREDIENTS[move]):
            return move
    return NONE


@jit
def next_recipe(gap: Gap, spare: int) -> int:
    """The mix or trade of spare potions that leads to something lacking, or NONE."""
    any_mix = NONE
    for mix in range(MIX, TRADE_SECONDARIES):
        if contains(spare, INGREDIENTS[mix]):
            if count(gap.colours, PRODUCT[mix]):
                return mix
            any_mix = mix
    if any_mix != NONE and count(gap.icons, SECONDARY):
        return any_mix
    if lacking_in(gap, SPECIALTY):
        if tier_total(spare, SECONDARY) >= 2:
            product = max(0, hardest_colour(gap) - WHITE)
            return _trade(TRADE_SECONDARIES, TIER_SIZE, product, spare)
        if any_mix != NONE and tier_total(spare, SECONDARY) + tier_total(spare, PRIMARY) // 2 >= 2:
            return any_mix
    if tier_total(spare, SPECIALTY) >= 2:
        return _trade(TRADE_SPECIALTIES, COLOUR_COUNT, hardest_colour(gap), spare)
    return NONE


@jit
def gap_after_mixing(potions: int, cost: Cost, unmixable: int) -> tuple[Gap, int]:
    """The gap that mixes and trades would leave, and the first of them or NONE."""
    gap, first = gap_to(potions, cost), NONE
    while gap.size > 0 and total(gap.spare) >= 2:
        recipe = next_recipe(gap, without(gap.spare, unmixable))
        if recipe == NONE:
            break
        potions += CHANGE[recipe]
        narrower = gap_to(potions, cost)
        if narrower.size > gap.size:
            break
        gap, first = narrower, recipe if first == NONE else first
    return gap, first
