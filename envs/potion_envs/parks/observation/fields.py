"""The fields of an observation. Seats count from the observer."""

from typing import Annotated, Protocol, cast

import numpy as np

from potion_envs.engine.structs import Array
from potion_envs.layout import Field, Layout
from potion_envs.parks.cards import MAX_BIOMES, SYMBOLS
from potion_envs.parks.observation.needs import NEEDS
from potion_envs.parks.potions import COLOUR_COUNT
from potion_envs.parks.rules.solo import CHALLENGES
from potion_envs.parks.state import (
    ABILITY_COUNT,
    MAX_DAYS,
    MAX_PLAYERS,
    MAX_RESCUES,
    MODES,
    PHASES,
    ROLLS_A_DAY,
    SLOTS,
)

# The places in a card's row.
IS_EXPERIMENT, POINTS, EXTRACT, BIOME = range(4)
COST = BIOME + MAX_BIOMES
CARD = COST + len(SYMBOLS)

# In a ward, which sums up a biome. OWN_TO_SICK and the places after it hold nearness.
URGENT_COUNT, SICK_COUNT, HAS_CRITICAL, VISITORS, URGENT_SIZE = range(5)
OWN_TO_SICK, OWN_TO_URGENT, OWN_BEST, UNDECIDED_BEST, VISITORS_TO_URGENT = range(5, 10)
CENSUS = HAS_CRITICAL + 1
WARD = VISITORS_TO_URGENT + 1

# In a patient's row, which begins with its ward as far as VISITORS.
IS_PRESSING, IS_CRITICAL, GIVES_EXTRACT, IS_BEING_PAID = range(4, 8)
BEST_MATE, SECOND_MATE, TO_VISIT = range(8, 11)
PATIENT = TO_VISIT + MAX_BIOMES
LISTED = 4

# In a team-mate's row.
MATE_IS_HERE, MATE_IS_PRESSED, MATE_SHORT, MATE_LACKS = range(4)
MATE = MATE_LACKS + COLOUR_COUNT

PER_PAIR = 1 / 2
# Exact in float32, in which the processor converts many counts at once.
PER_FEW, PER_MANY = cast(tuple[float, float], (np.float32(1 / 4), np.float32(1 / 16)))

_SEAT = (MAX_PLAYERS,)
_COLOUR = (COLOUR_COUNT,)
_SLOT = (SLOTS,)
_HANDS = (MAX_PLAYERS, SLOTS)
_RESCUES = (MAX_RESCUES,)


class Observation(Protocol):
    mode: Annotated[Array, Field((len(MODES),), "one-hot: base, solo, coop, draft")]
    phase: Annotated[Array, Field((len(PHASES),), "one-hot, in the order of the view's phases")]
    days_left: Annotated[Array, Field((MAX_DAYS,), "1 for each day left, today included")]
    rolls_left: Annotated[Array, Field((ROLLS_A_DAY,), "1 for each roll left today, this one too")]
    takes_left: Annotated[float, Field((), "potions still to take today, / 4", high=1.5)]
    room: Annotated[float, Field((), "own free slots, / 4", high=2)]
    faces: Annotated[Array, Field((len(SYMBOLS),), "the dice or the pot by symbol, / 2", high=5)]
    on_offer: Annotated[Array, Field(_COLOUR, "1 if the observer could take it, given room")]
    pick: Annotated[float, Field((), "picks made in this draft, / 4", high=2.25)]
    seated: Annotated[Array, Field(_SEAT, "1 if the seat is in use")]
    turn: Annotated[Array, Field(_SEAT, "one-hot; none after the end")]
    first: Annotated[Array, Field(_SEAT, "one-hot")]
    acted: Annotated[Array, Field(_SEAT, "as in the view")]
    potions: Annotated[Array, Field((MAX_PLAYERS, COLOUR_COUNT), "inventories, / 2", high=4)]
    extracts: Annotated[Array, Field(_SEAT, "/ 4", high=30)]
    ability: Annotated[Array, Field((MAX_PLAYERS, ABILITY_COUNT), "one-hot until it is spent")]
    ability_active: Annotated[Array, Field(_SEAT, "1 while it is in use")]
    named_colour: Annotated[Array, Field(_COLOUR, "one-hot: what the own ability names")]
    others_named: Annotated[Array, Field((MAX_PLAYERS - 1,), "the others': (colour + 1) / 9")]
    animals: Annotated[Array, Field((MAX_PLAYERS, MAX_BIOMES), "healed by biome, / 4", high=30)]
    experiment_value: Annotated[Array, Field(_SEAT, "of completed experiments, / 4", high=90)]
    scores: Annotated[Array, Field(_SEAT, "/ 16", high=128)]
    hands: Annotated[Array, Field((*_HANDS, CARD), "cards; zeros for an empty slot", high=5)]
    needs: Annotated[Array, Field((SLOTS, NEEDS), "for each own card", high=4)]
    pair_needs: Annotated[Array, Field((SLOTS, NEEDS), "for the two own cards but this", high=8)]
    gains: Annotated[Array, Field((2, SLOTS), "points from each own and field card, / 4", high=100)]
    held_over: Annotated[Array, Field(_SLOT, "1 if the own card may be replaced")]
    passing: Annotated[Array, Field(_SLOT, "one-hot: the own card chosen to pass")]
    may_clear: Annotated[float, Field((), "1 if the field may yet be cleared")]
    field: Annotated[Array, Field((SLOTS, CARD), "cards", high=5)]
    field_short: Annotated[Array, Field(_SLOT, "potions that the observer lacks, / 4", high=2)]
    next_card: Annotated[Array, Field((CARD,), "the deck's top card, if it is known", high=5)]
    deck: Annotated[
        Array, Field((4,), "cards, known cards, extracts and experiments in it, / 16", high=7.5)
    ]
    deck_animals: Annotated[Array, Field((MAX_BIOMES,), "by biome, / 16", high=7.5)]
    deck_value: Annotated[float, Field((), "of its experiments, / 16", high=150)]
    paying: Annotated[Array, Field(_HANDS, "one-hot: the card being paid")]
    paid: Annotated[Array, Field(_COLOUR, "named so far, or offered in a swap, / 2", high=4)]
    urgent: Annotated[Array, Field(_HANDS, "co-op: 1 if URGENT")]
    short: Annotated[Array, Field(_HANDS, "co-op: potions that the observer lacks, / 4", high=2)]
    in_reach: Annotated[Array, Field(_HANDS, "co-op: 1 in the biome that the observer visits")]
    visiting: Annotated[Array, Field((MAX_PLAYERS, MAX_BIOMES), "co-op: one-hot")]
    gifts: Annotated[Array, Field(_SEAT, "co-op: given today, / 4", high=1.5)]
    swapping: Annotated[Array, Field(_SEAT, "co-op: one-hot, the receiver in a swap")]
    critical: Annotated[
        Array, Field((MAX_RESCUES, CARD), "co-op: animals, with their experiment's cost", high=5)
    ]
    critical_short: Annotated[Array, Field(_RESCUES, "co-op: like `short`", high=2)]
    rescuing: Annotated[Array, Field(_RESCUES, "co-op: one-hot, like `paying`")]
    piles: Annotated[
        Array,
        Field((SLOTS + 1,), "co-op: cards under each field card; experiments, / 16", high=7.5),
    ]
    challenge: Annotated[Array, Field((len(CHALLENGES),), "solo: one-hot, or none")]
    habits: Annotated[Array, Field((3,), "solo: 1 after any discard, replacement, bottling")]
    wards: Annotated[Array, Field((MAX_BIOMES, WARD), "co-op: each biome's patients", high=60)]
    field_wards: Annotated[
        Array, Field((SLOTS, CENSUS), "co-op: the start of each field card's ward", high=7.5)
    ]
    patients: Annotated[Array, Field((LISTED, PATIENT), "co-op: the observer's nearest", high=7.5)]
    patient_needs: Annotated[Array, Field((LISTED, NEEDS), "co-op: for each of them", high=4)]
    mate_nearness: Annotated[Array, Field(_HANDS, "co-op: of the nearest other seat to heal it")]
    mates: Annotated[
        Array, Field((MAX_PLAYERS - 1, MATE), "co-op: each other seat's nearest patient", high=4)
    ]


LAYOUT = Layout(Observation)
