"""What a seat knows of a game, as numbers."""

from potion_envs.engine.compiled import inline, jit, unaliased, wide
from potion_envs.engine.structs import Array
from potion_envs.engine.table import left_of, steps_to
from potion_envs.parks.cards import DICE, MAX_BIOMES
from potion_envs.parks.observation.fields import (
    BIOME,
    COST,
    EXTRACT,
    IS_EXPERIMENT,
    PER_FEW,
    PER_MANY,
    POINTS,
    Observation,
)
from potion_envs.parks.observation.needs import (
    PER_POTION,
    PER_REQUIREMENT,
    write_needs,
    write_potions,
    write_symbols,
)
from potion_envs.parks.observation.triage import observe_triage
from potion_envs.parks.potions import COLOUR_COUNT, NO_COLOUR, count, one
from potion_envs.parks.rules.free_actions import room
from potion_envs.parks.rules.gathering import on_offer, picker
from potion_envs.parks.rules.payment import combined, cost_for, met
from potion_envs.parks.rules.scoring import gain_from, points
from potion_envs.parks.state import (
    ACTIVE,
    CONJURER,
    COOP,
    CRITICAL_ROW,
    DRAFTING,
    GATHERING,
    MAX_DAYS,
    MAX_RESCUES,
    NONE,
    PAYING,
    ROLLS_A_DAY,
    SLOTS,
    SOLO,
    SPENT,
    SWAPPING,
    TAKES_A_ROLL,
    CardFacts,
    Park,
    Seat,
    is_active,
    is_simultaneous,
    kit_seen,
)


@unaliased
def observe(game: Park, seat: int, out: Observation) -> None:
    _observe_time(game, seat, out)
    for steps in range(game.players):
        _observe_seat(game, seat, steps, out)
    _observe_own_cards(game, seat, out)
    _observe_stock(game, game.seats[seat], out)
    if game.phase in (GATHERING, DRAFTING):
        _observe_roll(game, seat, out)
    elif game.phase in (PAYING, SWAPPING):
        _observe_exchange(game, seat, out)
    if game.mode == COOP:
        _observe_coop(game, seat, out)
        observe_triage(game, seat, out)
    elif game.mode == SOLO:
        _observe_solo(game, out)


@inline
def _observe_time(game: Park, seat: int, out: Observation) -> None:
    out.mode[game.mode] = 1
    out.phase[game.phase] = 1
    for day in range(MAX_DAYS):
        out.days_left[day] = day < game.days - game.day
    for roll in range(ROLLS_A_DAY):
        out.rolls_left[roll] = roll < ROLLS_A_DAY - game.roll
    if not game.over:
        out.turn[steps_to(game, seat, game.turn)] = 1
    out.first[steps_to(game, seat, game.first)] = 1
    out.may_clear = game.may_clear


@inline
def _observe_seat(game: Park, observer: int, steps: int, out: Observation) -> None:
    number = left_of(game, observer, steps)
    seat, kit = game.seats[number], kit_seen(game, number, observer)
    out.seated[steps] = 1
    out.acted[steps] = seat.acted and (steps == 0 or not is_simultaneous(game))
    write_potions(kit.potions, out.potions[steps], 0)
    out.extracts[steps] = kit.extracts * PER_FEW
    if game.has_abilities:
        out.ability[steps, seat.ability] = kit.ability_state != SPENT
    out.ability_active[steps] = kit.ability_state == ACTIVE
    if steps > 0:
        out.others_named[steps - 1] = (kit.ability_colour + 1) / COLOUR_COUNT
    elif kit.ability_colour != NO_COLOUR:
        out.named_colour[kit.ability_colour] = 1
    for biome in range(MAX_BIOMES):
        out.animals[steps, biome] = seat.animals[biome] * PER_FEW
    out.experiment_value[steps] = seat.experiment_value * PER_FEW
    own_points = steps == 0 and game.phase == GATHERING and game.mode != COOP
    out.scores[steps] = (points(game, seat) if own_points else game.scores[number]) * PER_MANY
    for slot in range(SLOTS):
        if seat.hand[slot] != NONE:
            _write_card(game.cards[seat.hand[slot]], out.hands[steps, slot])


@inline
def _write_card(card: CardFacts, row: Array) -> None:
    row[IS_EXPERIMENT if card.biome == NONE else BIOME + card.biome] = 1
    row[POINTS] = card.points * PER_FEW
    row[EXTRACT] = card.extract
    _write_cost(card, row)


@inline
def _write_cost(card: CardFacts, row: Array) -> None:
    write_symbols(card.colours, wide(card.icons), row, COST)


@inline
def _observe_own_cards(game: Park, number: int, out: Observation) -> None:
    seat = game.seats[number]
    out.room = room(seat) * PER_FEW
    if seat.passing != NONE:
        out.passing[seat.passing] = 1
    for slot in range(SLOTS):
        out.held_over[slot] = seat.held_over[slot]
        if seat.hand[slot] != NONE:
            card = game.cards[seat.hand[slot]]
            potions = seat.kit.potions + _paid_towards(game, number, slot)
            write_needs(potions, cost_for(seat, card), out.needs[slot])
            out.gains[0, slot] = gain_from(game, seat, card) * PER_FEW
        _observe_pair(game, number, slot, out)


@inline
def _observe_pair(game: Park, number: int, left_out: int, out: Observation) -> None:
    seat, first, second = game.seats[number], (left_out + 1) % SLOTS, (left_out + 2) % SLOTS
    if seat.hand[first] != NONE and seat.hand[second] != NONE:
        paid = _paid_towards(game, number, first) + _paid_towards(game, number, second)
        cost = combined(
            cost_for(seat, game.cards[seat.hand[first]]),
            cost_for(seat, game.cards[seat.hand[second]]),
        )
        write_needs(seat.kit.potions + paid, cost, out.pair_needs[left_out])


@inline
def _paid_towards(game: Park, seat: int, slot: int) -> int:
    own = game.turn == seat and game.target_seat == seat and game.target_slot == slot
    return game.paid if own else 0


@inline
def _short(seat: Seat, card: CardFacts) -> float:
    return (card.size - met(seat.kit.potions, cost_for(seat, card))) * PER_REQUIREMENT


@inline
def _observe_stock(game: Park, seat: Seat, out: Observation) -> None:
    for slot in range(SLOTS):
        if game.field[slot] != NONE:
            card = game.cards[game.field[slot]]
            _write_card(card, out.field[slot])
            out.field_short[slot] = _short(seat, card)
            out.gains[1, slot] = gain_from(game, seat, card) * PER_FEW
    if 0 < game.deck_size == game.known_bottom:
        _write_card(game.cards[game.deck[game.deck_size - 1]], out.next_card)
    out.deck[0] = game.deck_size * PER_MANY
    out.deck[1] = game.known_bottom * PER_MANY
    out.deck[2] = game.tally.extracts * PER_MANY
    out.deck[3] = game.tally.experiments * PER_MANY
    out.deck_value = game.tally.experiment_value * PER_MANY
    for biome in range(MAX_BIOMES):
        out.deck_animals[biome] = game.tally.animals[biome] * PER_MANY


@inline
def _observe_roll(game: Park, number: int, out: Observation) -> None:
    if game.phase == DRAFTING:
        write_potions(game.pot, out.faces, 0)
        out.pick = game.pick * PER_FEW
    else:
        for die in range(DICE):
            out.faces[game.dice[die]] += PER_POTION
    taken = game.taken if number == game.turn else NO_COLOUR
    takes = _takes_at_this_roll(game, number, taken)
    out.takes_left = (takes + TAKES_A_ROLL * (ROLLS_A_DAY - 1 - game.roll)) * PER_FEW
    offer = on_offer(game, number, taken) if takes else 0
    for colour in range(COLOUR_COUNT):
        out.on_offer[colour] = count(offer, colour) > 0


@inline
def _takes_at_this_roll(game: Park, number: int, taken: int) -> int:
    if game.seats[number].acted:
        return 0
    if game.phase == GATHERING or is_active(game.seats[number], CONJURER):
        return TAKES_A_ROLL - (taken != NO_COLOUR)
    takes = 0
    for pick in range(game.pick, TAKES_A_ROLL * game.players):
        takes += picker(game, pick) == number
    return takes


@inline
def _observe_exchange(game: Park, seat: int, out: Observation) -> None:
    write_potions(game.paid if game.phase == PAYING else one(game.gift), out.paid, 0)
    if game.phase == SWAPPING:
        out.swapping[steps_to(game, seat, game.target_seat)] = 1
    elif game.target_seat == CRITICAL_ROW:
        out.rescuing[game.target_slot] = 1
    else:
        out.paying[steps_to(game, seat, game.target_seat), game.target_slot] = 1


@jit
def _observe_coop(game: Park, observer: int, out: Observation) -> None:
    healer = game.seats[observer]
    for steps in range(game.players):
        seat = game.seats[left_of(game, observer, steps)]
        out.gifts[steps] = seat.gifts * PER_FEW
        if seat.visiting != NONE:
            out.visiting[steps, seat.visiting] = 1
        for slot in range(SLOTS):
            if seat.hand[slot] != NONE:
                card = game.cards[seat.hand[slot]]
                out.urgent[steps, slot] = seat.urgent[slot]
                out.short[steps, slot] = _short(healer, card)
                out.in_reach[steps, slot] = card.biome == healer.visiting
    for place in range(min(game.critical_count, MAX_RESCUES)):
        _write_card(game.cards[game.critical[place]], out.critical[place])
        if game.critical_remedy[place] != NONE:
            remedy = game.cards[game.critical_remedy[place]]
            _write_cost(remedy, out.critical[place])
            out.critical_short[place] = _short(healer, remedy)
    for pile in range(SLOTS):
        out.piles[pile] = game.pile_sizes[pile] * PER_MANY
    out.piles[SLOTS] = game.remedy_count * PER_MANY


@inline
def _observe_solo(game: Park, out: Observation) -> None:
    if game.challenge != NONE:
        out.challenge[game.challenge] = 1
    out.habits[0] = game.discarded
    out.habits[1] = game.replaced
    out.habits[2] = game.bottled
