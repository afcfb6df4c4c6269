"""How `search` plays Poison: playouts by the baselines, to the end of the round."""

import math

from potion_agents.kit.loops import build_playouts
from potion_agents.poison.greedy import greedy
from potion_agents.poison.heuristic import heuristic
from potion_envs.engine.compiled import inline
from potion_envs.engine.rewards import win_share
from potion_envs.poison.rules import list_legal, play, redraw
from potion_envs.poison.state import Match

# A lead of this many points, with one round to go, makes a seat e times likelier to win.
_LEAD_SCALE = 4.0


@inline
def _either_baseline(game: Match, noise: int) -> int:
    """A mixture, so that the search doesn't count on one kind of opponent."""
    return heuristic(game, noise) if noise & 1 else greedy(game, noise)


@inline
def _round_is_over(game: Match, start: Match) -> bool:
    return game.round != start.round


@inline
def _chance_to_win(game: Match, seat: int) -> float:
    """Rough while rounds remain: the more of them, the less a lead counts."""
    if game.over:
        return win_share(game, seat)
    scale = _LEAD_SCALE * math.sqrt(game.rounds - game.round)
    odds = 0.0
    for other in range(game.players):
        odds += math.exp((game.scores[other] - game.scores[seat]) / scale)
    return 1 / odds


PLAYOUTS = build_playouts(
    redraw,
    list_legal,
    play,
    policy=_either_baseline,
    stops=_round_is_over,
    utility=_chance_to_win,
    budget=64,
    halvings=2,
)
