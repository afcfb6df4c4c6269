"""Which cards to complete, and the mixes, bottles, payments and gifts that lead there."""

from potion_agents.parks.gaps import CHANGE, gap_after_mixing, gap_to, hardest_colour
from potion_agents.parks.planner.gathering import make_room
from potion_agents.parks.planner.valuation import Goal, Plan, estimate_of, expected_value, together
from potion_envs.engine.compiled import jit, wide
from potion_envs.engine.table import steps_to
from potion_envs.parks.cards import MAX_COST
from potion_envs.parks.moves import BOTTLE, COMPLETE, DONE, PAY, RESCUE
from potion_envs.parks.potions import one, total
from potion_envs.parks.rules.healing import cost_in_hand
from potion_envs.parks.rules.payment import Cost
from potion_envs.parks.state import CRITICAL_ROW, NONE, SLOTS, Park

# Outweighs every other goal, for the card that is being paid.
_COMMITTED = 1000.0


@jit
def _combined_goal(plan: Plan, chosen: int) -> Goal:
    """The goals whose bits are set, as one."""
    whole = Goal(Cost(0, 0, 0, plan.goals[0].cost.wild), 0.0, 0, 0, NONE, 0)
    for slot in range(SLOTS):
        if chosen >> slot & 1:
            whole = together(whole, plan.goals[slot])
    return whole


@jit
def _best_set(plan: Plan, potions: int) -> int:
    """A bit for each goal to complete now."""
    best, most, reachable = 0, 0.0, 1
    for chosen in range(1, 2**SLOTS):
        goal = _combined_goal(plan, chosen)
        estimate = estimate_of(goal, plan.context, potions, 0)
        for last in range(SLOTS):
            before = chosen & ~(1 << last)
            extracts = plan.context.extracts + goal.extracts - plan.goals[last].extracts
            is_card = before != chosen and plan.goals[last].move != NONE
            if is_card and reachable >> before & 1 and estimate.bottles <= extracts:
                reachable |= 1 << chosen
        gain = estimate.net_worth - estimate.tomorrow * estimate.worth
        if reachable >> chosen & 1 and gain > most:
            best, most = chosen, gain
    return best


@jit
def choose_healing(game: Park, plan: Plan) -> int:
    """The next move towards the best set of cards, or DONE."""
    potions = game.seats[game.turn].kit.potions
    chosen = _best_set(plan, potions)
    if chosen == 0:
        fits = total(potions) <= game.seats[game.turn].inventory
        return DONE if fits else make_room(game, plan, potions, 0)[0]
    _, recipe = gap_after_mixing(potions, _combined_goal(plan, chosen).cost, 0)
    if recipe != NONE:
        return recipe
    nearest, least = plan.goals[0], 1e9
    for slot in range(SLOTS):
        goal = plan.goals[slot]
        lacking = gap_to(potions, goal.cost).size
        # What can be paid comes first, and then what can be bottled for and gives an extract back.
        repays = goal.extracts > 0 and lacking <= plan.context.extracts
        rank = -MAX_COST if lacking == 0 else lacking - MAX_COST * repays
        if chosen >> slot & 1 and rank < least:
            nearest, least = goal, rank
    gap = gap_to(potions, nearest.cost)
    if gap.size == 0:
        return nearest.move
    if total(potions) < plan.context.limit:
        return BOTTLE + hardest_colour(gap)
    return make_room(game, plan, potions, 0)[0]


@jit
def _move_being_paid(game: Park) -> int:
    if game.target_seat == CRITICAL_ROW:
        return RESCUE + game.target_slot
    return COMPLETE + SLOTS * steps_to(game, game.turn, game.target_seat) + game.target_slot


@jit
def choose_payment(game: Park, plan: Plan) -> int:
    """The potion that the other goals miss least. Wild ones go last."""
    potions, cost = game.seats[game.turn].kit.potions, cost_in_hand(game)
    slot = SLOTS - 1
    for other in range(SLOTS):
        if plan.goals[other].move == _move_being_paid(game):
            slot = other
    paying = plan.goals[slot]
    best, most = wide(game.legal[0]), -1e9
    for place in range(game.legal_count):
        move = wide(game.legal[place])
        if move - PAY == cost.wild:
            continue
        gap = gap_to(game.paid + one(move - PAY), cost)
        if gap.colours != gap_to(game.paid, cost).colours:
            return move
        rest = Cost(gap.colours, gap.icons, gap.size, cost.wild)
        owed = Goal(rest, _COMMITTED, *paying[2:])
        goals = owed, plan.goals[(slot + 1) % SLOTS], plan.goals[(slot + 2) % SLOTS]
        value = expected_value(Plan(goals, plan.context), potions + CHANGE[move], 0)
        if value > most:
            best, most = move, value
    return best
