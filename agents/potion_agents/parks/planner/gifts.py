"""Co-op: what to hand a team-mate who can still heal something with it."""

from potion_agents.parks.planner import weights
from potion_agents.parks.planner.goals import terms_for
from potion_agents.parks.planner.outlook import Plan, Terms, outlook
from potion_agents.parks.planner.team import team_goals
from potion_envs.engine.compiled import jit, wide
from potion_envs.engine.table import left_of
from potion_envs.parks.moves import DONE, GIVE, GIVE_EXTRACT, TAKE
from potion_envs.parks.potions import COLOUR_COUNT, one
from potion_envs.parks.state import Park


@jit
def _plan_of(game: Park, seat: int) -> Plan:
    return Plan(team_goals(game, seat), terms_for(game, game.seats[seat], 0))


@jit
def best_gift(game: Park) -> int:
    """A gift that lets its receiver heal a pressing animal, or DONE."""
    best, most = DONE, weights.GIFT_PRICE
    for steps in range(1, game.players):
        seat = left_of(game, game.turn, steps)
        if game.seats[seat].visiting != game.seats[game.turn].visiting:
            continue
        plan, potions = _plan_of(game, seat), game.seats[seat].kit.potions
        terms, before = plan.terms, outlook(plan, potions, 0)
        for place in range(game.legal_count):
            move = wide(game.legal[place])
            colour = move - GIVE - COLOUR_COUNT * (steps - 1)
            if move == GIVE_EXTRACT + steps - 1:
                richer = Terms(terms.limit, terms.takes, terms.extracts + 1, *terms[3:])
                gain = outlook(Plan(plan.goals, richer), potions, 0) - before
            elif 0 <= colour < COLOUR_COUNT:
                gain = outlook(plan, potions + one(colour), 0) - before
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
        promise = outlook(plan, potions - one(game.legal[place] - TAKE), 0)
        if promise > most:
            best, most = wide(game.legal[place]), promise
    return best
