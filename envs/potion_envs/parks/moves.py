"""The moves. Each constant is the first of a run, so `TAKE + colour` takes that colour."""

from collections.abc import Iterable
from itertools import combinations_with_replacement

import numpy as np

from potion_envs.engine.compiled import inline
from potion_envs.parks.cards import COLOURS, MAX_BIOMES
from potion_envs.parks.potions import (
    BLACK,
    BLUE,
    GRAY,
    GREEN,
    ORANGE,
    PURPLE,
    RED,
    WHITE,
    YELLOW,
    packed,
)
from potion_envs.parks.state import MAX_PLAYERS, MAX_RESCUES, SLOTS

_SECONDARIES, _SPECIALTIES = (PURPLE, GREEN, ORANGE), (WHITE, GRAY, BLACK)
_SLOTS, _NEIGHBOURS = range(SLOTS), range(1, MAX_PLAYERS)
_MIXES = [((RED, BLUE), PURPLE), ((BLUE, YELLOW), GREEN), ((RED, YELLOW), ORANGE)]
_SECONDARY_TRADES = [
    (pair, made) for pair in combinations_with_replacement(_SECONDARIES, 2) for made in _SPECIALTIES
]
_SPECIALTY_TRADES = [
    (pair, made)
    for pair in combinations_with_replacement(_SPECIALTIES, 2)
    for made in range(len(COLOURS))
]
_names: list[str] = []


def _add(names: Iterable[str]) -> int:
    first = len(_names)
    _names.extend(names)
    return first


def _trade_names(trades: Iterable[tuple[tuple[int, int], int]]) -> list[str]:
    return [f"trade {COLOURS[a]} {COLOURS[b]} for {COLOURS[made]}" for (a, b), made in trades]


# The free actions come first.
MIX = _add(f"mix {COLOURS[made]}" for _, made in _MIXES)
TRADE_SECONDARIES = _add(_trade_names(_SECONDARY_TRADES))
TRADE_SPECIALTIES = _add(_trade_names(_SPECIALTY_TRADES))
BOTTLE = _add(f"bottle {colour}" for colour in COLOURS)
DISCARD = _add(f"discard {colour}" for colour in COLOURS)
CONJURE = _add(["conjure"])
USE_EFFICIENCY = _add(f"efficiency {colour}" for colour in COLOURS)
WILD = _add(f"wild {colour}" for colour in COLOURS[PURPLE:]) - PURPLE  # no primary can be wild
USE_RESOURCEFUL = _add(["resourceful"])
TAKE = _add(f"take {colour}" for colour in COLOURS)
DONE = _add(["done"])
# COMPLETE + SLOTS * seats to the left + slot
COMPLETE = _add(f"complete card {slot}" for slot in _SLOTS)
_add(f"complete card {slot} of +{steps}" for steps in _NEIGHBOURS for slot in _SLOTS)
RESCUE = _add(f"rescue {place}" for place in range(MAX_RESCUES))
PAY = _add(f"pay {colour}" for colour in COLOURS)
# GIVE + COLOUR_COUNT * (seats to the left - 1) + colour
GIVE = _add(f"give {colour} to +{steps}" for steps in _NEIGHBOURS for colour in COLOURS)
GIVE_EXTRACT = _add(f"give extract to +{steps}" for steps in _NEIGHBOURS)
VISIT = _add(f"visit biome {biome}" for biome in range(MAX_BIOMES))
TAKE_FIELD = _add(f"take field {slot}" for slot in _SLOTS)
DRAW = _add(["draw"])
REPLACE = _add(f"replace card {slot}" for slot in _SLOTS)
CLEAR_FIELD = _add(["clear field"])
PASS = _add(f"pass card {slot}" for slot in _SLOTS)
# SWAP + SLOTS * own slot + field slot
SWAP = _add(f"swap card {own} for field {other}" for own in _SLOTS for other in _SLOTS)

MOVES = tuple(_names)

# What each mix or trade uses and makes, by move.
_RECIPES = _MIXES + _SECONDARY_TRADES + _SPECIALTY_TRADES
INGREDIENTS = np.array([packed(pair) for pair, _ in _RECIPES], np.int64)
PRODUCT = np.array([made for _, made in _RECIPES], np.int64)


@inline
def is_free_action(move: int) -> bool:
    return move < TAKE


@inline
def is_mix(move: int) -> bool:
    return move < TRADE_SECONDARIES


@inline
def is_mix_or_trade(move: int) -> bool:
    return move < BOTTLE


@inline
def is_bottling(move: int) -> bool:
    return BOTTLE <= move < DISCARD


@inline
def is_discard(move: int) -> bool:
    return DISCARD <= move < CONJURE


@inline
def is_ability(move: int) -> bool:
    return CONJURE <= move < TAKE


@inline
def is_efficiency(move: int) -> bool:
    return USE_EFFICIENCY <= move < WILD + PURPLE


@inline
def is_wild(move: int) -> bool:
    return WILD + PURPLE <= move < USE_RESOURCEFUL


@inline
def is_take(move: int) -> bool:
    return TAKE <= move < DONE


@inline
def is_completion(move: int) -> bool:
    """A rescue is one too."""
    return COMPLETE <= move < PAY


@inline
def is_rescue(move: int) -> bool:
    return RESCUE <= move < PAY


@inline
def is_payment(move: int) -> bool:
    return PAY <= move < GIVE


@inline
def is_gift(move: int) -> bool:
    return GIVE <= move < VISIT


@inline
def is_extract_gift(move: int) -> bool:
    return GIVE_EXTRACT <= move < VISIT


@inline
def is_visit(move: int) -> bool:
    return VISIT <= move < TAKE_FIELD


@inline
def is_field_take(move: int) -> bool:
    return TAKE_FIELD <= move < DRAW


@inline
def is_replacement(move: int) -> bool:
    return REPLACE <= move < CLEAR_FIELD


@inline
def is_pass(move: int) -> bool:
    return PASS <= move < SWAP
