"""The compiled loops of the baselines and of `search`, written once and built for each game."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from potion_envs.engine.chance import derive
from potion_envs.engine.compiled import inline, kernel
from potion_envs.engine.structs import Array

# What a decision's noise is derived for. A sampled game takes its own number.
_FOR_BIASES = -1
# Keeps the playout policy's noise apart from the sampled game's chance.
_FOR_POLICY = -(2**32)


Script = Callable[[Any, int], int]
Chooser = Callable[[Array, Array, Array, Array], None]


@cache
def chooser_of(strategy: Script) -> Chooser:
    """Wrap a `jit` function of a state and a number: from a random key to a legal move, or from
    a level's place in `LEVELS` to whether it plans.

    It is handed the whole state, and must read only what the seat on turn knows.
    """

    @kernel
    def choose_moves(games: Array, rows: Array, noise: Array, moves: Array) -> None:
        for index in range(len(rows)):
            moves[index] = strategy(games[rows[index]], noise[index])

    return choose_moves


class Playouts(NamedTuple):
    """A game's way of searching."""

    add_utilities: Callable[[Array, int, int, Array, int, int, Array, Array], None]
    fill_biases: Callable[[Array, int, int, Array, Array], None]
    budget: int
    halvings: int
    divides_budget: bool


@inline
def no_biases(game: Any, noise: int, biases: Array) -> None:
    """Every legal move starts level."""


def build_playouts(
    redraw: Callable[[Any, int], None],
    list_legal: Callable[[Any], None],
    play: Callable[[Any, int], None],
    *,
    policy: Callable[[Any, int], int],
    stops: Callable[[Any, Any], bool],
    utility: Callable[[Any, int], float],
    bias: Callable[[Any, int, Array], None] = no_biases,
    budget: int,
    halvings: int = 0,
    divides_budget: bool = False,
) -> Playouts:
    """Wrap a game's `jit` functions. None of them is ever handed the true game.

    The first three are the rules. `policy(game, noise)` moves for every seat in a playout, until
    the game is over or `stops(game, start)`. Then `utility(game, seat)` judges it.
    `bias(game, noise, biases)` may write, by move, a head start in units of utility, or -inf for a
    move that must not be chosen. `budget` is the default number of sampled games, and the worse
    half of the moves is dropped up to `halvings` times on the way there. Where playouts grow with
    the table, `divides_budget` divides the budget by the number of seats.
    """

    @kernel
    def add_utilities(
        games: Array,
        row: int,
        noise: int,
        moves: Array,
        first_sample: int,
        end_sample: int,
        scratch: Array,  # two states
        totals: Array,  # by move
    ) -> None:
        seat = games[row].turn
        start, game = scratch[0], scratch[1]
        for sample in range(first_sample, end_sample):
            # All moves meet the same cards, dice and noise, so their differences are steadier.
            scratch[0] = games[row]
            start.key = derive(noise, sample)
            redraw(start, seat)
            list_legal(start)
            policy_key = derive(start.key, _FOR_POLICY)
            for place in range(len(moves)):
                scratch[1] = scratch[0]
                move = moves[place]
                while True:
                    play(game, move)
                    game.decisions += 1
                    if game.over or stops(game, start):
                        break
                    list_legal(game)
                    move = policy(game, derive(policy_key, game.decisions - start.decisions))
                totals[moves[place]] += utility(game, seat)

    @kernel
    def fill_biases(games: Array, row: int, noise: int, scratch: Array, biases: Array) -> None:
        scratch[0] = games[row]
        game = scratch[0]
        game.key = derive(noise, _FOR_BIASES)
        redraw(game, games[row].turn)
        list_legal(game)
        bias(game, derive(game.key, _FOR_POLICY), biases)

    return Playouts(add_utilities, fill_biases, budget, halvings, divides_budget)
