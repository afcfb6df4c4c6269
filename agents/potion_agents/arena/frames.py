"""Results as pandas DataFrames."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from potion_agents.arena.contest import Played
from potion_agents.arena.decisions import find_decisions
from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_envs.util.checks import InputError

MAX_DECISION_BYTES = 2**31
_ROW_OVERHEAD = 470  # the Python objects of a row, and its scalar columns


def game_frame(game: Game, names: Sequence[str], played: Played) -> pd.DataFrame:
    columns = played.seat_columns(game, range(len(played.chairs)))
    return pd.DataFrame({**columns, "agent": pd.Categorical.from_codes(columns["agent"], names)})


def decision_frame(
    game: Game, names: Sequence[str], played: Played, seed: int, games: Sequence[int]
) -> pd.DataFrame:
    """In the order of the games, and of play within each."""
    moves = [(number, played.moves[number]) for number in games]
    _check_size(game, np.array([len(log.actions) for _, log in moves]))
    found = find_decisions(game, played, seed, moves)
    labels, own, following = found.labels, slice(len(found.following)), found.following.tolist()
    masks, observations = list(found.masks), list(found.observations)
    moves_by_action = np.array(game.moves, object)
    return pd.DataFrame(
        {
            **labels,
            "agent": pd.Categorical.from_codes(labels["agent"], names),
            "move": pd.Categorical.from_codes(labels["move"], game.moves),
            "legal": [tuple(moves_by_action[mask]) for mask in found.masks[own].view(np.bool_)],
            "action_mask": masks[own],
            "observation": observations[own],
            **found.outcomes,
            "next_action_mask": [masks[row] for row in following],
            "next_observation": [observations[row] for row in following],
        }
    )


def _check_size(game: Game, lengths: Array) -> None:
    size = int(lengths.sum()) * (4 * game.layout.size + len(game.moves) + _ROW_OVERHEAD)
    if size > MAX_DECISION_BYTES:
        fit = len(lengths) * MAX_DECISION_BYTES // size
        raise InputError(
            f"these decisions need {size / 2**30:.1f} GiB, and the limit is "
            f"{MAX_DECISION_BYTES / 2**30:g}: ask for under {fit:,} games at a time, "
            f"as by_decision(range({fit // 2})), or write them all with save_decisions"
        )
