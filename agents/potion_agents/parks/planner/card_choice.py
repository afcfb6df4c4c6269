"""Which cards to take, keep and pass on: worth, less a price for the potions that they ask."""

from potion_agents.parks.gaps import gap_to
from potion_agents.parks.planner import weights
from potion_agents.parks.planner.challenge_weights import weights_for
from potion_agents.parks.planner.challenges import UnitValues, unit_values, winning_sets
from potion_agents.parks.planner.goals import (
    biome_worth,
    card_goal,
    context_of,
    days_to_come,
    hand_goals,
)
from potion_agents.parks.planner.odds import hardness_of
from potion_agents.parks.planner.valuation import Context, Plan, expected_value, full_worth
from potion_agents.parks.progress import forfeits, hand_of
from potion_envs.engine.compiled import jit, wide
from potion_envs.parks.moves import (
    CLEAR_FIELD,
    DONE,
    DRAW,
    PASS,
    REPLACE,
    SWAP,
    TAKE_FIELD,
    is_field_take,
    is_pass,
    is_replacement,
)
from potion_envs.parks.rules.deck import empty_slot
from potion_envs.parks.state import COOP, NONE, ROLLS_A_DAY, SETUP, SLOTS, TAKES_A_ROLL, Park

# The deck's tally leaves out the animals' points.
_USUAL_POINTS = 2.0


@jit
def _future_context(game: Park, units: UnitValues) -> Context:
    """The context in the days to come, the next of which is partly known from the hand."""
    seat, tuned = game.seats[game.turn], weights_for(game)
    context = context_of(game, seat, 0)
    unknown = units.experiment_point * ((game.phase == SETUP) - weights.NEXT_DAY_COUNTS)
    in_hand = units.experiment_point * weights.HAND_COUNTS
    extracts = context.final_extracts + unknown * tuned.extracts_a_day
    experiment_value = context.final_experiment_value + unknown * tuned.experiment_value_a_day
    for slot in range(SLOTS):
        goal = card_goal(game, units, wide(seat.hand[slot]), slot)
        extracts += in_hand * goal.extracts
        experiment_value += in_hand * goal.experiment_value
    limit, takes = wide(seat.inventory), ROLLS_A_DAY * TAKES_A_ROLL
    return Context(
        limit, takes, context.extracts, extracts, experiment_value, 0.0, context.scarcity, 0
    )


@jit
def _card_value(game: Park, units: UnitValues, context: Context, card: int, slot: int) -> float:
    seat, goal = game.seats[game.turn], card_goal(game, units, card, slot)
    hardness = hardness_of(gap_to(seat.kit.potions, goal.cost), context.scarcity).whole
    if game.mode == COOP:
        value = weights.COOP_EXTRACT_CARD * goal.extracts - goal.cost.size
        crowd = weights.SAME_BIOME_PRICE * _urgent_on_same_day(game, card)
        return value - weights.COOP_HARDNESS_PRICE * hardness - crowd
    tuned = weights_for(game)
    value = full_worth(goal, context) - tuned.size_price * goal.cost.size
    for other in seat.hand:
        if other not in (NONE, card):
            excess = goal.cost.size + game.cards[other].size - seat.inventory
            value -= tuned.oversize_price * max(0, excess)
    if game.challenge != NONE and days_to_come(game) == 1:
        value += weights.LAST_HAND_COUNTS * _last_hand_value(game, units, context, card, slot)
    return value - tuned.hardness_price * hardness


@jit
def _last_hand_value(
    game: Park, units: UnitValues, context: Context, card: int, slot: int
) -> float:
    """With this card in that slot. It includes the chance of meeting the challenge."""
    a, b, c = hand_of(game)
    hand = card if slot == 0 else a, card if slot == 1 else b, card if slot == 2 else c
    context = Context(*context[:-1], winning_sets(game, hand))
    plan = Plan(hand_goals(game, units, hand), context)
    return expected_value(plan, game.seats[game.turn].kit.potions, 0)


@jit
def _urgent_on_same_day(game: Park, card: int) -> int:
    """How many animals of its biome would turn URGENT on the same day as this one."""
    is_urgent = game.phase == SETUP and game.seats[game.turn].hand[SLOTS - 2] != NONE
    due = 0
    for seat in range(game.players):
        for slot in range(SLOTS):
            other = game.seats[seat].hand[slot]
            if other != NONE and game.seats[seat].urgent[slot] == is_urgent:
                due += game.cards[other].biome == game.cards[card].biome
    return due


@jit
def _average_card_value(game: Park, context: Context) -> float:
    """The value of the deck's average card, estimated from the tally."""
    tally, seat = game.tally, game.seats[game.turn]
    worth = tally.experiment_value * context.final_extracts
    worth += tally.extracts * context.final_experiment_value
    for biome in range(game.biomes):
        bonus = biome_worth(game, seat, biome, days_to_come(game))
        worth += tally.animals[biome] * (_USUAL_POINTS + bonus)
    return worth / max(1, game.deck_size) - weights.BLIND_PRICE


@jit
def _draw_value(game: Park, units: UnitValues, context: Context, slot: int) -> float:
    """The value of drawing into that slot. In a challenge, each possible top card is weighed."""
    if game.challenge == NONE:
        return _average_card_value(game, context)
    first = min(wide(game.known_bottom), game.deck_size - 1)
    # Whole numbers add up alike in any order, so the sum tells nothing of the deck's.
    thousandths = 0
    for place in range(max(0, first), game.deck_size):
        thousandths += int(1000 * _card_value(game, units, context, wide(game.deck[place]), slot))
    return thousandths / 1000 / (game.deck_size - first) - weights_for(game).blind_price


@jit
def _merit(game: Park, units: UnitValues, context: Context, move: int, blind: float) -> float:
    """A move's value relative to drawing blind, or to ending the turn."""
    seat = game.seats[game.turn]
    hand = seat.hand
    if move in (DONE, DRAW, CLEAR_FIELD):
        return 0.0
    if is_field_take(move):
        card = wide(game.field[move - TAKE_FIELD])
        return _card_value(game, units, context, card, empty_slot(seat)) - blind
    if is_replacement(move):
        slot = move - REPLACE
        kept = _card_value(game, units, context, wide(hand[slot]), slot)
        return _draw_value(game, units, context, slot) - kept - weights_for(game).replace_margin
    if is_pass(move):
        return -_card_value(game, units, context, wide(hand[move - PASS]), move - PASS)
    own, other = divmod(move - SWAP, SLOTS)
    given = _card_value(game, units, context, wide(hand[own]), own)
    return _card_value(game, units, context, wide(game.field[other]), own) - given


@jit
def choose_card(game: Park) -> int:
    units = unit_values(game)
    context = _future_context(game, units)
    slot = empty_slot(game.seats[game.turn])
    blind = 0.0 if slot == NONE else _draw_value(game, units, context, slot)
    best, most, on_offer, may_clear = DONE, -1e9, 0.0, False
    for place in range(game.legal_count):
        move = wide(game.legal[place])
        if forfeits(game, move):
            continue
        merit = _merit(game, units, context, move, blind)
        may_clear |= move == CLEAR_FIELD
        if is_field_take(move):
            on_offer += max(0.0, merit)
        if move != CLEAR_FIELD and merit > most:
            best, most = move, merit
    return CLEAR_FIELD if may_clear and on_offer < weights_for(game).clear_margin else best
