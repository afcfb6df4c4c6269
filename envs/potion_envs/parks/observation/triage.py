"""Co-op's patients, counted by biome and ranked for an observer: a network does both badly."""

from potion_envs.engine.compiled import jit, wide
from potion_envs.engine.structs import Array
from potion_envs.engine.table import left_of
from potion_envs.parks.observation import fields as at
from potion_envs.parks.observation.fields import Observation
from potion_envs.parks.observation.needs import PER_REQUIREMENT, write_needs, write_potions
from potion_envs.parks.observation.patients import (
    animal_of,
    card_to_pay,
    is_critical,
    is_pressing,
    patient_count,
    within_reach,
)
from potion_envs.parks.potions import without
from potion_envs.parks.rules.payment import Cost, eased, met
from potion_envs.parks.state import CRITICAL_ROW, NONE, PAYING, SLOTS, VISITING, Park, kit_seen

# A SICK animal ranks behind a pressing one that lacks up to two potions more.
_SICK_DISTANCE = 2.5


@jit
def observe_triage(game: Park, observer: int, out: Observation) -> None:
    _observe_wards(game, observer, out)
    listed = 0  # a bit for each patient
    for place in range(at.LISTED):
        patient = _nearest(game, observer, observer, listed)
        if patient != NONE:
            listed |= 1 << patient
            _observe_patient(game, observer, patient, place, out)
    for steps in range(game.players):
        seat = left_of(game, observer, steps)
        for slot in range(SLOTS):
            out.mate_nearness[steps, slot] = _nearest_mates(game, observer, SLOTS * seat + slot)[0]
        if steps > 0:
            _write_mate(game, observer, seat, out.mates[steps - 1])


@jit
def _observe_wards(game: Park, observer: int, out: Observation) -> None:
    for patient in range(patient_count(game)):
        if animal_of(game, patient) != NONE:
            ward = out.wards[game.cards[animal_of(game, patient)].biome]
            if is_critical(game, patient):
                ward[at.HAS_CRITICAL] = 1
            elif is_pressing(game, patient):
                _count_urgent(game, observer, patient, ward)
            else:
                ward[at.SICK_COUNT] += at.PER_PAIR
                ward[at.OWN_TO_SICK] += _nearness(game, observer, observer, patient)
    for steps in range(1, game.players):
        biome = game.seats[left_of(game, observer, steps)].visiting
        if biome != NONE:
            out.wards[biome, at.VISITORS] += 1
    for slot in range(SLOTS):
        if game.field[slot] != NONE:
            for fact in range(at.CENSUS):
                out.field_wards[slot, fact] = out.wards[game.cards[game.field[slot]].biome, fact]


@jit
def _count_urgent(game: Park, observer: int, patient: int, ward: Array) -> None:
    card, own = game.cards[animal_of(game, patient)], _nearness(game, observer, observer, patient)
    ward[at.URGENT_COUNT] += at.PER_PAIR
    ward[at.URGENT_SIZE] += card.size * PER_REQUIREMENT * at.PER_PAIR
    ward[at.OWN_TO_URGENT] += own
    ward[at.OWN_BEST] = max(ward[at.OWN_BEST], own)
    for steps in range(1, game.players):
        mate = left_of(game, observer, steps)
        nearness = _nearness(game, mate, observer, patient)
        if game.seats[mate].visiting == NONE:
            ward[at.UNDECIDED_BEST] = max(ward[at.UNDECIDED_BEST], nearness)
        elif game.seats[mate].visiting == card.biome:
            ward[at.VISITORS_TO_URGENT] += nearness


@jit
def _observe_patient(game: Park, observer: int, patient: int, place: int, out: Observation) -> None:
    animal, row = game.cards[animal_of(game, patient)], out.patients[place]
    being_paid = _is_being_paid(game, patient)
    paid = game.paid if being_paid and game.turn == observer else 0
    cost = _cost_seen(game, observer, observer, patient)
    write_needs(game.seats[observer].kit.potions + paid, cost, out.patient_needs[place])
    for fact in range(at.VISITORS + 1):
        row[fact] = out.wards[animal.biome, fact]
    row[at.IS_PRESSING] = is_pressing(game, patient)
    row[at.IS_CRITICAL] = is_critical(game, patient)
    row[at.GIVES_EXTRACT] = animal.extract
    row[at.IS_BEING_PAID] = being_paid
    row[at.TO_VISIT + animal.biome] = not is_critical(game, patient)
    row[at.BEST_MATE], row[at.SECOND_MATE] = _nearest_mates(game, observer, patient)


@jit
def _nearest_mates(game: Park, observer: int, patient: int) -> tuple[float, float]:
    """The nearness of the best two other seats that could still heal it today."""
    best = second = 0.0
    for steps in range(1, game.players):
        mate = left_of(game, observer, steps)
        has_gone = game.phase > VISITING and game.seats[mate].acted
        if _may_heal(game, mate, patient) and not has_gone:
            nearness = _nearness(game, mate, observer, patient)
            best, second = max(best, nearness), max(second, min(best, nearness))
    return best, second


@jit
def _write_mate(game: Park, observer: int, mate: int, row: Array) -> None:
    biome = game.seats[mate].visiting
    row[at.MATE_IS_HERE] = biome != NONE and biome == game.seats[observer].visiting
    patient = _nearest(game, mate, observer, 0)
    if patient != NONE:
        colours = _cost_seen(game, mate, observer, patient).colours
        write_potions(without(colours, kit_seen(game, mate, observer).potions), row, at.MATE_LACKS)
        row[at.MATE_SHORT] = _short(game, mate, observer, patient) * PER_REQUIREMENT
        row[at.MATE_IS_PRESSED] = is_pressing(game, patient)


@jit
def _nearest(game: Park, seat: int, observer: int, left_out: int) -> int:
    """The patient that a seat is nearest to healing. Ties go clockwise from the observer."""
    nearest, least, in_hands = NONE, 1e9, SLOTS * game.players
    for number in range(patient_count(game)):
        patient = (number + SLOTS * observer) % in_hands if number < in_hands else number
        if _may_heal(game, seat, patient) and not left_out >> patient & 1:
            handicap = 0.0 if is_pressing(game, patient) else _SICK_DISTANCE
            distance = _short(game, seat, observer, patient) + handicap
            if distance < least:
                nearest, least = patient, distance
    return nearest


@jit
def _may_heal(game: Park, seat: int, patient: int) -> bool:
    if game.seats[seat].visiting == NONE:
        return card_to_pay(game, patient) != NONE
    return within_reach(game, patient, wide(game.seats[seat].visiting))


@jit
def _is_being_paid(game: Park, patient: int) -> bool:
    owner = game.players if game.target_seat == CRITICAL_ROW else game.target_seat
    return game.phase == PAYING and patient == SLOTS * owner + game.target_slot


@jit
def _nearness(game: Park, seat: int, observer: int, patient: int) -> float:
    """1, halved for each potion that the seat would lack after bottling its extracts."""
    lacking = _short(game, seat, observer, patient) - kit_seen(game, seat, observer).extracts
    return 1 / (1 << max(0, lacking))


@jit
def _short(game: Park, seat: int, observer: int, patient: int) -> int:
    cost = _cost_seen(game, seat, observer, patient)
    return cost.size - met(kit_seen(game, seat, observer).potions, cost)


@jit
def _cost_seen(game: Park, seat: int, observer: int, patient: int) -> Cost:
    card = game.cards[card_to_pay(game, patient)]
    ability, named = game.seats[seat].ability, kit_seen(game, seat, observer).ability_colour
    return eased(card.colours, wide(card.icons), wide(card.size), wide(ability), wide(named))
