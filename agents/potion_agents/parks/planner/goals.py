"""A seat's cards as goals, and the context in which it values them."""

from potion_agents.parks.planner import weights
from potion_agents.parks.planner.challenge_weights import weights_for
from potion_agents.parks.planner.challenges import (
    UnitValues,
    bonuses_to_come,
    feat_counts,
    unit_values,
    winning_sets,
)
from potion_agents.parks.planner.odds import scarcity_of
from potion_agents.parks.planner.valuation import Context, Goal, Goals
from potion_agents.parks.progress import BACK_TO_BASICS, Hand, hand_of
from potion_envs.engine.compiled import jit, wide
from potion_envs.parks.moves import COMPLETE
from potion_envs.parks.potions import NO_COLOUR
from potion_envs.parks.rules.payment import Cost, cost_for
from potion_envs.parks.rules.scoring import BIOME_BONUS, fewest_animals
from potion_envs.parks.state import COOP, EFFICIENCY, NONE, Park, Seat, limit_of


@jit
def days_to_come(game: Park) -> int:
    return game.days - 1 - game.day


@jit
def context_of(game: Park, seat: Seat, takes: int) -> Context:
    days, held = days_to_come(game), wide(seat.kit.extracts)
    tuned, units = weights_for(game), unit_values(game)
    extracts = units.experiment_point * (held + tuned.extracts_a_day * days)
    experiment_value = seat.experiment_value + tuned.experiment_value_a_day * days
    experiment_value = units.experiment_point * experiment_value + units.extract
    tomorrow = tuned.tomorrow
    if game.mode == COOP:
        experiment_value, tomorrow = weights.COOP_EXTRACT * (days > 0), weights.COOP_TOMORROW
    tomorrow *= days > 0
    return Context(
        limit_of(seat),
        takes,
        held * (game.challenge != BACK_TO_BASICS),
        extracts,
        experiment_value,
        tomorrow,
        scarcity_of(game),
        winning_sets(game, hand_of(game)),
    )


@jit
def biome_worth(game: Park, seat: Seat, biome: int, days: int) -> float:
    """The bonuses that one more animal earns, and with days to come, those that it prepares."""
    fewest = fewest_animals(game, seat, NONE)
    set_bonus = 1.0 if seat.animals[biome] > 0 else weights.FIRST_IN_BIOME * (days > 0)
    if days == 0:
        return set_bonus + BIOME_BONUS * (fewest_animals(game, seat, biome) - fewest)
    is_weakest = seat.animals[biome] == fewest
    return set_bonus + (weights.WEAKEST_BIOME if is_weakest else weights.OTHER_BIOME)


@jit
def no_goal(seat: Seat) -> Goal:
    wild = NO_COLOUR if seat.ability == EFFICIENCY else wide(seat.kit.ability_colour)
    return Goal(Cost(0, 0, 0, wild), 0.0, 0, 0, NONE, 0)


@jit
def card_goal(game: Park, units: UnitValues, card: int, slot: int) -> Goal:
    """A card, or NONE, as a goal of the seat on turn, who would hold it in that slot."""
    seat = game.seats[game.turn]
    if card == NONE:
        return no_goal(seat)
    facts, days = game.cards[card], days_to_come(game)
    tuned, worth, extracts, value = weights_for(game), 0.0, 0, 0
    if days > 0:
        worth = tuned.free_slot + tuned.free_slot_a_day * (days - game.days / 2)
    if facts.biome == NONE:
        value = facts.points * (units.experiment_point > 0)
    else:
        if game.challenge == NONE or days == 0:
            bonuses = biome_worth(game, seat, wide(facts.biome), days)
        else:
            bonuses = bonuses_to_come(game, card, slot)
        worth += units.animal_point * (facts.points + bonuses)
        if units.animal > 0:
            worth += units.animal * feat_counts(game, card, slot)
        extracts = facts.extract * (game.challenge != BACK_TO_BASICS)
    return Goal(cost_for(seat, facts), worth, extracts, value, COMPLETE + slot, 1 << slot)


@jit
def hand_goals(game: Park, units: UnitValues, hand: Hand) -> Goals:
    return (
        card_goal(game, units, hand[0], wide(0)),
        card_goal(game, units, hand[1], wide(1)),
        card_goal(game, units, hand[2], wide(2)),
    )
