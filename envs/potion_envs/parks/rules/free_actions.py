"""Mixing, trading, bottling, discarding and the abilities."""

from potion_envs.engine.compiled import inline, jit
from potion_envs.engine.table import allow, allow_if
from potion_envs.parks.moves import (
    BOTTLE,
    CONJURE,
    DISCARD,
    INGREDIENTS,
    MIX,
    PRODUCT,
    TRADE_SECONDARIES,
    TRADE_SPECIALTIES,
    USE_EFFICIENCY,
    USE_RESOURCEFUL,
    WILD,
    is_bottling,
    is_discard,
    is_efficiency,
    is_mix_or_trade,
    is_wild,
)
from potion_envs.parks.potions import (
    COLOUR_COUNT,
    NO_COLOUR,
    ONE_OF_EACH,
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
    DRAFT,
    DRAFTING,
    EFFICIENCY,
    GATHERING,
    READY,
    RESOURCEFUL,
    SOLO,
    SPENT,
    TOKENS_A_COLOUR,
    VERSATILE,
    Kit,
    Park,
    Seat,
    limit_of,
)


@inline
def supply(game: Park) -> int:
    """With dice the supply never runs out. The drafting bag lacks what is held or in the pot."""
    bag = TOKENS_A_COLOUR * ONE_OF_EACH
    if game.mode == DRAFT:
        bag -= game.pot
        for seat in range(game.players):
            bag -= game.seats[seat].kit.potions
    return bag


@inline
def room(seat: Seat) -> int:
    """A player never holds more potions than the limit."""
    return limit_of(seat) - total(seat.kit.potions)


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
    """A player may mix, trade, bottle an extract into a free slot, discard, or use an ability."""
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
    if seat.kit.ability_state == READY and game.has_abilities:
        _allow_ability(game, seat.ability)


@jit
def _allow_recipes(game: Park, start: int, stop: int, stock: int) -> None:
    """A mix or a trade needs both its potions in hand, and what it makes in the supply."""
    potions = game.seats[game.turn].kit.potions
    for move in range(start, stop):
        allow_if(
            game, move, contains(potions, INGREDIENTS[move]) & (count(stock, PRODUCT[move]) > 0)
        )


@inline
def _allow_ability(game: Park, ability: int) -> None:
    """Conjuring comes before a roll's first potion. The other abilities need no special moment."""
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
    """Two potions become one, an extract becomes a potion, a potion goes, or an ability starts."""
    kit = game.seats[game.turn].kit
    if is_mix_or_trade(move):
        kit.potions += one(PRODUCT[move]) - INGREDIENTS[move]
    elif is_bottling(move):
        kit.extracts -= 1
        kit.potions += one(move - BOTTLE)
        game.bottled = game.mode == SOLO
    elif is_discard(move):
        kit.potions -= one(move - DISCARD)
        game.discarded = game.mode == SOLO
    else:
        kit.ability_state = ACTIVE
        if is_efficiency(move):
            kit.ability_colour = move - USE_EFFICIENCY
        elif is_wild(move):
            kit.ability_colour = move - WILD


@inline
def end_ability(kit: Kit) -> None:
    """An ability works once a game."""
    if kit.ability_state == ACTIVE:
        kit.ability_state = SPENT
        kit.ability_colour = NO_COLOUR
