"""The JSON Schema of Poison's options, and of its own keys of a view."""

from potion_envs.poison.moves import MOVES
from potion_envs.poison.state import (
    BRIM,
    CARD_NAMES,
    CAULDRONS,
    COLOUR_CARDS,
    DECK_SIZE,
    EDITIONS,
    MAX_HAND,
    MAX_PLAYERS,
    MAX_ROUNDS,
    SUIT_NAMES,
    TWO_PLAYERS,
)
from potion_envs.util.schemas import (
    TEXT,
    any_of,
    array,
    dict_of,
    exactly,
    integer,
    mapping,
    or_null,
    word,
)

_CARD = word(CARD_NAMES)
_SEAT = integer(0, MAX_PLAYERS - 1)
_PILE = mapping(dict.fromkeys(SUIT_NAMES, integer(0, COLOUR_CARDS)), SUIT_NAMES)
_PILES = array(_PILE, TWO_PLAYERS, MAX_PLAYERS)
_CAULDRON = {"colour": or_null(word(SUIT_NAMES)), "total": integer(0, BRIM), "cards": array(_CARD)}
_PLAY = exactly(2, any_of(_SEAT, word(MOVES))) | {"prefixItems": [_SEAT, word(MOVES)]}

OPTIONS = {
    "players": integer(TWO_PLAYERS, MAX_PLAYERS),
    "edition": word(EDITIONS),
    "rounds": or_null(integer(1, MAX_ROUNDS)),
    "limit": or_null(integer(1, BRIM)),
    "deck": or_null(any_of(dict_of(integer()), array(any_of(TEXT, integer())), TEXT)),
}
_KEYS = {
    "round": integer(0, MAX_ROUNDS - 1),
    "rounds": integer(1, MAX_ROUNDS),
    "limit": integer(1, BRIM),
    "dealer": _SEAT,
    "hand": or_null(array(_CARD, 0, MAX_HAND)),
    "hand_sizes": array(integer(0, MAX_HAND), TWO_PLAYERS, MAX_PLAYERS),
    "cauldrons": exactly(CAULDRONS, mapping(_CAULDRON, ["cards"])),
    "captured": _PILES,
    "unseen": array(_CARD, 0, DECK_SIZE),
    "last_captured": or_null(_PILES),
    "plays": or_null(array(_PLAY, 0, DECK_SIZE)),
}
VIEW = mapping(
    _KEYS, ("round", "dealer", "hand", "hand_sizes", "cauldrons", "captured", "unseen", "scores")
)
