"""A row for each decision. These are not stored, but found by playing the moves again."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from potion_agents.arena.contest import Moves, Played, dealt
from potion_envs.engine.structs import Array
from potion_envs.game import Game


class Decisions(NamedTuple):
    """In the order of the games, and of play within each."""

    labels: dict[str, Array]  # who did what; `agent` and `move` hold places
    outcomes: dict[str, Array]
    # A row for each decision, and then one for each seat of each game when that is over.
    observations: Array
    masks: Array
    following: Array  # for each decision, the next of those rows that is the same seat's


def find_decisions(
    game: Game, played: Played, seed: int, moves: Sequence[tuple[int, Moves]]
) -> Decisions:
    """`moves` holds some games' numbers, each with its moves."""
    games, logs = zip(*moves, strict=True)
    lengths = np.array([len(log.actions) for log in logs])
    actions = np.frombuffer(b"".join(log.actions for log in logs), np.uint8).astype(np.int64)
    numbers = np.repeat(games, lengths)
    deals, turns = np.divmod(numbers, played.chairs.shape[1])
    starts = lengths.cumsum() - lengths
    observations, masks, seats, paid, following = _replay(
        game, seed, deals[starts], actions, lengths
    )
    replaced = np.zeros(len(actions), bool)
    for start, log in zip(starts, logs, strict=True):
        replaced[[start + number - 1 for number in log.replaced]] = True
    place = deals, turns, seats
    labels = {
        "game": numbers,
        "deal": deals,
        "step": np.arange(len(actions)) - np.repeat(starts, lengths),
        "seat": seats,
        "agent": played.chairs[place],
        "move": actions,
        "action": actions,
        "replaced": replaced,
    }
    outcomes = {
        "reward": paid[following] - paid[: len(actions)],
        "done": following >= len(actions),
        "score": played.scores[place],
        "margin": game.margins(played.scores[deals, turns])[np.arange(len(seats)), seats],
        "win": played.wins[place],
    }
    return Decisions(labels, outcomes, observations, masks, following)


def _replay(
    game: Game, seed: int, deals: Array, actions: Array, lengths: Array
) -> tuple[Array, Array, Array, Array, Array]:
    """Observations, masks, seats, each seat's rewards so far, and its next row."""
    count, players = len(actions), game.players
    ends = count + np.arange(len(deals) * players).reshape(-1, players)
    observations = np.empty((count + ends.size, game.layout.size), np.float32)
    masks = np.zeros((len(observations), len(game.moves)), np.int8)
    paid = np.empty(len(observations), np.float32)
    seats = np.empty(count, np.int64)
    following = np.empty(len(observations), np.int64)
    latest = ends.copy()  # before a seat's first decision, a row whose successor nobody reads
    batch = dealt(game, seed, deals)
    totals = np.zeros(ends.shape, np.float32)
    starts = lengths.cumsum() - lengths
    for step in range(lengths.max()):
        going = step < lengths
        rows = np.flatnonzero(going)
        at = starts[rows] + step
        observations[at], masks[at], seats[at] = batch.observe(rows)
        paid[at] = totals[rows, seats[at]]
        following[latest[rows, seats[at]]] = at
        latest[rows, seats[at]] = at
        totals += batch.advance(actions[starts + step * going], going).reward
    observations[ends] = batch.state().reshape(*ends.shape, -1)
    paid[ends], following[latest] = totals, ends
    return observations, masks, seats, paid, following[:count]
