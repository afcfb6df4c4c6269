"""Filling the hands again."""

from potion_envs.engine.compiled import inline, jit, wide
from potion_envs.engine.table import allow_if
from potion_envs.parks.moves import (
    CLEAR_FIELD,
    DONE,
    DRAW,
    REPLACE,
    TAKE_FIELD,
    is_field_take,
    is_replacement,
)
from potion_envs.parks.rules.deck import draw, empty_slot, no_cards, put_under, refill_field
from potion_envs.parks.state import (
    COOP,
    NONE,
    REFRESHING,
    SETUP,
    SLOTS,
    SOLO,
    Park,
    begin_phase,
    end_turn,
)


@inline
def begin_refresh(game: Park) -> None:
    """The first player may clear the field, and each card held over may be replaced once."""
    begin_phase(game, REFRESHING)
    if game.mode == COOP:
        return
    game.may_clear = True
    for seat in range(game.players):
        for slot in range(SLOTS):
            game.seats[seat].held_over[slot] = game.seats[seat].hand[slot] != NONE


@jit
def list_refreshes(game: Park) -> None:
    """A hand is filled from the field or the deck, and a turn ends only with three cards."""
    seat = game.seats[game.turn]
    needs_card, has_deck = empty_slot(seat) != NONE, game.deck_size > 0
    for slot in range(SLOTS):
        allow_if(game, TAKE_FIELD + slot, needs_card and game.field[slot] != NONE)
        allow_if(game, REPLACE + slot, has_deck and seat.held_over[slot] != 0)
    allow_if(game, DRAW, has_deck and needs_card)
    allow_if(game, CLEAR_FIELD, has_deck and game.may_clear)
    allow_if(game, DONE, not needs_card)


@jit
def refresh(game: Park, move: int) -> bool:
    """A replaced card goes under the deck for the top one. Say whether the phase is over."""
    seat = game.seats[game.turn]
    game.may_clear = False
    if move == DONE:
        for slot in range(SLOTS):
            seat.held_over[slot] = False
        return end_turn(game)
    if is_field_take(move):
        _take_from_field(game, move - TAKE_FIELD)
    elif move == DRAW:
        seat.hand[empty_slot(seat)] = draw(game)
    elif is_replacement(move):
        put_under(game, wide(seat.hand[move - REPLACE]))
        seat.hand[move - REPLACE] = draw(game)
        seat.held_over[move - REPLACE] = False
        game.replaced = game.mode == SOLO
    else:
        _clear_field(game)
        game.replaced = game.mode == SOLO
    return game.mode == COOP and skip_full_hands(game)


@inline
def _take_from_field(game: Park, place: int) -> None:
    """The field is refilled at once. In co-op's set-up, a player's third animal starts URGENT."""
    seat = game.seats[game.turn]
    slot = empty_slot(seat)
    seat.hand[slot] = game.field[place]
    seat.urgent[slot] = game.phase == SETUP and slot == SLOTS - 1
    refill_field(game, place)


@inline
def _clear_field(game: Park) -> None:
    """The field goes under the deck in slot order, and is dealt again."""
    for slot in range(SLOTS):
        put_under(game, wide(game.field[slot]))
    for slot in range(SLOTS):
        refill_field(game, slot)


@jit
def skip_full_hands(game: Park) -> bool:
    """Co-op skips players who can take nothing. Say whether everyone was skipped."""
    while empty_slot(game.seats[game.turn]) == NONE or no_cards(game.field):
        if end_turn(game):
            return True
    return False


@inline
def out_of_cards(game: Park) -> bool:
    """The player on turn needs a card, and the field is empty, which means that the deck is too."""
    return empty_slot(game.seats[game.turn]) != NONE and no_cards(game.field)
