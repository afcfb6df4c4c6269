"""Many games stepped at once."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import cycle
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from potion_envs.copies import as_bytes, copied, deep_copy, determinize
from potion_envs.engine.loops import (
    ON_TURN,
    Outcome,
    StepOptions,
    draw_noise,
    draw_random_moves,
    first_illegal,
)
from potion_envs.engine.rewards import REWARDS
from potion_envs.engine.structs import Array, View
from potion_envs.engine.table import NOBODY, base_states
from potion_envs.game import Game
from potion_envs.refusals import checked_buffers, checked_rows, illegal_move, one_each
from potion_envs.util.checks import InputError, one_of, seed_key, whole
from potion_envs.util.recycling import Recycler
from potion_envs.util.threads import in_threads
from potion_envs.views import view_of

MAX_GAMES = 2**20
MAX_THREADS = 256
ONLY_ROW = np.zeros(1, np.int64)  # the rows of a batch of one
_NOT_COPIED = ("_base_states", "_recycler")


class Step(NamedTuple):
    observation: Array  # (games, inputs), for the seat on turn
    action_mask: Array  # (games, moves)
    seat: Array  # (games,)
    reward: Array  # (games, players)
    done: Array  # (games,)
    final_scores: Array  # (games, players), zero unless done
    wins: Array  # (games, players), each seat's share of the win, zero unless done


class Batch:
    """Many games at once. Row `i` plays the seed's games `i`, `i + size`, `i + 2 * size`...

    Given several `Game`s of one kind, such as one for each table size, rows cycle through them.
    """

    def __init__(
        self,
        game: Game | Sequence[Game],
        size: int,
        *,
        seed: int | None = None,
        reward: str = "score",
        on_illegal: str = "raise",
        threads: int = 1,
        restart: bool = True,
    ) -> None:
        self._games = [game] if isinstance(game, Game) else list(game)
        self.game = max(self._games, key=lambda each: each.players)
        self.players = self.game.players
        self.moves = self.game.moves
        self.layout = self.game.layout
        self.reward = reward
        self._seed = None if seed is None else seed_key(seed)
        rules = reward_rules(self._games, reward, on_illegal)
        self._set_size(size, threads)
        self._options = StepOptions(*rules, self.size if restart else 0)
        self._states: Array | None = None
        # Agents' memories, by row and then by agent and seat.
        self._memories: dict[int, dict[tuple[object, int], dict[Any, Any]]] = {}
        # Gives each copy of a game its own random numbers for agents.
        self._streams = np.zeros(self.size, np.int64)

    def __len__(self) -> int:
        return self.size

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _NOT_COPIED}

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        vars(self).update(attributes)
        if self._states is not None:
            self._set_states(self._states)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Batch":
        constants = (self.game, self._games, self.moves, self.layout)
        return deep_copy(self, self.__getstate__(), constants, memo)

    @property
    def states(self) -> Array:
        """The games' states, hidden cards and all: for the engine and compiled agents only."""
        if self._states is None:
            raise RuntimeError("call reset() first")
        return self._states

    @property
    def seats(self) -> Array:
        """The seat on turn in each game."""
        return self.states["turn"].copy()

    @property
    def over(self) -> Array:
        """Whether each game has ended. Always false in a batch that restarts its games."""
        return self.states["over"].copy()

    @property
    def table_sizes(self) -> Array:
        """The number of players in each game."""
        return np.resize([game.players for game in self._games], self.size)

    def load(self, states: Array) -> None:
        """Continue from these states."""
        self._set_states(states)
        self._memories, self._streams = {}, np.zeros(len(states), np.int64)

    def copy(self, rows: ArrayLike | None = None) -> "Batch":
        """A new batch of all these games, or of these rows, which may repeat.

        The copies are exact, and share the future deals and rolls. A finished one stays over.
        In each repeat of a row, `random_actions` and the agents draw independently.
        """
        chosen = self._rows if rows is None else checked_rows(rows, self.size)
        twin = self._copy_with(copied(self.states, chosen))
        twin._set_size(len(chosen), len(self._slices))
        twin._options = self._options._replace(renumber_by=0)
        twin._streams = self._streams.max() + 1 + twin._rows
        distinct, firsts = np.unique(chosen, return_index=True)
        twin._streams[firsts] = self._streams[distinct]
        if len(self._games) > 1:
            twin._games = [self._games[place] for place in (chosen % len(self._games)).tolist()]
        return twin

    def put(self, rows: ArrayLike, other: "Batch") -> None:
        """Write another batch's games over these rows, in order: the inverse of `copy(rows)`."""
        chosen = checked_rows(rows, self.size)
        if not isinstance(other, Batch) or not len(chosen) == len(np.unique(chosen)) == other.size:
            raise InputError("put takes a batch, and a different row for each of its games")
        pairs = zip((chosen % len(self._games)).tolist(), cycle(other._games))
        if any(self._games[place].options != game.options for place, game in set(pairs)):
            raise InputError("a game can only be put over one with the same options")
        if self._options.renumber_by and other.over.any():
            raise InputError("a finished game can't be put into a batch that restarts its games")
        as_bytes(self.states)[chosen] = as_bytes(other.states)
        self._streams[chosen] = other._streams
        self.forget(chosen)

    def redraw(self, seed: int | None = None, *, seat: int | None = None) -> None:
        """Resample all that a seat cannot know, including future chance, separately in each game.

        By default the seat is the one on turn in each game. The seed becomes the batch's.
        """
        seats = self.seats
        if seat is not None:
            seats[:] = whole(seat, "seat", 0, int(self.table_sizes.min()) - 1)
        self._seed, self._memories = seed_key(seed), {}
        self._streams.fill(0)  # each game is about to get a number of its own
        for each in np.unique(seats).tolist():
            # Sample for all the games, so that a game's result depends only on its row.
            drawn, theirs = copied(self.states), seats == each
            determinize(self.game, drawn, each, self._seed)
            as_bytes(self.states)[theirs] = as_bytes(drawn)[theirs]

    def memory(self, agent: object, row: int) -> dict[Any, Any]:
        """An agent's memory for the seat on turn in this row. It lasts for one game."""
        seat = int(self._base_states["turn"][row])
        return self._memories.setdefault(row, {}).setdefault((agent, seat), {})

    def forget(self, rows: Array) -> None:
        """Drop the memories of these rows, where new games begin."""
        for row in rows.tolist():
            self._memories.pop(row, None)

    def reset(self, seed: int | None = None) -> Step:
        """Begin again with the first games of the batch's seed, or of a new one."""
        if seed is not None:
            self._seed = seed_key(seed)
        self.begin(self._rows)
        return Step(*self.observe(), *self.no_outcome())

    def begin(self, numbers: ArrayLike) -> None:
        """Deal the seed's games with these numbers, one in each row."""
        states = np.zeros(self.size, self.game.dtype)
        for place, game in enumerate(self._games):
            states[place :: len(self._games)] = game.blank()
        states["seed"] = self._key()
        states["number"] = numbers
        self.game.kernels.begin(states)
        self.load(states)

    def step(
        self, actions: ArrayLike, where: ArrayLike | None = None, *, out: Step | None = None
    ) -> Step:
        """Make a move in each game, or in those where `where` is true.

        Returns new arrays, unless `out` gives arrays to fill, such as an earlier step's.
        """
        moves, active = self._checked(actions, where)
        if out is None:
            buffers = self.game.observation_buffers(self.size, self._recycler.empty)
            out = Step(*buffers, *self.no_outcome())
        else:
            out = Step(*checked_buffers(out, self._step_of_no_games, self.size))
            moves, active = moves.copy(), active.copy()  # which may be among them
            for outcome in out[3:]:
                outcome.fill(0)
        self._move(self.game.kernels.step, (moves, active, *out[:3]), Outcome(*out[3:]))
        return out

    def advance(self, actions: ArrayLike, where: ArrayLike | None = None) -> Outcome:
        """`step` without the cost of observing."""
        outcome = self.no_outcome()
        self._move(self.game.kernels.advance, self._checked(actions, where), outcome)
        return outcome

    def observe(self, rows: Array | None = None) -> tuple[Array, Array, Array]:
        """The observations, masks and seats of whoever is on turn, in all games or in some."""
        chosen = self._rows if rows is None else self._rows[rows]
        return self.game.observe(self.states, chosen, ON_TURN)

    def state(self) -> Array:
        """All seats' observations, concatenated: for a central critic, never for a player."""
        seen = np.zeros((self.size, self.players, self.layout.size), np.float32)
        for seat in range(self.players):
            rows = np.flatnonzero(self.table_sizes > seat)
            seen[rows, seat] = self.game.observe(self.states, rows, seat)[0]
        return seen.reshape(self.size, -1)

    def plays(self) -> Array:
        """The round's plays, shaped (games, most plays, 2): seat and action, padded with -1."""
        return self.game.plays(self.states)

    def view(self, index: int, seat: int | None = None) -> View:
        """What a seat knows of one game; by default, the seat on turn."""
        state = self.states[whole(index, "the game's index", 0, self.size - 1)]
        game = self._games[index % len(self._games)]
        seat = state["turn"] if seat is None else seat
        return view_of(game, state, whole(seat, "seat", 0, game.players - 1))

    def random_actions(self) -> Array:
        """A uniformly random legal move in each game, fixed by the seed and the position."""
        moves = np.empty(len(self.states), np.int64)
        self._in_slices(draw_random_moves, self._base_states, self._streams, self._key(), moves)
        return moves

    def noise(self, rows: Array, seeds: Array) -> Array:
        """A random key for the decision in each of these games, from its player's seed."""
        draw_noise(self._base_states, self._streams, rows, keys := seeds.copy())
        return keys

    def selection(self, where: ArrayLike | None, name: str = "where") -> Array:
        """`where` as one flag a game."""
        if where is None:
            return self._everywhere
        return np.ascontiguousarray(one_each(where, self.size, "b", name, "booleans"))

    def _set_states(self, states: Array) -> None:
        self._states = self.game.with_own_dtype(states)
        self._base_states = base_states(self._states)

    def _copy_with(self, states: Array) -> "Batch":
        twin = object.__new__(type(self))
        twin.__dict__ = self.__getstate__()
        twin.load(states)
        return twin

    def _set_size(self, size: int, threads: int) -> None:
        self.size = size = whole(size, "the batch size", 1, MAX_GAMES)
        count = min(whole(threads, "threads", 1, MAX_THREADS), self.size)
        self._slices = [slice(size * n // count, size * (n + 1) // count) for n in range(count)]
        self._rows = np.arange(self.size)
        self._everywhere = np.ones(self.size, np.bool_)

    def _key(self) -> int:
        """A missing seed is drawn this late so that copies of an unused batch differ."""
        if self._seed is None:
            self._seed = seed_key(None)
        return self._seed

    def _checked(self, actions: ArrayLike, where: ArrayLike | None) -> tuple[Array, Array]:
        given = one_each(actions, len(self.states), "iu", "actions", "integers")
        moves = np.ascontiguousarray(given, np.int64)
        active = self.selection(where)
        if not self._options.renumber_by:
            active = active & ~self._base_states["over"]
        index = max(self._in_slices(first_illegal, self._base_states, moves, active))
        if index != NOBODY:  # counted within its slice
            index = first_illegal(self._base_states, moves, active)
        if index != NOBODY and self._options.forfeits:
            unknown = np.flatnonzero(active & ((moves < 0) | (moves >= len(self.moves))))
            index = unknown[0] if len(unknown) else NOBODY
        if index != NOBODY:
            cause = illegal_move(self.game, self.states[index], int(given[index]))
            raise InputError(f"game {index}: {cause}")
        return moves, active

    def no_outcome(self) -> Outcome:
        by_seat = (self.size, self.players)
        return Outcome(
            np.zeros(by_seat, np.float32),
            np.zeros(self.size, np.bool_),
            np.zeros(by_seat, np.int32),
            np.zeros(by_seat, np.float32),
        )

    @cached_property
    def _recycler(self) -> Recycler:
        return Recycler()

    @cached_property
    def _step_of_no_games(self) -> dict[str, Array]:
        outcome = (array[:0].copy() for array in self.no_outcome())
        return Step(*self.game.observation_buffers(0), *outcome)._asdict()

    def _move(self, kernel: Callable[..., None], arrays: Sequence[Array], outcome: Outcome) -> None:
        self._in_slices(kernel, self.states, *arrays, *self._options, *outcome)
        if self._memories:
            self.forget(np.flatnonzero(outcome.done))

    def _in_slices(self, kernel: Callable[..., Any], *arguments: Any) -> list[Any]:
        """Every pass over the states is split alike, so that none has to change cores."""
        if len(self._slices) == 1:
            return [kernel(*arguments)]
        own = [
            [a[at] if isinstance(a, np.ndarray) else a for a in arguments] for at in self._slices
        ]
        return in_threads(kernel, own)


def reward_rules(games: Sequence[Game], reward: str, on_illegal: str) -> tuple[int, bool, float]:
    """The kernels' arguments: the reward, whether illegal moves forfeit, a forfeit's return."""
    kind = one_of(reward, "reward", REWARDS)
    forfeits = bool(one_of(on_illegal, "on_illegal", ("raise", "forfeit")))
    return kind, forfeits, min(game.forfeit_return(reward) for game in games) if forfeits else 0.0


def batch_of(game: Game, states: Array, reward: str = "score") -> Batch:
    """A batch over these states, in which a finished game stays over."""
    return _empty_batch(game, len(states), reward)._copy_with(states)


@lru_cache(maxsize=16)  # making one takes a twentieth of a champion's move from a view
def _empty_batch(game: Game, size: int, reward: str) -> Batch:
    return Batch(game, size, seed=0, reward=reward, restart=False)
