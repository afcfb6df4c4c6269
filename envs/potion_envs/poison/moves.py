"""A move is a kind of card and a cauldron."""

from potion_envs.engine.compiled import inline
from potion_envs.poison.state import CARD_NAMES, CAULDRONS

MOVES = tuple(f"{card} in {cauldron}" for card in CARD_NAMES for cauldron in range(CAULDRONS))


@inline
def move_of(card: int, cauldron: int) -> int:
    return card * CAULDRONS + cauldron


@inline
def card_in(move: int) -> int:
    return move // CAULDRONS


@inline
def cauldron_in(move: int) -> int:
    return move % CAULDRONS
