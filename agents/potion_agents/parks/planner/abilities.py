"""When the one use of an ability is worth spending."""

from potion_agents.parks.planner import weights
from potion_agents.parks.planner.challenge_weights import weights_for
from potion_agents.parks.planner.gathering import best_haul, takes_now
from potion_agents.parks.planner.goals import days_to_come
from potion_agents.parks.planner.valuation import Context, Goal, Plan, expected_value
from potion_agents.parks.progress import forfeits
from potion_envs.engine.compiled import jit, wide
from potion_envs.parks.moves import CONJURE, USE_EFFICIENCY, USE_RESOURCEFUL, WILD, is_ability
from potion_envs.parks.potions import count, total
from potion_envs.parks.rules.payment import eased
from potion_envs.parks.state import COOP, EFFICIENCY, HEALING, NONE, RESOURCEFUL_ROOM, Park

_TIE = 0.01


@jit
def _price(game: Park) -> float:
    days = days_to_come(game)
    if days == 0:
        return _TIE
    if game.mode == COOP:
        return weights.COOP_ABILITY_PRICE
    return weights_for(game).ability_price + weights.ABILITY_PRICE_A_DAY * (days - 1)


@jit
def _eased(goal: Goal, ability: int, colour: int) -> Goal:
    cost = eased(goal.cost.colours, goal.cost.icons, goal.cost.size, ability, colour)
    return Goal(cost, goal.worth, goal.extracts, goal.experiment_value, goal.move, goal.slots)


@jit
def plan_after(game: Park, plan: Plan, move: int) -> Plan:
    (first, second, third), context = plan.goals, plan.context
    if move == CONJURE:
        # In a draft, conjuring stands for the second pick too.
        takes = context.takes + takes_now(game, False) - takes_now(game, True)
        return Plan(plan.goals, Context(context.limit, takes, *context[2:]))
    if move == USE_RESOURCEFUL:
        return Plan(plan.goals, Context(context.limit + RESOURCEFUL_ROOM, *context[1:]))
    ability = wide(game.seats[game.turn].ability)
    colour = move - (USE_EFFICIENCY if ability == EFFICIENCY else WILD)
    goals = (
        _eased(first, ability, colour),
        _eased(second, ability, colour),
        _eased(third, ability, colour),
    )
    return Plan(goals, context)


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
def best_ability(game: Park, plan: Plan, value: float) -> int:
    """The use that adds most to `value`, or NONE if none adds as much as its price."""
    best, most = NONE, value + _price(game)
    for place in range(game.legal_count):
        move = wide(game.legal[place])
        if is_ability(move) and not forfeits(game, move) and _could_help(game, plan, move):
            helped = plan_after(game, plan, move)
            if game.phase == HEALING:
                value = expected_value(helped, game.seats[game.turn].kit.potions, 0)
            else:
                value = best_haul(game, helped, move == CONJURE).value
            if value > most:
                best, most = move, value
    return best
