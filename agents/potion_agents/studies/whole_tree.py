"""A small game's whole tree as arrays, a ply for each move. All its games are equally long."""

from itertools import islice
from typing import NamedTuple

import numpy as np

from potion_envs.catalogue import tree_class
from potion_envs.copies import copied, joined
from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_envs.tree import Tree, advanced
from potion_envs.util.checks import InputError

MAX_DEALS = 10_000
MAX_ENDINGS = 300_000


class Ply(NamedTuple):
    state_of: Array  # by node: its information state
    examples: Array  # by information state: one of its nodes,
    positions: Array  # that node's game,
    seats: Array  # and the seat on turn
    parents: Array  # by node of the next ply: its node in this one,
    moves: Array  # and the move from there


class WholeTree(NamedTuple):
    game: Game
    plies: list[Ply]
    ends: Array  # the finished games
    chances: Array  # by ending: the probability of its deal


def whole_tree(game: Game) -> WholeTree:
    tree = tree_class(game.env_id)(game)
    starts, shares = zip(*islice(tree.deals(), MAX_DEALS + 1), strict=True)
    _check_size(len(starts), MAX_DEALS, "deals")
    games = joined(starts)
    plies, chances = [], np.array(shares)
    while not games["over"].all():
        _check_size(games["legal_count"].sum(), MAX_ENDINGS, "ways to end")
        plies.append(ply := _ply(tree, games))
        games, chances = advanced(game, games, ply.moves, ply.parents), chances[ply.parents]
    return WholeTree(game, plies, games, chances)


def _ply(tree: Tree, games: Array) -> Ply:
    numbers: dict[tuple[int, str], int] = {}
    state_of = np.array(
        [
            numbers.setdefault((seat, tree.present(games[node : node + 1], seat)), len(numbers))
            for node, seat in enumerate(games["turn"].tolist())
        ]
    )
    examples = np.unique(state_of, return_index=True)[1]
    parents, places = np.nonzero(np.arange(len(tree.game.moves)) < games["legal_count"][:, None])
    moves = games["legal"][parents, places].astype(np.int64)
    positions = copied(games, examples)
    return Ply(state_of, examples, positions, positions["turn"], parents, moves)


def _check_size(count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(
            f"the game has more than {most:,} {what}, too many to search whole: "
            "try the edition mini, or a smaller deck"
        )
