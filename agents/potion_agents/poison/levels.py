"""When each level plans: once few enough of a round's cards are left to play."""

from potion_envs.engine.compiled import jit
from potion_envs.poison.state import Match

_LAST_SHARE = (0.4, 0.6, 0.75)  # for easy, medium and hard


@jit
def plans(game: Match, level: int) -> bool:
    left = 0
    for seat in range(game.players):
        left += game.hand_sizes[seat]
    return left <= _LAST_SHARE[level] * (left + game.played)
