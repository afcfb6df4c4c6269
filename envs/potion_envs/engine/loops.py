"""The compiled loops over an array of games, written once and built for each game's rules."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from potion_envs.engine.chance import below, derive
from potion_envs.engine.compiled import inline, jit, kernel, wide
from potion_envs.engine.intrinsics import as_struct, prefetch
from potion_envs.engine.rewards import forfeit, pay, win_share
from potion_envs.engine.structs import Array
from potion_envs.engine.table import MAX_SEATS, NOBODY, BaseState, is_legal

ON_TURN = -1
# What `move_one` gives in place of the seat on turn: it refused, or paid or ended the game.
REFUSED, EVENTFUL = -1, -2
# Keeps a player's noise apart from the deals when both are given the same seed.
_NOISE = -2
# Any large odd number: it keeps one seed's streams apart from the neighbouring seeds'.
_STREAM_STEP = 0x2545F4914F6CDD1D
# How much of a coming state to fetch ahead, as a large batch is far bigger than the cache.
_BYTES_TO_CHOOSE, _BYTES_TO_MOVE, _BYTES_TO_OBSERVE = 192, 832, 1792
_GAMES_AHEAD = 16  # in a loop that does little for each


class StepOptions(NamedTuple):
    """A batch's options, as compiled code takes them."""

    reward: int
    forfeits: bool  # if not, the caller has seen that the moves are legal
    forfeit_return: float
    renumber_by: int  # added to a finished game's number to restart it; 0 leaves it over


class Outcome(NamedTuple):
    reward: Array
    done: Array
    final_scores: Array
    wins: Array


class Kernels(NamedTuple):
    begin: Callable[[Array], None]
    relist: Callable[[Array], None]
    advance: Callable[..., None]
    observe: Callable[[Array, Array, int, Array, Array, Array], None]
    step: Callable[..., None]  # both, in one pass over the states
    redraw: Callable[[Array, int, int], None]
    # For one game, where each further argument costs more than the move does.
    move_one: Callable[[Array, int, int, bool, float, Array], int]
    observe_one: Callable[[Array, int, Array, Array], None]


@inline
def noise_for(game: BaseState, seed: int) -> int:
    """An agent's random key for one decision, independent of the deal and the batch's size."""
    return derive(derive(derive(seed, _NOISE), game.number), game.decisions)


@inline
def _noise_in_stream(game: BaseState, seed: int, stream: int) -> int:
    return noise_for(game, seed ^ (stream * _STREAM_STEP))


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


@inline
def _write_result(game: BaseState, index: int, outcome: Outcome) -> None:
    outcome.done[index] = True
    for seat in range(game.players):
        outcome.final_scores[index, seat] = game.scores[seat]
        outcome.wins[index, seat] = win_share(game, seat)


def build_kernels(
    start: Callable[[Any], None],
    list_legal: Callable[[Any], None],
    play: Callable[[Any, int], None],
    observe: Callable[[Any, int, Any], None],
    redraw: Callable[[Any, int], None],
    fields: np.dtype[np.void],
) -> Kernels:
    """Wrap a game's `jit` functions, which each work on one state.

    `start` sets a game up from its options and key. `list_legal` lists the moves of the seat on
    turn, or none after the end. `play` makes a legal move. `observe` fills a zeroed observation
    for a seat, by these `fields`. `redraw` replaces all that a seat cannot know, using the game's
    key.
    """

    @jit
    def begin(game: Any) -> None:
        _clear_base_state(game)
        start(game)

    @inline
    def make_move(game: Any, move: int, legal: bool) -> None:
        if legal:
            play(game, move)
        else:
            forfeit(game)
        game.decisions += 1

    @inline
    def advance(game: Any, move: int, options: StepOptions, index: int, outcome: Outcome) -> None:
        make_move(game, move, not options.forfeits or is_legal(game, move))
        pay(game, options.reward, options.forfeit_return, outcome.reward[index])
        if game.over:
            _write_result(game, index, outcome)
            if options.renumber_by:
                game.number += options.renumber_by
                begin(game)
        list_legal(game)

    @inline
    def show(game: Any, seat: int, observation: Array, mask: Array) -> None:
        # Zeroing each row here saves a pass over more memory than the cache holds.
        _zero(observation)
        _zero(mask)
        observe(game, seat, as_struct(observation, fields))
        if seat == game.turn:
            for place in range(game.legal_count):
                mask[game.legal[place]] = 1

    @kernel
    def begin_games(games: Array) -> None:
        for index in range(len(games)):
            begin(games[index])
            list_legal(games[index])

    @kernel
    def relist_games(games: Array) -> None:
        for index in range(len(games)):
            list_legal(games[index])

    @kernel
    def advance_games(games: Array, moves: Array, active: Array, *rest: Any) -> None:
        """The rest are the fields of `StepOptions` and of `Outcome`."""
        options, outcome = StepOptions(*rest[:4]), Outcome(*rest[4:])
        for index in range(len(games)):
            if active[index] and not games[index].over:
                prefetch(games, index + 1, _BYTES_TO_MOVE)
                advance(games[index], moves[index], options, index, outcome)

    @kernel
    def observe_games(
        games: Array, rows: Array, observer: int, observations: Array, masks: Array, seats: Array
    ) -> None:
        for index in range(len(rows)):
            prefetch(games, rows[index] + 1, _BYTES_TO_OBSERVE)
            game = games[rows[index]]
            seats[index] = game.turn if observer == ON_TURN else observer
            show(game, seats[index], observations[index], masks[index])

    @kernel
    def step_games(
        games: Array,
        moves: Array,
        active: Array,
        observations: Array,
        masks: Array,
        seats: Array,
        *rest: Any,
    ) -> None:
        options, outcome = StepOptions(*rest[:4]), Outcome(*rest[4:])
        for index in range(len(games)):
            game = games[index]
            prefetch(games, index + 2, _BYTES_TO_OBSERVE)
            if active[index] and not game.over:
                advance(game, moves[index], options, index, outcome)
            prefetch(observations, index + 1, observations.strides[0])
            seats[index] = game.turn
            show(game, game.turn, observations[index], masks[index])

    @kernel
    def move_one(
        games: Array, move: int, reward: int, forfeits: bool, forfeit_return: float, paid: Array
    ) -> int:
        game = games[0]
        legal = is_legal(game, move)
        if not legal and not forfeits:
            return REFUSED
        make_move(game, move, legal)
        _zero(paid)
        eventful = pay(game, reward, forfeit_return, paid)
        list_legal(game)
        return EVENTFUL if eventful else game.turn

    @kernel
    def observe_one(games: Array, seat: int, observation: Array, mask: Array) -> None:
        show(games[0], seat, observation, mask)

    @kernel
    def redraw_games(games: Array, seat: int, seed: int) -> None:
        for index in range(len(games)):
            games[index].key = derive(seed, index)
            redraw(games[index], seat)
            list_legal(games[index])

    return Kernels(
        begin_games,
        relist_games,
        advance_games,
        observe_games,
        step_games,
        redraw_games,
        move_one,
        observe_one,
    )


@kernel
def first_illegal(games: Array, moves: Array, active: Array) -> int:
    for index in range(len(games)):
        prefetch(games, index + _GAMES_AHEAD, _BYTES_TO_CHOOSE)
        if active[index] and not is_legal(games[index], moves[index]):
            return index
    return NOBODY


@kernel
def draw_noise(games: Array, streams: Array, rows: Array, keys: Array) -> None:
    """Each row's seed in `keys` becomes the noise for its decision."""
    for index in range(len(rows)):
        keys[index] = _noise_in_stream(games[rows[index]], keys[index], streams[rows[index]])


@kernel
def draw_random_moves(games: Array, streams: Array, seed: int, moves: Array) -> None:
    for index in range(len(games)):
        prefetch(games, index + _GAMES_AHEAD, _BYTES_TO_CHOOSE)
        noise = _noise_in_stream(games[index], seed, streams[index])
        moves[index] = random_move(games[index], noise)
