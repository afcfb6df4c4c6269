"""Mixing, trading, bottling, discarding and the abilities."""

from potion_envs.compiled import inline, jit
from potion_envs.parks.moves import (
    BOTTLE,
    CONJURE,
    DISCARD,
    INGREDIENTS,
    MIX,
    PRODUCT,
    TAKE,
    TRADE_SECONDARIES,
    TRADE_SPECIALTIES,
    USE_EFFICIENCY,
    USE_RESOURCEFUL,
    WILD,
)
from potion_envs.parks.potions import (
    COLOUR_COUNT,
    NO_COLOUR,
    ONE_OF_EACH,
    PURPLE,
    SECONDARY,
    SPECIALTY,
    TIER_SIZE,
    contains,
    count,
    one,
    only_tier,
    total,
)
from potion_envs.parks.state import (
    ACTIVE,
    CONJURER,
    DRAFTING,
    EFFICIENCY,
    GATHERING,
    READY,
    RESOURCEFUL,
    SOLO,
    SPENT,
    VERSATILE,
    Kit,
    Park,
)
from potion_envs.parks.supply import room, supply
from potion_envs.table import allow, allow_if


@inline
def is_free_action(move: int) -> bool:
    return move < TAKE


@jit
def allow_colours(game: Park, first_move: int, potions: int) -> None:
    """Allow the move for each colour that is among the potions."""
    listed = game.legal_count  # `allow_if` with a local count, which is much faster
    for colour in range(COLOUR_COUNT):
        game.legal[listed] = first_move + colour
        listed += count(potions, colour) > 0
    game.legal_count = listed


@jit
def list_free_actions(game: Park) -> None:
    seat, stock = game.seats[game.turn], supply(game)
    potions = seat.kit.potions
    _allow_recipes(game, MIX, TRADE_SECONDARIES, stock)
    if total(only_tier(potions, SECONDARY)) >= 2:
        _allow_recipes(game, TRADE_SECONDARIES, TRADE_SPECIALTIES, stock)
    if total(only_tier(potions, SPECIALTY)) >= 2:
        _allow_recipes(game, TRADE_SPECIALTIES, BOTTLE, stock)
    if seat.kit.extracts > 0 and room(seat) > 0:
        allow_colours(game, BOTTLE, stock)
    allow_colours(game, DISCARD, potions)
    if seat.kit.ability_state == READY:
        _allow_ability(game, seat.ability)


@jit
def _allow_recipes(game: Park, start: int, stop: int, stock: int) -> None:
    potions = game.seats[game.turn].kit.potions
    for move in range(start, stop):
        allow_if(
            game, move, contains(potions, INGREDIENTS[move]) & (count(stock, PRODUCT[move]) > 0)
        )


@inline
def _allow_ability(game: Park, ability: int) -> None:
    if ability == CONJURER:
        at_roll = game.phase == GATHERING and game.taken == NO_COLOUR
        at_first_pick = game.phase == DRAFTING and game.pick < game.players
        allow_if(game, CONJURE, at_roll or at_first_pick)
    elif ability == EFFICIENCY:
        allow_colours(game, USE_EFFICIENCY, ONE_OF_EACH)
    elif ability == RESOURCEFUL:
        allow(game, USE_RESOURCEFUL)
    else:
        tier = SECONDARY if ability == VERSATILE else SPECIALTY
        for colour in range(tier * TIER_SIZE, (tier + 1) * TIER_SIZE):
            allow(game, WILD + colour)


@jit
def play_free_action(game: Park, move: int) -> None:
    kit = game.seats[game.turn].kit
    if move < BOTTLE:
        kit.potions += one(PRODUCT[move]) - INGREDIENTS[move]
    elif move < DISCARD:
        kit.extracts -= 1
        kit.potions += one(move - BOTTLE)
        game.bottled = game.mode == SOLO
    elif move < CONJURE:
        kit.potions -= one(move - DISCARD)
        game.discarded = game.mode == SOLO
    else:
        kit.ability_state = ACTIVE
        if USE_EFFICIENCY <= move < WILD + PURPLE:
            kit.ability_colour = move - USE_EFFICIENCY
        elif WILD + PURPLE <= move < USE_RESOURCEFUL:
            kit.ability_colour = move - WILD


@inline
def end_ability(kit: Kit) -> None:
    if kit.ability_state == ACTIVE:
        kit.ability_state = SPENT
        kit.ability_colour = NO_COLOUR
