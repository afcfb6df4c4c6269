"""Whether a restored position is one that the rules can go on from."""

from collections.abc import Iterator
from itertools import compress
from typing import Any

from potion_envs.engine.compiled import inline, kernel, wide
from potion_envs.engine.structs import Array
from potion_envs.engine.table import NOBODY, steps_to
from potion_envs.parks.card_index import CardIndex
from potion_envs.parks.potions import (
    NO_COLOUR,
    SECONDARY,
    SPECIALTY,
    count,
    tier_of,
    total,
    unpacked,
)
from potion_envs.parks.rules.coop import CRITICAL_AT_END, all_healed, critical_loss
from potion_envs.parks.rules.course import finish
from potion_envs.parks.rules.deck import count_deck, no_cards
from potion_envs.parks.rules.gathering import on_offer, picker
from potion_envs.parks.rules.healing import cost_in_hand, credit
from potion_envs.parks.rules.payment import can_pay, met
from potion_envs.parks.rules.scoring import post_score
from potion_envs.parks.state import (
    ACTIVE,
    CONJURER,
    COOP,
    CRITICAL_ROW,
    DRAFT,
    DRAFTING,
    EFFICIENCY,
    GATHERING,
    HEALING,
    MODES,
    NONE,
    PAYING,
    PHASES,
    REFRESHING,
    ROLLS_A_DAY,
    SETUP,
    SLOTS,
    SPECIALIST,
    SWAPPING,
    TAKES_A_ROLL,
    TOKENS_A_COLOUR,
    VERSATILE,
    VISITING,
    Park,
    is_active,
    is_simultaneous,
    limit_of,
)
from potion_envs.parks.view.describe import read_kit, read_park, seats_of
from potion_envs.util.checks import InputError

_WILD_TIERS = {SPECIALIST: SPECIALTY, VERSATILE: SECONDARY}


def check_and_settle(states: Array, index: CardIndex) -> None:
    """Raise a ValueError for the first fault; else work out all that follows from the view."""
    game = read_park(states[0])
    over = game.over and game.forfeited == NOBODY  # a forfeit leaves the position as it stood
    seats = [seat._replace(kit=read_kit(seat.kit)) for seat in seats_of(game)]
    for fault in _faults(game._replace(over=over, seats=seats), index):
        raise InputError(fault)
    _settle(states)


def _faults(game: Any, index: CardIndex) -> Iterator[str]:
    for check in (_time_faults, _order_faults, _seat_faults, _card_faults, _exchange_faults):
        yield from check(game)
    yield from _completed_faults(game, index)
    # The other seats' redraws take this one back to the roll's start, so that must be valid too.
    for number, seat in enumerate(game.seats if game.phase == GATHERING else ()):
        if (shown := read_kit(seat.shown)) != seat.kit:
            game.seats[number], game = seat._replace(kit=shown), game._replace(turn=NOBODY)
            for fault in (*_seat_faults(game), *_completed_faults(game, index)):
                yield f"going by shown, {fault}"


def _time_faults(game: Any) -> Iterator[str]:
    phase = PHASES[game.phase]
    absent = {GATHERING if game.mode == DRAFT else DRAFTING}
    if game.phase in absent | (set() if game.mode == COOP else {VISITING, SWAPPING}):
        yield f"phase cannot be {phase} in {MODES[game.mode]}"
    if game.phase == SETUP and (game.day or game.roll):
        yield "day and roll must be 0 in setup"
    if (game.roll < ROLLS_A_DAY) != (game.phase in (SETUP, GATHERING, DRAFTING)):
        yield f"roll cannot be {game.roll} in the phase {phase}"
    if game.phase == REFRESHING and game.day + 1 == game.days:
        yield "phase cannot be refresh on the last day"


def _order_faults(game: Any) -> Iterator[str]:
    if game.over:
        return
    mover = game.seats[game.turn]
    if mover.acted:
        yield f"seats[{game.turn}].acted cannot be true for the seat on turn"
    if game.may_clear and game.turn != game.first:
        yield "may_clear can be true only at the first player's turn"
    if game.phase == DRAFTING:
        if game.turn != picker(game, game.pick):
            yield f"turn must be {picker(game, game.pick)}, going by first and pick"
        if total(game.pot) < TAKES_A_ROLL * game.players - game.pick:
            yield "pot holds too few potions for this pick"
        if game.taken != NO_COLOUR and not is_active(mover, CONJURER):
            yield "taken must be null in a draft, except while conjuring"
    elif not is_simultaneous(game) and not (game.mode == COOP and _is_healing(game)):
        for number, seat in enumerate(game.seats):
            earlier = steps_to(game, game.first, number) < steps_to(game, game.first, game.turn)
            if seat.acted != earlier:
                yield f"seats[{number}].acted does not agree with first and turn"


def _is_healing(game: Any) -> bool:
    return game.phase in (HEALING, PAYING, SWAPPING)


def _seat_faults(game: Any) -> Iterator[str]:
    if game.has_abilities and len({seat.ability for seat in game.seats}) < game.players:
        yield "two seats have the same ability"
    for number, seat in enumerate(game.seats):
        name, active = f"seats[{number}]", seat.kit.ability_state == ACTIVE
        named = seat.kit.ability_colour
        names_colour = active and seat.ability in (EFFICIENCY, *_WILD_TIERS)
        tier = _WILD_TIERS.get(seat.ability, tier_of(named))
        if names_colour != (named != NO_COLOUR) or (names_colour and tier != tier_of(named)):
            yield f"{name}.ability_colour does not suit the ability"
        may_conjure = number == game.turn and game.phase in (GATHERING, DRAFTING)
        if active and (
            game.phase in (SETUP, REFRESHING) or (seat.ability == CONJURER and not may_conjure)
        ):
            yield f"{name}.ability_active cannot be true now"
        if game.mode == COOP and not game.over:
            has_chosen = _is_healing(game) or (game.phase == VISITING and seat.acted)
            if has_chosen != (seat.visiting != NONE):
                yield f"{name}.visiting does not agree with the phase"
        for slot, card in enumerate(seat.hand):
            if card == NONE and (seat.urgent[slot] or seat.held_over[slot]):
                yield f"{name}.urgent or held_over marks an empty slot"
    if game.mode == DRAFT:
        out_of_bag = [c for seat in game.seats for c in unpacked(seat.kit.potions)]
        out_of_bag += unpacked(game.pot)
        if any(out_of_bag.count(colour) > TOKENS_A_COLOUR for colour in set(out_of_bag)):
            yield f"potions and pot hold more than {TOKENS_A_COLOUR} of a colour"


def _card_faults(game: Any) -> Iterator[str]:
    for slot, card in enumerate(game.field):
        if card == NONE and (game.deck_size or game.pile_sizes[slot]):
            yield f"field[{slot}] cannot be empty while there are cards to fill it"
    if game.mode != COOP and game.phase == SETUP and game.known_bottom:
        yield "under_deck must be empty in setup"
    if game.mode != COOP and game.phase in (SETUP, GATHERING, DRAFTING):
        for number, seat in enumerate(game.seats):
            if NONE in seat.hand:
                yield f"seats[{number}].hand must be full in the phase {PHASES[game.phase]}"
    if game.mode == COOP and not game.over:
        choosing = game.phase in (SETUP, REFRESHING)
        if choosing and NONE not in game.seats[game.turn].hand:
            yield f"seats[{game.turn}].hand is full, so it cannot be on turn"


def _exchange_faults(game: Any) -> Iterator[str]:
    if game.over:
        return
    mover = game.seats[game.turn]
    if game.phase == PAYING:
        if game.target_seat == CRITICAL_ROW:
            present = game.target_slot < game.critical_count
        else:
            present = game.seats[game.target_seat].hand[game.target_slot] != NONE
        if not present or (game.mode != COOP and game.target_seat != game.turn):
            yield "payment names no card that the seat on turn could complete"
    if total(mover.kit.potions + game.paid) + (game.phase == SWAPPING) > limit_of(mover):
        yield "payment or swap makes more potions than the limit"
    if game.phase == SWAPPING:
        receiver = game.seats[game.target_seat]
        beside = receiver is not mover and receiver.visiting == mover.visiting
        if not beside or receiver.acted or total(receiver.kit.potions) < limit_of(receiver):
            yield "swap.receiver must have a full inventory, in the same biome, and be yet to act"


def _completed_faults(game: Any, index: CardIndex) -> Iterator[str]:
    owners = game.completed_by[: game.card_count]
    owners_of_extracts = bytes(compress(owners, index.facts["extract"].tolist()))
    earned = [owners_of_extracts.count(number) for number in range(game.players)]
    if game.mode == COOP:
        if sum(seat.kit.extracts for seat in game.seats) > sum(earned):
            yield "the seats hold more extracts than their completed animals gave"
        return
    days_of_healing = game.day + (game.roll == ROLLS_A_DAY)
    for number, seat in enumerate(game.seats):
        if owners.count(number) > SLOTS * days_of_healing:
            yield f"seats[{number}].completed holds more cards than the days so far allow"
        if seat.kit.extracts > earned[number]:
            yield f"seats[{number}].extracts is more than its completed animals gave"


@inline
def _settle_ending(game: Park) -> None:
    ended = game.day + 1 == game.days
    if game.mode == COOP:
        game.loss = critical_loss(game)
        ended = ended or game.loss != NONE or all_healed(game)
        if game.loss == NONE and game.critical_count > 0:
            game.loss = CRITICAL_AT_END
    finish(game)
    out_of_cards = game.mode != COOP and game.phase == REFRESHING and no_cards(game.field)
    if not (out_of_cards or (ended and game.phase == HEALING)):
        raise ValueError("over is true, but the rules end no game in this position")


@kernel
def _settle(games: Array) -> None:
    game = games[0]
    count_deck(game)
    for card in range(game.card_count):
        if game.completed_by[card] >= 0:
            credit(game, wide(game.completed_by[card]), card)
    for seat in range(game.players):
        game.scores[seat] = 0
        post_score(game, seat)
        if game.mode != COOP:  # an extract that was bottled in secret counts until the roll's end
            bottled = game.seats[seat].shown.extracts - game.seats[seat].kit.extracts
            game.scores[seat] += bottled * game.seats[seat].experiment_value
    if game.over and game.forfeited == NOBODY:
        return _settle_ending(game)
    if game.phase == PAYING:
        cost, paid = cost_in_hand(game), total(game.paid)
        payable = can_pay(game.seats[game.turn].kit.potions + game.paid, cost)
        if not payable or met(game.paid, cost) < paid or paid == cost.size:
            raise ValueError(
                "payment.paid and the potions left don't make an unfinished payment of that card"
            )
    has_taken = game.phase == GATHERING and game.taken != NO_COLOUR
    if has_taken and count(on_offer(game, game.turn, NO_COLOUR), game.taken) == 0:
        raise ValueError("taken is not on the dice")
    if game.mode == COOP and (critical_loss(game) != NONE or all_healed(game)):
        raise ValueError("coop shows a game that has already ended")
