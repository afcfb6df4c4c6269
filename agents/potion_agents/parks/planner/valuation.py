"""The expected value of some potions: worth times chance, over every subset of three goals."""

from typing import NamedTuple

from potion_agents.parks.gaps import gap_after_mixing, tier_total
from potion_agents.parks.planner import weights
from potion_agents.parks.planner.odds import Scarcity, chance, chance_from_risk, hardness_of
from potion_envs.engine.compiled import inline, jit
from potion_envs.parks.potions import PRIMARY, SECONDARY, SPECIALTY, count, total
from potion_envs.parks.rules.payment import Cost, combined


class Goal(NamedTuple):
    """A card to complete, or several together."""

    cost: Cost
    worth: float  # apart from extracts and experiments, which multiply each other
    extracts: int
    experiment_value: int
    move: int  # the move that completes a single card
    slots: int  # a bit for each of the player's own cards


Goals = tuple[Goal, Goal, Goal]


class Context(NamedTuple):
    limit: int
    takes: int  # left today
    extracts: int  # held
    final_extracts: float  # expected at the end, without today's
    final_experiment_value: float
    tomorrow: float  # the share of its worth that a card keeps by waiting
    scarcity: Scarcity
    winning_sets: int  # see `challenges.winning_sets`


class Plan(NamedTuple):
    goals: Goals
    context: Context


class Estimate(NamedTuple):
    """A goal's worth, its price in bottles and its chance of being completed."""

    worth: float
    net_worth: float  # less the bottles, and with a challenge that is won or lost by it
    extracts: int
    bottles: int  # the fewest that could complete it today
    bottle_price: float  # of one more
    chance: float
    chance_with_another_bottle: float
    tomorrow: float


@inline
def together(goal: Goal, other: Goal) -> Goal:
    return Goal(
        combined(goal.cost, other.cost),
        goal.worth + other.worth,
        goal.extracts + other.extracts,
        goal.experiment_value + other.experiment_value,
        goal.move,
        goal.slots | other.slots,
    )


@inline
def full_worth(goal: Goal, context: Context) -> float:
    experiment_value = context.final_experiment_value + goal.experiment_value
    experiments = goal.extracts * experiment_value + goal.experiment_value * context.final_extracts
    return goal.worth + experiments


@jit
def estimate_of(goal: Goal, context: Context, potions: int, last: int) -> Estimate:
    # A goal that fills the inventory leaves no room to mix the potion taken last.
    gap, _ = gap_after_mixing(potions, goal.cost, last if goal.cost.size >= context.limit else 0)
    hardness = hardness_of(gap, context.scarcity)
    bottles = max(0, max(gap.size - context.takes, goal.cost.size - context.limit))
    likely, likelier = 1.0, 1.0
    if context.takes > 0:
        likely = chance(hardness, gap.size, bottles, 1 / context.takes)
        likelier = chance(hardness, gap.size, bottles + 1, 1 / context.takes)
    price = context.final_experiment_value + goal.experiment_value
    too_many = count(context.winning_sets, goal.slots)
    wins = (bottles < too_many) - (count(context.winning_sets, 0) > 0)
    worth = full_worth(goal, context)
    return Estimate(
        worth,
        worth - bottles * price + weights.WIN_WORTH * wins,
        goal.extracts,
        bottles,
        price + weights.WIN_WORTH * (bottles + 1 == too_many),
        likely,
        likelier,
        context.tomorrow * chance_from_risk(weights.TOMORROW_RISK_SCALE * hardness.whole),
    )


@inline
def _gain(before: Estimate, after: Estimate, held: int) -> float:
    """The value of one more card. The extracts of those before it can be bottled for it."""
    waiting = after.tomorrow * (after.worth - before.worth)
    to_spare = held + before.extracts - after.bottles
    gain = after.net_worth - before.net_worth - waiting
    today = after.chance * max(0.0, gain) * (to_spare >= 0)
    saved = after.chance_with_another_bottle - after.chance
    return waiting + today + saved * max(0.0, gain - after.bottle_price) * (to_spare > 0)


@inline
def _stock_value(potions: int, limit: int) -> float:
    stock = weights.PRIMARY_STOCK * tier_total(potions, PRIMARY)
    stock += weights.SECONDARY_STOCK * tier_total(potions, SECONDARY)
    stock += weights.SPECIALTY_STOCK * tier_total(potions, SPECIALTY)
    return stock * limit / max(limit, total(potions))


@jit
def expected_value(plan: Plan, potions: int, last: int) -> float:
    """The value of completing the goals in their best order.

    The potions may exceed the limit, as room can be made for those that count. `last` is then
    the one to be taken last, and otherwise the empty set.
    """
    (first, second, third), context, held = plan.goals, plan.context, plan.context.extracts
    none = Estimate(0.0, 0.0, 0, 0, 0.0, 1.0, 1.0, 0.0)
    a = estimate_of(first, context, potions, last)
    b = estimate_of(second, context, potions, last)
    c = estimate_of(third, context, potions, last)
    ab = estimate_of(together(first, second), context, potions, last)
    ac = estimate_of(together(first, third), context, potions, last)
    bc = estimate_of(together(second, third), context, potions, last)
    abc = estimate_of(together(together(first, second), third), context, potions, last)
    to_a, to_b, to_c = (_gain(none, a, held), _gain(none, b, held), _gain(none, c, held))
    to_ab = max(to_a + _gain(a, ab, held), to_b + _gain(b, ab, held))
    to_ac = max(to_a + _gain(a, ac, held), to_c + _gain(c, ac, held))
    to_bc = max(to_b + _gain(b, bc, held), to_c + _gain(c, bc, held))
    best = max(to_ab + _gain(ab, abc, held), to_ac + _gain(ac, abc, held))
    return max(best, to_bc + _gain(bc, abc, held)) + _stock_value(potions, context.limit)
