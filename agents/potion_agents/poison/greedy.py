"""The smallest capture, and among equals the highest card, or the lowest."""

from potion_envs.engine.compiled import inline, jit
from potion_envs.poison.moves import card_in, cauldron_in
from potion_envs.poison.rules import overflows
from potion_envs.poison.state import POISON_PENALTY, VALUES, Cauldron, Match, value_of


@inline
def face_penalty(cauldron: Cauldron) -> int:
    """What a cauldron's cards cost whoever captures them without a majority."""
    return cauldron.size + (POISON_PENALTY - 1) * cauldron.poisons


@jit
def greedy(game: Match, noise: int) -> int:
    return _smallest_capture(game, 1)


@jit
def timid(game: Match, noise: int) -> int:
    """As a beginner does, it spends its low cards first, and is left with the high ones."""
    return _smallest_capture(game, -1)


@inline
def _smallest_capture(game: Match, value_sign: int) -> int:
    best, best_merit = 0, -(2**31)
    for place in range(game.legal_count):
        move = game.legal[place]
        card, cauldron = card_in(move), game.cauldrons[cauldron_in(move)]
        capture = face_penalty(cauldron) * overflows(cauldron, card)
        merit = value_sign * value_of(card) - capture * (VALUES + 1)
        if merit > best_merit:
            best, best_merit = move, merit
    return best
