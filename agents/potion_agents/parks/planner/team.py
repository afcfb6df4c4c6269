"""Co-op: who should visit which biome, and whose job each animal is.

Every seat works the division out from what all can see, so team-mates agree without a word.
"""

from potion_agents.parks.gaps import gap_to
from potion_agents.parks.planner import weights
from potion_agents.parks.planner.goals import days_to_come, no_goal
from potion_agents.parks.planner.valuation import Goal, Goals
from potion_envs.engine.compiled import jit, wide
from potion_envs.engine.table import NOBODY, steps_to
from potion_envs.parks.moves import COMPLETE, RESCUE
from potion_envs.parks.observation.patients import (
    animal_of,
    card_to_pay,
    is_critical,
    is_pressing,
    patient_count,
    within_reach,
)
from potion_envs.parks.potions import NO_COLOUR
from potion_envs.parks.rules.payment import Cost, combined, cost_for
from potion_envs.parks.state import GATHERING, LIMIT, NONE, SLOTS, VISITING, Kit, Park

# Three bits hold a seat's biome or a patient's healer, plus one so that zero is none.
_BITS = 3


@jit
def unpacked(table: int, index: int) -> int:
    return ((table >> (_BITS * index)) & (2**_BITS - 1)) - 1


@jit
def _packed(index: int, value: int) -> int:
    return (value + 1) << (_BITS * index)


@jit
def _public_kit(game: Park, seat: int) -> Kit:
    return game.seats[seat].shown if game.phase == GATHERING else game.seats[seat].kit


@jit
def _printed_cost(game: Park, patient: int) -> Cost:
    card = game.cards[card_to_pay(game, patient)]
    return Cost(card.colours, wide(card.icons), wide(card.size), NO_COLOUR)


@jit
def _workload(game: Park, seat: int, cost: Cost) -> float:
    kit = _public_kit(game, seat)
    return gap_to(kit.potions, cost).size - kit.extracts + weights.LOAD_PRICE * cost.size


@jit
def _biome_need(game: Park, biome: int, visits: int) -> float:
    """The potions that a biome's animals call for, beyond what its visitors so far will bring."""
    need = 0.0
    for patient in range(SLOTS * game.players):
        if within_reach(game, patient, biome):
            sick_need = weights.SICK_NEED * (days_to_come(game) > 0)
            urgency = 1.0 if is_pressing(game, patient) else sick_need
            need += _printed_cost(game, patient).size * urgency
    for seat in range(game.players):
        need -= weights.VISITOR_SUPPLY * (unpacked(visits, seat) == biome)
    return need


@jit
def _fittest_visitor(game: Park, biome: int, visits: int) -> int:
    cost = Cost(0, 0, 0, NO_COLOUR)
    for patient in range(SLOTS * game.players):
        has_room = cost.size < 2 * LIMIT  # more says nothing new, and could overflow a count
        if has_room and within_reach(game, patient, biome) and is_pressing(game, patient):
            cost = combined(cost, _printed_cost(game, patient))
    fittest, least = NOBODY, 1e9
    for seat in range(game.players):
        if unpacked(visits, seat) == NONE and _workload(game, seat, cost) < least:
            fittest, least = seat, _workload(game, seat, cost)
    return fittest


@jit
def plan_visits(game: Park) -> int:
    """Each seat's biome. The neediest biome gets the fittest seat that is free, and so on."""
    visits, free = 0, 0
    for seat in range(game.players):
        visits += _packed(seat, wide(game.seats[seat].visiting))
        free += game.seats[seat].visiting == NONE
    for _ in range(free):
        neediest, most = 0, -1e9
        for biome in range(game.biomes):
            need = _biome_need(game, biome, visits)
            if need > most:
                neediest, most = biome, need
        visits += _packed(_fittest_visitor(game, neediest, visits), neediest)
    return visits


@jit
def _fittest_healer(game: Park, patient: int, visits: int, jobs: int, asking: int) -> int:
    fittest, least = NOBODY, 1e9
    for seat in range(game.players):
        has_gone = game.phase > VISITING and game.seats[seat].acted and seat != asking
        if has_gone or not within_reach(game, patient, unpacked(visits, seat)):
            continue
        load, cards = _printed_cost(game, patient), 0
        for other in range(patient_count(game)):
            if unpacked(jobs, other) == seat:
                load, cards = combined(load, _printed_cost(game, other)), cards + 1
        if cards < SLOTS and _workload(game, seat, load) < least:
            fittest, least = seat, _workload(game, seat, load)
    return fittest


@jit
def _divide(game: Park, visits: int, asking: int) -> int:
    """Each patient's healer. The pressing ones are given out first."""
    jobs = 0
    for pressing in (True, False):
        for patient in range(patient_count(game)):
            if is_pressing(game, patient) == pressing:
                jobs += _packed(patient, _fittest_healer(game, patient, visits, jobs, asking))
    return jobs


@jit
def _worth(game: Park, patient: int) -> float:
    days = days_to_come(game)
    if is_critical(game, patient):
        return weights.RESCUE_WORTH
    if is_pressing(game, patient):
        return weights.URGENT_WORTH
    # A slot needs a healing every other day, so healing early saves one only on alternate days.
    return weights.TIMELY_WORTH if days % 2 else weights.SICK_WORTH * (days > 0)


@jit
def _patient_goal(game: Park, seat: int, patient: int, worth: float) -> Goal:
    card, animal = card_to_pay(game, patient), animal_of(game, patient)
    if is_critical(game, patient):
        move = RESCUE + patient - SLOTS * game.players
    else:
        move = COMPLETE + SLOTS * steps_to(game, seat, patient // SLOTS) + patient % SLOTS
    cost = cost_for(game.seats[seat], game.cards[card])
    return Goal(cost, worth, wide(game.cards[animal].extract), 0, move, 0)


@jit
def team_goals(game: Park, seat: int) -> Goals:
    """The three patients that matter most to a seat: its own jobs, and then its team-mates'."""
    visits = plan_visits(game)
    jobs = _divide(game, visits, seat)
    first = second = third = no_goal(game.seats[seat])
    for patient in range(patient_count(game)):
        if within_reach(game, patient, unpacked(visits, seat)):
            share = 1.0 if unpacked(jobs, patient) in (seat, NOBODY) else weights.TEAM_MATES_SHARE
            goal = _patient_goal(game, seat, patient, share * _worth(game, patient))
            if _rank(goal) > _rank(third):
                third = goal
            if _rank(third) > _rank(second):
                second, third = third, second
            if _rank(second) > _rank(first):
                first, second = second, first
    return first, second, third


@jit
def _rank(goal: Goal) -> float:
    """Rank by worth, and then by cheapness."""
    return (goal.worth + goal.extracts) / (goal.cost.size + weights.RANK_SIZE_OFFSET)
