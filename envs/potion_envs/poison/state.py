"""The cards of Poison, and the state that holds one match."""

from collections.abc import Sequence
from typing import Annotated, Protocol

import numpy as np

from potion_envs.engine.compiled import inline
from potion_envs.engine.structs import Array, Int8, Int64, dtype_of
from potion_envs.engine.table import MAX_SEATS, BaseState

EDITIONS = ("zaubertraenke", "classic", "mini")
ZAUBERTRAENKE, CLASSIC, MINI = range(3)
MIN_PLAYERS, MAX_PLAYERS = 3, 6  # in the rulebooks
TWO_PLAYERS = 2
MAX_ROUNDS = 60

SUIT_NAMES = ("red", "blue", "yellow", "poison")
COLOURS, SUITS = 3, 4
POISON_SUIT = 3
COLOURLESS = -1
VALUES = 7

# A kind of card is colour * VALUES + value - 1, or POISON.
POISON = COLOURS * VALUES
KINDS = POISON + 1
POISON_VALUE = 4
POISON_PENALTY = 2
POISON_CARDS = 8
MAX_COPIES = 3  # of a coloured card
COLOUR_CARDS = 14
DECK_SIZE = COLOURS * COLOUR_CARDS + POISON_CARDS
MAX_PENALTY = COLOURS * COLOUR_CARDS + POISON_CARDS * POISON_PENALTY
# A smaller table is dealt so many hands, and the spare ones stay unseen.
FEWEST_HANDS, FEWEST_CLASSIC_HANDS = 3, 4
MAX_HAND = 17

CAULDRONS = 3
BRIM = 13  # the standard limit, and the highest
MINI_LIMIT = 9
MAX_PILE = 8
NO_PLAY = -1

CARD_NAMES = (
    *(f"{colour} {value}" for colour in SUIT_NAMES[:COLOURS] for value in range(1, VALUES + 1)),
    "poison",
)
_MINI_DECK = {"red 7": 3, "blue 2": 1, "blue 7": 2, "poison": 2}
# How many cards there are of each kind, by edition.
COPIES = np.array(
    [
        [2, 2, 2, 2, 2, 2, 2] * COLOURS + [POISON_CARDS],
        [3, 3, 0, 2, 3, 0, 3] * COLOURS + [POISON_CARDS],
        [_MINI_DECK.get(name, 0) for name in CARD_NAMES],
    ],
    np.int8,
)


class Cauldron(Protocol):
    colour: Int8
    total: Int8
    size: Int8
    poisons: Int8
    limit: Int8
    pile: Annotated[Array, np.int8, MAX_PILE]


class Match(BaseState, Protocol):
    edition: Int64
    rounds: Int64
    round: Int64
    dealer: Int64
    deck_size: Int64
    played: Int64  # this round
    cauldrons: Annotated[Sequence[Cauldron], Cauldron, CAULDRONS]
    hands: Annotated[Array, np.int8, MAX_SEATS, KINDS]
    hand_sizes: Annotated[Array, np.int8, MAX_SEATS]
    unplayed: Annotated[Array, np.int8, KINDS]  # in a hand, or never dealt this round
    captured: Annotated[Array, np.int8, MAX_SEATS, SUITS]
    last_captured: Annotated[Array, np.int8, MAX_SEATS, SUITS]  # in the last finished round
    plays: Annotated[Array, np.int8, DECK_SIZE]  # this round's moves; NO_PLAY if not known
    deck: Annotated[Array, np.int8, KINDS]  # the copies of each
    stock: Annotated[Array, np.int8, DECK_SIZE]  # room to shuffle in


MATCH, CAULDRON = dtype_of(Match), dtype_of(Cauldron)


@inline
def suit_of(card: int) -> int:
    return card // VALUES


@inline
def value_of(card: int) -> int:
    return POISON_VALUE if card == POISON else card % VALUES + 1


@inline
def card_of(colour: int, value: int) -> int:
    return colour * VALUES + value - 1
