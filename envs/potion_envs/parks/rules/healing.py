"""Completing cards, and paying for them."""

from potion_envs.engine.compiled import inline, jit, wide
from potion_envs.engine.table import allow_if, left_of
from potion_envs.parks.moves import COMPLETE, DONE, PAY, RESCUE, is_rescue
from potion_envs.parks.potions import COLOUR_COUNT, count, one, total
from potion_envs.parks.rules.payment import Cost, can_pay, cost_for, may_add, usable
from potion_envs.parks.state import (
    COOP,
    CRITICAL_ROW,
    HEALING,
    NONE,
    PAYING,
    SLOTS,
    USED_UP,
    Park,
)


@jit
def list_completions(game: Park) -> None:
    """A card may be completed if it can be paid in full. A turn ends within the usual limit."""
    healer = game.seats[game.turn]
    potions = healer.kit.potions
    for steps in range(game.players if game.mode == COOP else 1):
        hand = game.seats[left_of(game, game.turn, steps)].hand
        for slot in range(SLOTS):
            if hand[slot] != NONE and _within_reach(game, wide(hand[slot])):
                payable = can_pay(potions, cost_for(healer, game.cards[hand[slot]]))
                allow_if(game, COMPLETE + SLOTS * steps + slot, payable)
    for place in range(game.critical_count):
        remedy = game.cards[game.critical_remedy[place]]
        allow_if(game, RESCUE + place, can_pay(potions, cost_for(healer, remedy)))
    allow_if(game, DONE, total(potions) <= healer.inventory)


@inline
def _within_reach(game: Park, card: int) -> bool:
    """In co-op, a player heals only animals of the biome visited, whoever holds them."""
    return game.mode != COOP or game.cards[card].biome == game.seats[game.turn].visiting


@jit
def cost_in_hand(game: Park) -> Cost:
    """The cost of the card that the seat on turn is completing."""
    if game.target_seat == CRITICAL_ROW:
        card = game.critical_remedy[game.target_slot]
    else:
        card = game.seats[game.target_seat].hand[game.target_slot]
    return cost_for(game.seats[game.turn], game.cards[card])


@jit
def list_payments(game: Park) -> None:
    """A potion may be named if it and those already named are part of some full payment."""
    cost, potions = cost_in_hand(game), game.seats[game.turn].kit.potions
    for colour in range(COLOUR_COUNT):
        if count(potions, colour):
            allow_if(game, PAY + colour, may_add(game.paid, colour, cost))


@jit
def begin_payment(game: Park, move: int) -> None:
    """A card that only one set of potions pays is paid at once. Otherwise each is named."""
    if is_rescue(move):
        game.target_seat, game.target_slot = CRITICAL_ROW, move - RESCUE
    else:
        steps, game.target_slot = divmod(move - COMPLETE, SLOTS)
        game.target_seat = left_of(game, game.turn, steps)
    kit, cost = game.seats[game.turn].kit, cost_in_hand(game)
    potions = usable(kit.potions, cost)
    if total(potions) == cost.size:
        kit.potions -= potions
        _complete(game)
    else:
        game.phase = PAYING


@jit
def pay(game: Park, colour: int) -> None:
    """The last potion named completes the card."""
    game.seats[game.turn].kit.potions -= one(colour)
    game.paid += one(colour)
    if total(game.paid) == cost_in_hand(game).size:
        game.paid = 0
        game.phase = HEALING
        _complete(game)


@jit
def _complete(game: Park) -> None:
    """A completed card leaves its slot, and whoever paid gains its extract, if it has one."""
    if game.target_seat == CRITICAL_ROW:
        card = _rescue(game, game.target_slot)
    else:
        owner = game.seats[game.target_seat]
        card = wide(owner.hand[game.target_slot])
        owner.hand[game.target_slot] = NONE
        owner.urgent[game.target_slot] = False
    game.completed_by[card] = game.turn
    game.seats[game.turn].kit.extracts += game.cards[card].extract
    credit(game, game.turn, card)


@inline
def credit(game: Park, seat: int, card: int) -> None:
    """An animal counts for its points and its biome, and an experiment for its value."""
    healer, facts = game.seats[seat], game.cards[card]
    if facts.biome == NONE:
        healer.experiment_value += facts.points
    else:
        healer.animal_points += facts.points
        healer.animals[facts.biome] += 1


@inline
def _rescue(game: Park, place: int) -> int:
    """A rescued animal leaves the CRITICAL row, and its experiment leaves the game."""
    animal = wide(game.critical[place])
    game.completed_by[game.critical_remedy[place]] = USED_UP
    game.critical_count -= 1
    for later in range(place, game.critical_count):
        game.critical[later] = game.critical[later + 1]
        game.critical_remedy[later] = game.critical_remedy[later + 1]
    return animal
