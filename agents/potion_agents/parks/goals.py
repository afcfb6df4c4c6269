"""What a seat is working towards, and on what terms."""

from potion_agents.parks import weights
from potion_agents.parks.odds import scarcity_of
from potion_agents.parks.outlook import Goal, Goals, Terms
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
def terms_for(game: Park, seat: Seat, takes: int) -> Terms:
    days, held = days_to_come(game), wide(seat.kit.extracts)
    extracts = held + weights.EXTRACTS_A_DAY * days
    experiment_value = seat.experiment_value + weights.EXPERIMENT_VALUE_A_DAY * days
    tomorrow = weights.TOMORROW
    if game.mode == COOP:
        experiment_value, tomorrow = weights.COOP_EXTRACT * (days > 0), weights.COOP_TOMORROW
    tomorrow *= days > 0
    return Terms(
        limit_of(seat), takes, held, extracts, experiment_value, tomorrow, scarcity_of(game)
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
    return Goal(Cost(0, 0, 0, wild), 0.0, 0, 0, NONE)


@jit
def card_goal(game: Park, card: int, move: int) -> Goal:
    """A card, or NONE, as a goal for points of the seat on turn."""
    seat = game.seats[game.turn]
    if card == NONE:
        return no_goal(seat)
    facts = game.cards[card]
    if facts.biome == NONE:
        return Goal(cost_for(seat, facts), 0.0, 0, wide(facts.points), move)
    worth = facts.points + biome_worth(game, seat, wide(facts.biome), days_to_come(game))
    return Goal(cost_for(seat, facts), worth, wide(facts.extract), 0, move)


@jit
def hand_goals(game: Park) -> Goals:
    hand = game.seats[game.turn].hand
    return (
        card_goal(game, wide(hand[0]), COMPLETE),
        card_goal(game, wide(hand[1]), COMPLETE + 1),
        card_goal(game, wide(hand[2]), COMPLETE + 2),
    )
