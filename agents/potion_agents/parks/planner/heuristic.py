"""A planner: it works towards the set of cards with the most worth times chance.

Only leaves of this folder's call tree are `inline`. Numba hands that option down to every callee,
and a planner expanded at each call takes minutes to compile.
"""

from potion_agents.parks.planner.abilities import best_ability, plan_after
from potion_agents.parks.planner.card_choice import choose_card
from potion_agents.parks.planner.challenges import unit_values
from potion_agents.parks.planner.gathering import best_haul, choose_take
from potion_agents.parks.planner.gifts import best_gift, choose_return
from potion_agents.parks.planner.goals import context_of, hand_goals
from potion_agents.parks.planner.healing import choose_healing, choose_payment
from potion_agents.parks.planner.team import plan_visits, team_goals, unpacked
from potion_agents.parks.planner.valuation import Plan, expected_value
from potion_agents.parks.progress import forfeits, hand_of
from potion_envs.engine.compiled import jit, wide
from potion_envs.engine.table import is_legal
from potion_envs.parks.moves import DONE, USE_RESOURCEFUL, VISIT, is_completion
from potion_envs.parks.rules.free_actions import room
from potion_envs.parks.state import (
    CONJURER,
    COOP,
    DRAFTING,
    HEALING,
    NONE,
    PAYING,
    READY,
    REFRESHING,
    ROLLS_A_DAY,
    SETUP,
    SWAPPING,
    TAKES_A_ROLL,
    VISITING,
    Park,
    is_active,
)


@jit
def heuristic(game: Park, noise: int) -> int:
    if game.legal_count == 1:
        return wide(game.legal[0])
    move = _planned_move(game)
    return move if is_legal(game, move) and not forfeits(game, move) else _fallback(game)


@jit
def _fallback(game: Park) -> int:
    """A drafting bag can lack a colour that the plan counts on, and a challenge can ban a move."""
    if game.challenge != NONE:
        for place in range(game.legal_count):
            if is_completion(wide(game.legal[place])):
                return wide(game.legal[place])
    return DONE if is_legal(game, DONE) else wide(game.legal[0])


@jit
def _planned_move(game: Park) -> int:
    if game.phase in (SETUP, REFRESHING):
        return choose_card(game)
    if game.phase == VISITING:
        return VISIT + unpacked(plan_visits(game), game.turn)
    if game.phase == SWAPPING:
        return choose_return(game)
    if game.mode == COOP:
        goals = team_goals(game, game.turn)
    else:
        goals = hand_goals(game, unit_values(game), hand_of(game))
    plan = Plan(goals, context_of(game, game.seats[game.turn], _takes_after_these(game)))
    if game.phase == PAYING:
        return choose_payment(game, plan)
    return _heal(game, plan) if game.phase == HEALING else _gather(game, plan)


@jit
def _takes_after_these(game: Park) -> int:
    takes = TAKES_A_ROLL * max(0, ROLLS_A_DAY - 1 - game.roll)
    at_first_pick = game.phase == DRAFTING and game.pick < game.players
    return takes + (at_first_pick and not is_active(game.seats[game.turn], CONJURER))


@jit
def _gather(game: Park, plan: Plan) -> int:
    seat = game.seats[game.turn]
    haul = best_haul(game, plan, is_active(seat, CONJURER))
    # An ability waits for the day's last roll, when its gain is certain. In a challenge, the
    # earlier rolls already gather for it.
    is_last = game.roll == ROLLS_A_DAY - 1
    prepares = game.challenge != NONE and seat.ability != CONJURER
    if seat.kit.ability_state == READY and (is_last or prepares):
        move = best_ability(game, plan, haul.value)
        if move != NONE:
            if is_last or (move == USE_RESOURCEFUL and room(seat) == 0):
                return move
            plan = plan_after(game, plan, move)
            haul = best_haul(game, plan, is_active(seat, CONJURER))
    return choose_take(game, plan, haul)


@jit
def _heal(game: Park, plan: Plan) -> int:
    kit = game.seats[game.turn].kit
    if kit.ability_state == READY:
        move = best_ability(game, plan, expected_value(plan, kit.potions, 0))
        if move != NONE:
            return move
    move = choose_healing(game, plan)
    return best_gift(game) if move == DONE and game.mode == COOP else move
