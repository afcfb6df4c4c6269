"""The compiled loops over an array of games, written once and built for each game's rules."""

from collections.abc import Callable
from typing import Any, NamedTuple

from potion_envs.engine.chance import below, derive
from potion_envs.engine.compiled import inline, kernel, wide
from potion_envs.engine.intrinsics import prefetch
from potion_envs.engine.rewards import forfeit, pay, win_share
from potion_envs.engine.structs import Array
from potion_envs.engine.table import MAX_SEATS, NOBODY, BaseState, is_legal

ON_TURN = -1
# Keeps a player's noise apart from the deals when both are given the same seed.
_NOISE = -2
# How much of the next state to fetch ahead, as a large batch is far bigger than the cache.
_BYTES_TO_MOVE, _BYTES_TO_OBSERVE = 1024, 2560


class Kernels(NamedTuple):
    begin: Callable[[Array], None]
    relist: Callable[[Array], None]
    advance: Callable[
        [Array, Array, Array, int, bool, float, int, Array, Array, Array, Array], None
    ]
    observe: Callable[[Array, Array, int, Array, Array, Array, Array], None]
    redraw: Callable[[Array, int, int], None]


@inline
def noise_for(game: BaseState, seed: int) -> int:
    """A player's key for one decision. It owes nothing to the deal or to the batch's size."""
    return derive(derive(derive(seed, _NOISE), game.number), game.decisions)


@inline
def random_move(game: BaseState, noise: int) -> int:
    return wide(game.legal[below(noise, game.legal_count)])


@inline
def _zero(row: Array) -> None:
    for place in range(len(row)):
        row[place] = 0


@inline
def _clear_base_state(game: BaseState) -> None:
    game.key = derive(derive(game.seed, 0), game.number)
    game.decisions = 0
    game.over = False
    game.forfeited = NOBODY
    for seat in range(MAX_SEATS):
        game.won[seat] = False
        game.scores[seat] = 0
        game.rewarded[seat] = 0


def build_kernels(
    start: Callable[[Any], None],
    list_legal: Callable[[Any], None],
    play: Callable[[Any, int], None],
    observe: Callable[[Any, int, Any], None],
    redraw: Callable[[Any, int], None],
) -> Kernels:
    """Wrap a game's `jit` functions, which each work on one state.

    `start` sets a game up from its options and key. `list_legal` lists the moves of the seat on
    turn, or none after the end. `play` makes a legal move. `observe` fills a zeroed observation
    for a seat. `redraw` replaces all that a seat cannot know, using the game's key.
    """

    @kernel
    def begin_games(games: Array) -> None:
        for index in range(len(games)):
            _clear_base_state(games[index])
            start(games[index])
            list_legal(games[index])

    @kernel
    def relist_games(games: Array) -> None:
        for index in range(len(games)):
            list_legal(games[index])

    @kernel
    def advance_games(
        games: Array,
        moves: Array,
        active: Array,
        reward: int,
        forfeits: bool,  # if not, the caller has seen that the moves are legal
        forfeit_return: float,
        renumber_by: int,  # added to a finished game's number to restart it; 0 leaves it over
        rewards: Array,
        done: Array,
        final_scores: Array,
        wins: Array,
    ) -> None:
        for index in range(len(games)):
            game = games[index]
            if not active[index] or game.over:
                continue
            prefetch(games, index + 1, _BYTES_TO_MOVE)
            if not forfeits or is_legal(game, moves[index]):
                play(game, moves[index])
            else:
                forfeit(game)
            game.decisions += 1
            pay(game, reward, forfeit_return, rewards[index])
            if game.over:
                done[index] = True
                for seat in range(game.players):
                    final_scores[index, seat] = game.scores[seat]
                    wins[index, seat] = win_share(game, seat)
                if renumber_by:
                    game.number += renumber_by
                    _clear_base_state(game)
                    start(game)
            list_legal(game)

    @kernel
    def observe_games(
        games: Array,
        rows: Array,
        observer: int,
        observations: Array,
        fields: Array,  # the same memory as `observations`, by name
        masks: Array,
        seats: Array,
    ) -> None:
        for index in range(len(rows)):
            # Zeroing each row here saves a pass over more memory than the cache holds.
            _zero(observations[index])
            _zero(masks[index])
            prefetch(games, rows[index] + 1, _BYTES_TO_OBSERVE)
            game = games[rows[index]]
            seat = game.turn if observer == ON_TURN else observer
            seats[index] = seat
            observe(game, seat, fields[index])
            if seat == game.turn:
                for place in range(game.legal_count):
                    masks[index, game.legal[place]] = 1

    @kernel
    def redraw_games(games: Array, seat: int, seed: int) -> None:
        for index in range(len(games)):
            games[index].key = derive(seed, index)
            redraw(games[index], seat)
            list_legal(games[index])

    return Kernels(begin_games, relist_games, advance_games, observe_games, redraw_games)


@kernel
def first_illegal(games: Array, moves: Array, active: Array) -> int:
    for index in range(len(games)):
        if active[index] and not is_legal(games[index], moves[index]):
            return index
    return NOBODY


@kernel
def draw_noise(games: Array, rows: Array, seed: int, keys: Array) -> None:
    for index in range(len(rows)):
        keys[index] = noise_for(games[rows[index]], seed)


@kernel
def draw_random_moves(games: Array, seed: int, moves: Array) -> None:
    for index in range(len(games)):
        moves[index] = random_move(games[index], noise_for(games[index], seed))
