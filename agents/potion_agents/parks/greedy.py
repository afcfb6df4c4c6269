"""One step ahead: the most points at once, and otherwise the most progress towards its cards."""

from potion_agents.parks.gaps import CHANGE
from potion_envs.engine.compiled import jit, wide
from potion_envs.engine.table import left_of
from potion_envs.parks.moves import (
    COMPLETE,
    DONE,
    TAKE_FIELD,
    VISIT,
    is_ability,
    is_bottling,
    is_completion,
    is_field_take,
    is_free_action,
    is_payment,
    is_rescue,
    is_take,
    is_visit,
)
from potion_envs.parks.rules.free_actions import room
from potion_envs.parks.rules.payment import cost_for, met
from potion_envs.parks.rules.scoring import gain_from
from potion_envs.parks.state import COOP, HEALING, NONE, SLOTS, Park

# A point, or an animal healed in co-op, outweighs any progress.
_POINT = 100.0
# Among moves that achieve nothing: take a potion or make room for one, else end the turn.
_NUDGE = 0.001


@jit
def greedy(game: Park, noise: int) -> int:
    best, best_merit = 0, -1e9
    for place in range(game.legal_count):
        merit = _merit(game, wide(game.legal[place]))
        if merit > best_merit:
            best, best_merit = game.legal[place], merit
    return best


@jit
def _merit(game: Park, move: int) -> float:
    seat = game.seats[game.turn]
    if move == DONE:
        return 0.0
    if is_completion(move):
        return _POINT * _gain(game, move)
    if is_visit(move):
        return _best_in_biome(game, move - VISIT)
    if is_field_take(move):
        return _share_met(game, seat.kit.potions, wide(game.field[move - TAKE_FIELD]))
    if is_ability(move) or not _changes_potions(move):
        return -_POINT
    merit = _progress(game, seat.kit.potions + CHANGE[move]) - _progress(game, seat.kit.potions)
    if is_bottling(move):
        merit -= _POINT * seat.experiment_value
    needs_room = game.phase != HEALING and room(seat) == 0
    return merit + (_NUDGE if not is_free_action(move) or needs_room else -_NUDGE)


@jit
def _changes_potions(move: int) -> bool:
    return is_free_action(move) or is_take(move) or is_payment(move)


@jit
def _gain(game: Park, move: int) -> float:
    """An experiment counts for something even before there is an extract to multiply it."""
    if is_rescue(move):
        return 3.0
    steps, slot = divmod(move - COMPLETE, SLOTS)
    owner = game.seats[left_of(game, game.turn, steps)]
    if game.mode == COOP:
        return 1.0 + owner.urgent[slot]
    return gain_from(game, owner, game.cards[owner.hand[slot]]) + 0.5


@jit
def _share_met(game: Park, potions: int, card: int) -> float:
    if card == NONE:
        return 0.0
    cost = cost_for(game.seats[game.turn], game.cards[card])
    return met(potions, cost) / cost.size


@jit
def _progress(game: Park, potions: int) -> float:
    """Squares favour finishing one card over starting three."""
    progress = 0.0
    for slot in range(SLOTS):
        progress += _share_met(game, potions, wide(game.seats[game.turn].hand[slot])) ** 2
    for place in range(game.critical_count):
        progress += _share_met(game, potions, wide(game.critical_remedy[place])) ** 2
    return progress


@jit
def _best_in_biome(game: Park, biome: int) -> float:
    best = 0.0
    for seat in range(game.players):
        for slot in range(SLOTS):
            card = wide(game.seats[seat].hand[slot])
            if card != NONE and game.cards[card].biome == biome:
                share = _share_met(game, game.seats[game.turn].kit.potions, card)
                best = max(best, share + 0.1 * game.seats[seat].urgent[slot])
    return best
