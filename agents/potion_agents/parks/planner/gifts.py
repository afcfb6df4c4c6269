"""Co-op: what to hand a team-mate who can still heal something with it."""

from potion_agents.parks.planner import weights
from potion_agents.parks.planner.goals import context_of
from potion_agents.parks.planner.team import team_goals
from potion_agents.parks.planner.valuation import Context, Plan, expected_value
from potion_envs.engine.compiled import jit, wide
from potion_envs.engine.table import left_of
from potion_envs.parks.moves import DONE, GIVE, GIVE_EXTRACT, TAKE
from potion_envs.parks.potions import COLOUR_COUNT, one
from potion_envs.parks.state import Park


@jit
def _plan_of(game: Park, seat: int) -> Plan:
    return Plan(team_goals(game, seat), context_of(game, game.seats[seat], 0))


@jit
def best_gift(game: Park) -> int:
    """A gift that lets its receiver heal a pressing animal, or DONE."""
    best, most = DONE, weights.GIFT_PRICE
    for steps in range(1, game.players):
        seat = left_of(game, game.turn, steps)
        if game.seats[seat].visiting != game.seats[game.turn].visiting:
            continue
        plan, potions = _plan_of(game, seat), game.seats[seat].kit.potions
        context, before = plan.context, expected_value(plan, potions, 0)
        for place in range(game.legal_count):
            move = wide(game.legal[place])
            colour = move - GIVE - COLOUR_COUNT * (steps - 1)
            if move == GIVE_EXTRACT + steps - 1:
                richer = Context(context.limit, context.takes, context.extracts + 1, *context[3:])
                gain = expected_value(Plan(plan.goals, richer), potions, 0) - before
            elif 0 <= colour < COLOUR_COUNT:
                gain = expected_value(plan, potions + one(colour), 0) - before
            else:
                continue
            if gain > most:
                best, most = move, gain
    return best


@jit
def choose_return(game: Park) -> int:
    """In a swap, the potion that the receiver misses least."""
    plan = _plan_of(game, game.target_seat)
    potions = game.seats[game.target_seat].kit.potions + one(game.gift)
    best, most = DONE, -1e9
    for place in range(game.legal_count):
        value = expected_value(plan, potions - one(game.legal[place] - TAKE), 0)
        if value > most:
            best, most = wide(game.legal[place]), value
    return best
