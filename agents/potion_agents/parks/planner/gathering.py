"""Which potions to take, and how to make room for them."""

from typing import NamedTuple

from potion_agents.parks.gaps import CHANGE
from potion_agents.parks.planner.challenge_weights import weights_for
from potion_agents.parks.planner.valuation import Plan, expected_value
from potion_agents.parks.progress import forfeits
from potion_envs.engine.compiled import jit, wide
from potion_envs.parks.moves import DONE, TAKE, is_discard, is_mix_or_trade
from potion_envs.parks.potions import COLOUR_COUNT, NO_COLOUR, PURPLE, RED, WHITE, count, one, total
from potion_envs.parks.rules.free_actions import supply
from potion_envs.parks.rules.gathering import on_dice
from potion_envs.parks.state import DRAFT, NONE, Park

_TIE = 1e-6


class Haul(NamedTuple):
    value: float
    first: int  # a colour, or NO_COLOUR to take nothing
    potions: int
    last: int  # as a set


@jit
def takes_now(game: Park, conjuring: bool) -> int:
    """How many potions the seat on turn can count on choosing from what it sees."""
    return 1 if game.taken != NO_COLOUR or (game.mode == DRAFT and not conjuring) else 2


@jit
def _value_within_limit(plan: Plan, potions: int, last: int) -> float:
    return expected_value(plan, potions, last if total(potions) > plan.context.limit else 0)


@jit
def _worth_conjuring(plan: Plan) -> int:
    """The colours that the goals name, and one of each tier for their icons."""
    colours = one(RED) + one(PURPLE) + one(WHITE)
    for goal in plan.goals:
        colours |= goal.cost.colours
    return colours


@jit
def best_haul(game: Park, plan: Plan, conjuring: bool) -> Haul:
    potions, is_pair = game.seats[game.turn].kit.potions, takes_now(game, conjuring) == 2
    stock = supply(game)
    if conjuring:
        offer = _worth_conjuring(plan)
    else:
        offer = game.pot if game.mode == DRAFT else on_dice(game, game.taken)
    best = Haul(expected_value(plan, potions, 0), NO_COLOUR, 0, 0)
    # The order of two takes matters only when room must be made.
    crowded = total(potions) + 2 > plan.context.limit
    for first in range(COLOUR_COUNT):
        if count(offer, first) == 0 or (conjuring and count(stock, first) == 0):
            continue
        if not is_pair:
            value = _value_within_limit(plan, potions + one(first), one(first))
            if value > best.value + _TIE:
                best = Haul(value, first, one(first), one(first))
            continue
        seconds = offer if conjuring else on_dice(game, first)
        for second in range(0 if crowded else first, COLOUR_COUNT):
            if count(seconds, second):
                both = one(first) + one(second)
                value = _value_within_limit(plan, potions + both, one(second))
                if value > best.value + _TIE:
                    best = Haul(value, first, both, one(second))
    return best


@jit
def make_room(game: Park, plan: Plan, potions: int, last: int) -> tuple[int, float]:
    """The mix, trade or discard that leaves these potions the most value, and that value."""
    best, most = NONE, -1e9
    for place in range(game.legal_count):
        move = wide(game.legal[place])
        if is_mix_or_trade(move) or (is_discard(move) and not forfeits(game, move)):
            value = _value_within_limit(plan, potions + CHANGE[move], last)
            if is_discard(move) and not game.discarded:
                value -= weights_for(game).discard_price
            if value > most:
                best, most = move, value
    return best, most


@jit
def choose_take(game: Park, plan: Plan, haul: Haul) -> int:
    potions = game.seats[game.turn].kit.potions
    if haul.first == NO_COLOUR:
        return DONE
    if total(potions) < plan.context.limit:
        return TAKE + haul.first
    move, value = make_room(game, plan, potions + haul.potions, haul.last)
    return move if value > expected_value(plan, potions, 0) + _TIE else DONE
