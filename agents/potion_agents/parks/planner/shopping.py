"""Which cards to take, keep and pass on: worth, less a price for the potions that they ask."""

from potion_agents.parks.gaps import gap_to
from potion_agents.parks.planner import weights
from potion_agents.parks.planner.goals import (
    biome_worth,
    card_goal,
    days_to_come,
    hand_goals,
    terms_for,
)
from potion_agents.parks.planner.odds import hardness_of
from potion_agents.parks.planner.outlook import Plan, Terms, full_worth, outlook
from potion_agents.parks.planner.stakes import Stakes, stakes_of, winning_sets
from potion_agents.parks.planner.tastes import taste_of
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
def _terms(game: Park, stakes: Stakes) -> Terms:
    """The terms of the days to come, the next of which is partly known from the hand."""
    seat, taste = game.seats[game.turn], taste_of(game)
    terms = terms_for(game, seat, 0)
    unknown = stakes.experiment_point * ((game.phase == SETUP) - weights.NEXT_DAY_COUNTS)
    in_hand = stakes.experiment_point * weights.HAND_COUNTS
    extracts = terms.final_extracts + unknown * taste.extracts_a_day
    experiment_value = terms.final_experiment_value + unknown * taste.experiment_value_a_day
    for slot in range(SLOTS):
        goal = card_goal(game, stakes, wide(seat.hand[slot]), slot)
        extracts += in_hand * goal.extracts
        experiment_value += in_hand * goal.experiment_value
    limit, takes = wide(seat.inventory), ROLLS_A_DAY * TAKES_A_ROLL
    return Terms(limit, takes, terms.extracts, extracts, experiment_value, 0.0, terms.scarcity, 0)


@jit
def _appeal(game: Park, stakes: Stakes, terms: Terms, card: int, slot: int) -> float:
    seat, goal = game.seats[game.turn], card_goal(game, stakes, card, slot)
    hardness = hardness_of(gap_to(seat.kit.potions, goal.cost), terms.scarcity).whole
    if game.mode == COOP:
        appeal = weights.COOP_EXTRACT_APPEAL * goal.extracts - goal.cost.size
        crowd = weights.SAME_BIOME_PRICE * _due_with(game, card)
        return appeal - weights.COOP_HARDNESS_PRICE * hardness - crowd
    taste = taste_of(game)
    appeal = full_worth(goal, terms) - taste.size_price * goal.cost.size
    for other in seat.hand:
        if other not in (NONE, card):
            excess = goal.cost.size + game.cards[other].size - seat.inventory
            appeal -= taste.oversize_price * max(0, excess)
    if game.challenge != NONE and days_to_come(game) == 1:
        appeal += weights.LAST_HAND_COUNTS * _last_hand_promise(game, stakes, terms, card, slot)
    return appeal - taste.hardness_price * hardness


@jit
def _last_hand_promise(game: Park, stakes: Stakes, terms: Terms, card: int, slot: int) -> float:
    """With this card in that slot. It includes the chance of meeting the challenge."""
    a, b, c = hand_of(game)
    hand = card if slot == 0 else a, card if slot == 1 else b, card if slot == 2 else c
    terms = Terms(*terms[:-1], winning_sets(game, hand))
    plan = Plan(hand_goals(game, stakes, hand), terms)
    return outlook(plan, game.seats[game.turn].kit.potions, 0)


@jit
def _due_with(game: Park, card: int) -> int:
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
def _tallied_appeal(game: Park, terms: Terms) -> float:
    """Of the deck's average card, as the tally gives it."""
    tally, seat = game.tally, game.seats[game.turn]
    worth = tally.experiment_value * terms.final_extracts
    worth += tally.extracts * terms.final_experiment_value
    for biome in range(game.biomes):
        bonus = biome_worth(game, seat, biome, days_to_come(game))
        worth += tally.animals[biome] * (_USUAL_POINTS + bonus)
    return worth / max(1, game.deck_size) - weights.BLIND_PRICE


@jit
def _blind_appeal(game: Park, stakes: Stakes, terms: Terms, slot: int) -> float:
    """Of a card drawn into that slot. A challenge weighs each card that could be on top."""
    if game.challenge == NONE:
        return _tallied_appeal(game, terms)
    first = min(wide(game.known_bottom), game.deck_size - 1)
    # Whole numbers add up alike in any order, so the sum tells nothing of the deck's.
    thousandths = 0
    for place in range(max(0, first), game.deck_size):
        thousandths += int(1000 * _appeal(game, stakes, terms, wide(game.deck[place]), slot))
    return thousandths / 1000 / (game.deck_size - first) - taste_of(game).blind_price


@jit
def _merit(game: Park, stakes: Stakes, terms: Terms, move: int, blind: float) -> float:
    """Against drawing blind, or against ending the turn."""
    seat = game.seats[game.turn]
    hand = seat.hand
    if move in (DONE, DRAW, CLEAR_FIELD):
        return 0.0
    if is_field_take(move):
        card = wide(game.field[move - TAKE_FIELD])
        return _appeal(game, stakes, terms, card, empty_slot(seat)) - blind
    if is_replacement(move):
        slot = move - REPLACE
        kept = _appeal(game, stakes, terms, wide(hand[slot]), slot)
        return _blind_appeal(game, stakes, terms, slot) - kept - taste_of(game).replace_margin
    if is_pass(move):
        return -_appeal(game, stakes, terms, wide(hand[move - PASS]), move - PASS)
    own, other = divmod(move - SWAP, SLOTS)
    given = _appeal(game, stakes, terms, wide(hand[own]), own)
    return _appeal(game, stakes, terms, wide(game.field[other]), own) - given


@jit
def choose_card(game: Park) -> int:
    stakes = stakes_of(game)
    terms = _terms(game, stakes)
    slot = empty_slot(game.seats[game.turn])
    blind = 0.0 if slot == NONE else _blind_appeal(game, stakes, terms, slot)
    best, most, on_offer, may_clear = DONE, -1e9, 0.0, False
    for place in range(game.legal_count):
        move = wide(game.legal[place])
        if forfeits(game, move):
            continue
        merit = _merit(game, stakes, terms, move, blind)
        may_clear |= move == CLEAR_FIELD
        if is_field_take(move):
            on_offer += max(0.0, merit)
        if move != CLEAR_FIELD and merit > most:
            best, most = move, merit
    return CLEAR_FIELD if may_clear and on_offer < taste_of(game).clear_margin else best
