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
    BLACK,
    COLOUR_COUNT,
    TIERS,
    contains,
    count,
    one,
    only_tier,
    total,
    without,
)
from potion_envs.parks.rules.payment import Cost, wilds_in

PER_POTION = 1 / 2
PER_REQUIREMENT = 1 / 4
_POTION = np.float32(PER_POTION)
_OVERLAP_START = len(SYMBOLS) - LANES
_COLOURS_IN_LAST_LANES = COLOUR_COUNT - _OVERLAP_START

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
def write_potions(potions: int, row: Array, start: int) -> None:
    unpack_lanes(potions, BITS, PER_POTION, row, start)
    row[start + BLACK] = np.int8(count(potions, BLACK)) * _POTION


@inline
def write_symbols(colours: int, icons: int, row: Array, start: int) -> None:
    """The colours' counts and then the icons', in two runs of lanes that overlap."""
    last_lanes = colours >> (BITS * _OVERLAP_START) | icons << (BITS * _COLOURS_IN_LAST_LANES)
    unpack_lanes(colours, BITS, PER_POTION, row, start)
    unpack_lanes(last_lanes, BITS, PER_POTION, row, start + _OVERLAP_START)


@inline
def write_needs(potions: int, cost: Cost, row: Array) -> None:
    wilds = wilds_in(potions, cost)
    lacking = without(cost.colours, potions - wilds)
    spare = without(potions - wilds, cost.colours)
    spare_by_tier = 0
    for tier in range(TIERS):
        spare_by_tier += total(only_tier(spare, tier)) * one(tier)
    unused = without(spare_by_tier, cost.icons)
    lacking_icons = without(cost.icons, spare_by_tier + total(unused) * one(ANY))
    write_symbols(lacking, lacking_icons, row, LACKING)
    write_symbols(spare, unused, row, SPARE)  # its last place is MIXABLE's first
    for mix in range(MIX, TRADE_SECONDARIES):
        row[MIXABLE + mix] = (count(lacking, PRODUCT[mix]) > 0) & contains(spare, INGREDIENTS[mix])
    short = max(0, total(lacking + lacking_icons) - total(wilds))
    row[SHORT] = short * PER_REQUIREMENT
    row[SIZE] = cost.size * PER_REQUIREMENT
    row[READY_TO_PAY] = short == 0
