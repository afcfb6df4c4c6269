"""Results as pandas DataFrames. Decisions are not stored, but found by playing the moves again."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from potion_agents.arena.contest import Played, dealt
from potion_envs.engine.structs import Array
from potion_envs.game import Game

MAX_DECISION_BYTES = 2**31
_ROW_OVERHEAD = 450  # the Python objects of a row, and its scalar columns


def game_frame(game: Game, names: Sequence[str], played: Played) -> pd.DataFrame:
    columns = played.seat_columns(game, range(len(played.chairs)))
    return pd.DataFrame({**columns, "agent": pd.Categorical.from_codes(columns["agent"], names)})


def decision_frame(
    game: Game, names: Sequence[str], played: Played, seed: int, games: Sequence[int]
) -> pd.DataFrame:
    """In the order of the games, and of play within each."""
    if len(games) == 0:
        raise ValueError("games must name at least one game")
    lengths = np.array([len(played.moves[number]) for number in games])
    _check_size(game, lengths)
    actions = np.frombuffer(b"".join(played.moves[number] for number in games), np.uint8)
    numbers = np.repeat(games, lengths)
    deals, turns = np.divmod(numbers, played.chairs.shape[1])
    starts = lengths.cumsum() - lengths
    observations, masks, seats, paid = _replay(game, seed, deals[starts], actions, lengths)
    place = deals, turns, seats
    final = pd.Series(played.scores[place], dtype=np.float32)
    trajectory = np.repeat(np.arange(len(games)), lengths) * game.players + seats
    paid_next = pd.Series(paid).groupby(trajectory).shift(-1)
    return pd.DataFrame(
        {
            "game": numbers,
            "deal": deals,
            "step": np.arange(len(actions)) - np.repeat(starts, lengths),
            "seat": seats,
            "agent": pd.Categorical.from_codes(played.chairs[place], names),
            "move": pd.Categorical.from_codes(actions, game.moves),
            "action": actions.astype(np.int64),
            "legal": _legal_names(game, masks),
            "action_mask": list(masks),
            "observation": list(observations),
            "reward": paid_next.fillna(final) - paid,
            "done": paid_next.isna(),
            "score": played.scores[place],
            "margin": played.margins(game)[place],
            "win": played.wins[place],
        }
    )


def _check_size(game: Game, lengths: Array) -> None:
    size = int(lengths.sum()) * (4 * game.layout.size + len(game.moves) + _ROW_OVERHEAD)
    if size > MAX_DECISION_BYTES:
        fit = len(lengths) * MAX_DECISION_BYTES // size
        raise ValueError(
            f"these decisions need {size / 2**30:.1f} GiB, and the limit is "
            f"{MAX_DECISION_BYTES / 2**30:g}: ask for under {fit:,} games at a time, "
            f"as by_decision(range({fit // 2}))"
        )


def _replay(
    game: Game, seed: int, deals: Array, actions: Array, lengths: Array
) -> tuple[Array, Array, Array, Array]:
    """For each decision: the observation, the mask, the seat, and that seat's rewards so far."""
    observations = np.empty((len(actions), game.layout.size), np.float32)
    masks = np.empty((len(actions), len(game.moves)), np.int8)
    seats = np.empty(len(actions), np.int64)
    paid = np.empty(len(actions), np.float32)
    batch = dealt(game, seed, deals)
    totals = np.zeros((len(deals), game.players), np.float32)
    starts = lengths.cumsum() - lengths
    for step in range(lengths.max()):
        going = step < lengths
        rows = np.flatnonzero(going)
        at = starts[rows] + step
        observations[at], masks[at], seats[at] = batch.observe(rows)
        paid[at] = totals[rows, seats[at]]
        totals += batch.advance(actions[starts + step * going], going).reward
    return observations, masks, seats, paid


def _legal_names(game: Game, masks: Array) -> list[tuple[Any, ...]]:
    names = np.array(game.moves, object)
    return [tuple(names[mask]) for mask in masks.view(np.bool_)]
