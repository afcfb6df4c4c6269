"""When the one use of an ability is worth spending."""

from potion_agents.parks.planner import weights
from potion_agents.parks.planner.collecting import best_haul, takes_now
from potion_agents.parks.planner.goals import days_to_come
from potion_agents.parks.planner.outlook import Goal, Plan, Terms, outlook
from potion_agents.parks.planner.tastes import taste_of
from potion_agents.parks.progress import forfeits
from potion_envs.engine.compiled import jit, wide
from potion_envs.parks.moves import CONJURE, USE_EFFICIENCY, USE_RESOURCEFUL, WILD, is_ability
from potion_envs.parks.potions import count, total
from potion_envs.parks.rules.payment import eased
from potion_envs.parks.state import (
    COOP,
    EFFICIENCY,
    HEALING,
    NONE,
    RESOURCEFUL_ROOM,
    Park,
)

_TIE = 0.01


@jit
def _price(game: Park) -> float:
    days = days_to_come(game)
    if days == 0:
        return _TIE
    if game.mode == COOP:
        return weights.COOP_ABILITY_PRICE
    return taste_of(game).ability_price + weights.ABILITY_PRICE_A_DAY * (days - 1)


@jit
def _eased(goal: Goal, ability: int, colour: int) -> Goal:
    cost = eased(goal.cost.colours, goal.cost.icons, goal.cost.size, ability, colour)
    return Goal(cost, goal.worth, goal.extracts, goal.experiment_value, goal.move, goal.slots)


@jit
def plan_after(game: Park, plan: Plan, move: int) -> Plan:
    (first, second, third), terms = plan.goals, plan.terms
    if move == CONJURE:
        # In a draft, conjuring stands for the second pick too.
        takes = terms.takes + takes_now(game, False) - takes_now(game, True)
        return Plan(plan.goals, Terms(terms.limit, takes, *terms[2:]))
    if move == USE_RESOURCEFUL:
        return Plan(plan.goals, Terms(terms.limit + RESOURCEFUL_ROOM, *terms[1:]))
    ability = wide(game.seats[game.turn].ability)
    colour = move - (USE_EFFICIENCY if ability == EFFICIENCY else WILD)
    goals = (
        _eased(first, ability, colour),
        _eased(second, ability, colour),
        _eased(third, ability, colour),
    )
    return Plan(goals, terms)


@jit
def _could_help(game: Park, plan: Plan, move: int) -> bool:
    seat = game.seats[game.turn]
    if move == USE_RESOURCEFUL:
        return total(seat.kit.potions) + takes_now(game, False) > seat.inventory
    if seat.ability != EFFICIENCY:
        return True
    first, second, third = plan.goals
    named = first.cost.colours + second.cost.colours + third.cost.colours
    return count(named, move - USE_EFFICIENCY) > count(seat.kit.potions, move - USE_EFFICIENCY)


@jit
def best_ability(game: Park, plan: Plan, promise: float) -> int:
    """The use that adds most to the promise without it, or NONE if none adds its price."""
    best, most = NONE, promise + _price(game)
    for place in range(game.legal_count):
        move = wide(game.legal[place])
        if is_ability(move) and not forfeits(game, move) and _could_help(game, plan, move):
            helped = plan_after(game, plan, move)
            if game.phase == HEALING:
                promise = outlook(helped, game.seats[game.turn].kit.potions, 0)
            else:
                promise = best_haul(game, helped, move == CONJURE).promise
            if promise > most:
                best, most = move, promise
    return best
