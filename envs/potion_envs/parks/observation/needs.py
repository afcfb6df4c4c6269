"""How far some potions are from paying a cost: sums that a network learns only slowly."""

import numpy as np

from potion_envs.engine.compiled import inline
from potion_envs.engine.intrinsics import LANES, unpack_lanes
from potion_envs.engine.structs import Array
from potion_envs.parks.cards import SYMBOLS
from potion_envs.parks.moves import INGREDIENTS, MIX, PRODUCT, TRADE_SECONDARIES
from potion_envs.parks.potions import (
    ANY,
    BITS,
    COLOUR_COUNT,
    TIERS,
    contains,
    count,
    only_tier,
    total,
    without,
)
from potion_envs.parks.rules.payment import Cost, wilds_in

PER_POTION = 1 / 2
PER_REQUIREMENT = 1 / 4
_POTION = np.float32(PER_POTION)

# The places in a row of needs.
LACKING = 0  # by colour and icon, leaving wild potions aside
SPARE = LACKING + len(SYMBOLS)  # by colour: not asked for by name
UNUSED = SPARE + COLOUR_COUNT  # by tier: not asked for by the tier's icon either
MIXABLE = UNUSED + TIERS  # by secondary: lacking, and the spare potions would make it
SHORT = MIXABLE + TIERS  # requirements unmet in all
SIZE = SHORT + 1
READY_TO_PAY = SIZE + 1
NEEDS = READY_TO_PAY + 1


@inline
def as_potions(number: int) -> np.float32:
    """In narrow types, of which the processor converts many at once."""
    return np.float32(np.int32(number)) * _POTION


@inline
def write_potions(potions: int, row: Array, start: int) -> None:
    unpack_lanes(potions, BITS, PER_POTION, row, start)
    for colour in range(LANES, COLOUR_COUNT):
        row[start + colour] = as_potions(count(potions, colour))


@inline
def write_needs(potions: int, cost: Cost, row: Array) -> None:
    wilds = wilds_in(potions, cost)
    lacking = without(cost.colours, potions - wilds)
    spare = without(potions - wilds, cost.colours)
    write_potions(lacking, row, LACKING)
    write_potions(spare, row, SPARE)
    short, unused = total(lacking), 0
    for tier in range(TIERS):
        surplus = total(only_tier(spare, tier)) - count(cost.icons, tier)
        row[LACKING + COLOUR_COUNT + tier] = as_potions(max(0, -surplus))
        row[UNUSED + tier] = as_potions(max(0, surplus))
        short += max(0, -surplus)
        unused += max(0, surplus)
    lacking_any = max(0, count(cost.icons, ANY) - unused)
    row[LACKING + COLOUR_COUNT + ANY] = as_potions(lacking_any)
    for mix in range(MIX, TRADE_SECONDARIES):
        row[MIXABLE + mix] = (count(lacking, PRODUCT[mix]) > 0) & contains(spare, INGREDIENTS[mix])
    short = max(0, short + lacking_any - total(wilds))
    row[SHORT] = short * PER_REQUIREMENT
    row[SIZE] = cost.size * PER_REQUIREMENT
    row[READY_TO_PAY] = short == 0
