"""How `search` plays Parks & Potions: playouts by the heuristic, to the end of tomorrow."""

import math

from potion_agents.kit.loops import build_playouts
from potion_agents.parks.gaps import gap_to, hardest_colour
from potion_agents.parks.planner.goals import days_to_come
from potion_agents.parks.planner.heuristic import heuristic
from potion_agents.parks.progress import forfeits, holdings_now, progress
from potion_envs.engine.compiled import jit, wide
from potion_envs.engine.structs import Array
from potion_envs.parks.moves import (
    BOTTLE,
    CONJURE,
    DONE,
    USE_RESOURCEFUL,
    is_bottling,
    is_completion,
    is_discard,
    is_free_action,
    is_mix,
    is_mix_or_trade,
    is_take,
    is_wild,
)
from potion_envs.parks.potions import NO_COLOUR, total
from potion_envs.parks.rules.course import list_legal, play, redraw
from potion_envs.parks.rules.free_actions import room
from potion_envs.parks.rules.payment import cost_for
from potion_envs.parks.rules.scoring import BIOME_BONUS, fewest_animals
from potion_envs.parks.state import (
    COOP,
    DRAFTING,
    GATHERING,
    HEALING,
    NONE,
    PAYING,
    READY,
    REFRESHING,
    SETUP,
    Park,
    Seat,
)

# Utilities are in points. The heuristic's move starts this far ahead for each seat at the table,
# because larger tables get fewer playouts.
_HEAD_START = 0.15
_WIN = 20.0  # of a co-op game or a solo challenge
_PROGRESS = 20.0  # from none to all of a challenge, so that a near miss beats a far one
_CHALLENGE_HEAD_START = 0.3  # as a win or a loss is a noisier result than a score

# What a day adds to the heuristic's holdings, and what its resources are worth later.
_EXTRACTS_A_DAY = 1.0
_EXPERIMENT_VALUE_A_DAY = 1.2
_UNUSED_ABILITY = 3.0
_POTION = 0.3

# Co-op.
_CRITICAL_ANIMAL = 3.0
_URGENT_ANIMAL = 0.4
_TEAM_RESOURCE = 0.3  # an extract, or an unused ability


@jit
def _tomorrow_is_over(game: Park, start: Park) -> bool:
    """A challenge is judged only at the end, so its games are played out."""
    tomorrow = start.day + (start.phase != SETUP)
    return game.phase == REFRESHING and game.day >= tomorrow and game.challenge == NONE


@jit
def _expected_points(game: Park, seat: Seat) -> float:
    """Expected points, without future days' animals, which are equal for all moves and seats."""
    days = days_to_come(game)
    extracts = seat.kit.extracts + _EXTRACTS_A_DAY * days
    points = seat.animal_points + extracts * (
        seat.experiment_value + _EXPERIMENT_VALUE_A_DAY * days
    )
    animals = 0
    for biome in range(game.biomes):
        animals += seat.animals[biome]
    # There is still time to even the biomes out, halfway.
    points += animals + BIOME_BONUS * (fewest_animals(game, seat, NONE) + animals / game.biomes) / 2
    points += _UNUSED_ABILITY * (seat.kit.ability_state == READY)
    return points + _POTION * total(seat.kit.potions)


@jit
def _team_health(game: Park) -> float:
    health = _WIN - _CRITICAL_ANIMAL * game.critical_count
    for number in range(game.players):
        seat = game.seats[number]
        health += _TEAM_RESOURCE * (seat.kit.extracts + (seat.kit.ability_state == READY))
        for urgent in seat.urgent:
            health -= _URGENT_ANIMAL * urgent
    return health


@jit
def _utility(game: Park, seat: int) -> float:
    """Points, less the mean of the opponents'. Co-op and the challenges go by the win."""
    if game.mode == COOP:
        return _WIN * game.won[seat] if game.over else _team_health(game)
    if game.challenge != NONE:
        return _WIN * game.won[seat] + _PROGRESS * progress(game, holdings_now(game))
    utility = 0.0
    for other in range(game.players):
        points = game.scores[other] if game.over else _expected_points(game, game.seats[other])
        utility += points if other == seat else -points / (game.players - 1)
    return utility


@jit
def _bottles_for_a_card(game: Park, colour: int) -> bool:
    seat = game.seats[game.turn]
    for card in seat.hand:
        if card != NONE:
            gap = gap_to(seat.kit.potions, cost_for(seat, game.cards[card]))
            if 0 < gap.size <= seat.kit.extracts and hardest_colour(gap) == colour:
                return True
    return False


@jit
def _is_gathering_candidate(game: Park, move: int) -> bool:
    if move == CONJURE or is_take(move):
        return True
    if is_wild(move):  # early enough to gather the wild colour
        return game.roll == 0 and game.taken == NO_COLOUR
    makes_room = is_mix(move) or is_discard(move)
    return room(game.seats[game.turn]) == 0 and (makes_room or move in (DONE, USE_RESOURCEFUL))


@jit
def _is_candidate(game: Park, move: int, planned: int) -> bool:
    """Whether a move has a fair chance of being better than the heuristic's."""
    if game.phase in (GATHERING, DRAFTING):
        return _is_gathering_candidate(game, move)
    if game.phase != HEALING:
        return game.phase != PAYING
    if is_bottling(move):
        return planned == DONE and _bottles_for_a_card(game, move - BOTTLE)
    return is_completion(move) or (
        move == DONE and is_free_action(planned) and not is_mix_or_trade(planned)
    )


@jit
def _favour_the_plan(game: Park, noise: int, biases: Array) -> None:
    planned = heuristic(game, noise)
    for place in range(game.legal_count):
        move = wide(game.legal[place])
        is_candidate = _is_candidate(game, move, planned) and not forfeits(game, move)
        biases[move] = 0.0 if is_candidate else -math.inf
    biases[planned] = (
        _HEAD_START * game.players if game.challenge == NONE else _CHALLENGE_HEAD_START
    )


PLAYOUTS = build_playouts(
    redraw,
    list_legal,
    play,
    policy=heuristic,
    stops=_tomorrow_is_over,
    utility=_utility,
    bias=_favour_the_plan,
    budget=240,
    halvings=3,
    divides_budget=True,
)
