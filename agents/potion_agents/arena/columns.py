"""The table with a row for each seat of each game, as the DataFrame and the CSV file share it."""

import numpy as np

from potion_agents.arena.contest import Played
from potion_envs.game import Game
from potion_envs.structs import Array


def seat_columns(game: Game, played: Played, deals: range) -> dict[str, Array]:
    """`agent` holds places among the entrants."""
    span = slice(deals.start, deals.stop)
    part = Played(played.chairs[span], played.scores[span], played.wins[span], [])
    deal, turn, seat = np.indices(part.chairs.shape, np.int32).reshape(3, -1)
    deal += deals.start
    return {
        "game": deal * part.chairs.shape[1] + turn,
        "deal": deal,
        "seat": seat,
        "agent": part.chairs.ravel(),
        "score": part.scores.ravel(),
        "margin": part.margins(game).ravel(),
        "win": part.wins.ravel(),
    }
