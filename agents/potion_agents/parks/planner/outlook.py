"""What some potions promise: worth times chance, over the sets of three goals."""

from typing import NamedTuple

from potion_agents.parks.gaps import gap_after_mixing, tier_total
from potion_agents.parks.planner import weights
from potion_agents.parks.planner.odds import Scarcity, chance, fading, hardness_of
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


class Terms(NamedTuple):
    limit: int
    takes: int  # left today
    extracts: int  # held
    final_extracts: float  # expected at the end, without today's
    final_experiment_value: float
    tomorrow: float  # the share of its worth that a card keeps by waiting
    scarcity: Scarcity
    winning_sets: int  # see `stakes.winning_sets`


class Plan(NamedTuple):
    goals: Goals
    terms: Terms


class Prospect(NamedTuple):
    """How a goal stands."""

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
def full_worth(goal: Goal, terms: Terms) -> float:
    experiment_value = terms.final_experiment_value + goal.experiment_value
    experiments = goal.extracts * experiment_value + goal.experiment_value * terms.final_extracts
    return goal.worth + experiments


@jit
def prospect_of(goal: Goal, terms: Terms, potions: int, last: int) -> Prospect:
    # A goal that fills the inventory leaves no room to mix the potion taken last.
    gap, _ = gap_after_mixing(potions, goal.cost, last if goal.cost.size >= terms.limit else 0)
    hardness = hardness_of(gap, terms.scarcity)
    bottles = max(0, max(gap.size - terms.takes, goal.cost.size - terms.limit))
    likely, likelier = 1.0, 1.0
    if terms.takes > 0:
        likely = chance(hardness, gap.size, bottles, 1 / terms.takes)
        likelier = chance(hardness, gap.size, bottles + 1, 1 / terms.takes)
    price = terms.final_experiment_value + goal.experiment_value
    too_many = count(terms.winning_sets, goal.slots)
    wins = (bottles < too_many) - (count(terms.winning_sets, 0) > 0)
    worth = full_worth(goal, terms)
    return Prospect(
        worth,
        worth - bottles * price + weights.WIN_WORTH * wins,
        goal.extracts,
        bottles,
        price + weights.WIN_WORTH * (bottles + 1 == too_many),
        likely,
        likelier,
        terms.tomorrow * fading(weights.TOMORROW_HASTE * hardness.whole),
    )


@inline
def _step(before: Prospect, after: Prospect, held: int) -> float:
    """What one more card promises. The extracts of those before it can be bottled for it."""
    waiting = after.tomorrow * (after.worth - before.worth)
    to_spare = held + before.extracts - after.bottles
    gain = after.net_worth - before.net_worth - waiting
    today = after.chance * max(0.0, gain) * (to_spare >= 0)
    saved = after.chance_with_another_bottle - after.chance
    return waiting + today + saved * max(0.0, gain - after.bottle_price) * (to_spare > 0)


@inline
def _stock(potions: int, limit: int) -> float:
    stock = weights.PRIMARY_STOCK * tier_total(potions, PRIMARY)
    stock += weights.SECONDARY_STOCK * tier_total(potions, SECONDARY)
    stock += weights.SPECIALTY_STOCK * tier_total(potions, SPECIALTY)
    return stock * limit / max(limit, total(potions))


@jit
def outlook(plan: Plan, potions: int, last: int) -> float:
    """The promise of the best order of the goals.

    The potions may exceed the limit, as room can be made for those that count. `last` is then
    the one to be taken last, and otherwise the empty set.
    """
    (first, second, third), terms, held = plan.goals, plan.terms, plan.terms.extracts
    none = Prospect(0.0, 0.0, 0, 0, 0.0, 1.0, 1.0, 0.0)
    a = prospect_of(first, terms, potions, last)
    b = prospect_of(second, terms, potions, last)
    c = prospect_of(third, terms, potions, last)
    ab = prospect_of(together(first, second), terms, potions, last)
    ac = prospect_of(together(first, third), terms, potions, last)
    bc = prospect_of(together(second, third), terms, potions, last)
    abc = prospect_of(together(together(first, second), third), terms, potions, last)
    to_a, to_b, to_c = _step(none, a, held), _step(none, b, held), _step(none, c, held)
    to_ab = max(to_a + _step(a, ab, held), to_b + _step(b, ab, held))
    to_ac = max(to_a + _step(a, ac, held), to_c + _step(c, ac, held))
    to_bc = max(to_b + _step(b, bc, held), to_c + _step(c, bc, held))
    best = max(to_ab + _step(ab, abc, held), to_ac + _step(ac, abc, held))
    return max(best, to_bc + _step(bc, abc, held)) + _stock(potions, terms.limit)
