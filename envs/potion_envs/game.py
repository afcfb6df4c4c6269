"""What a game must provide. An instance is a game with its options; it holds no position."""

import pkgutil
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from potion_envs.engine.loops import Kernels
from potion_envs.engine.structs import Array, View
from potion_envs.engine.table import MAX_MOVES, MAX_SEATS
from potion_envs.layout import Layout
from potion_envs.util.checks import Fields, InputError
from potion_envs.util.schemas import Schema

if TYPE_CHECKING:
    from potion_envs.drawing.display import Display


class Game(ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    env_id: ClassVar[str]
    variant_option: ClassVar[str]  # the option whose value is the `variant`
    moves: ClassVar[tuple[str, ...]]
    layout: ClassVar[Layout]
    dtype: ClassVar[np.dtype[np.void]]
    kernels: ClassVar[Kernels]
    option_schemas: ClassVar[Mapping[str, Schema]]
    view_schema: ClassVar[Schema]  # of the game's own keys
    # Fields to clear in a redraw: no rule reads them, but they would reveal the true game.
    scratch_fields: ClassVar[tuple[str, ...]]
    # The options that depart from the rulebook. `options` holds them only where they are chosen.
    house_rules: ClassVar[tuple[str, ...]] = ()

    players: int
    has_opponents: bool
    options: dict[str, Any]  # plain JSON, from which `make_game` builds the same game

    def __init_subclass__(cls) -> None:
        if len(getattr(cls, "moves", ())) > MAX_MOVES:
            raise InputError(
                f"{cls.__name__} has {len(cls.moves)} moves; the engine's limit is {MAX_MOVES}"
            )

    @abstractmethod
    def __init__(self, options: Any) -> None:
        """Check an instance of the dataclass that the catalogue lists for this game."""

    @property
    def variant(self) -> str:
        """The edition or mode: which rules a policy has to be trained for."""
        return self.options[self.variant_option]

    @property
    def published_variant(self) -> str:
        """The rulebook's variant that this one is, or is made from."""
        return self.variant

    @property
    @abstractmethod
    def table_sizes(self) -> range:
        """The numbers of players that this variant allows."""

    @property
    @abstractmethod
    def score_range(self) -> tuple[int, int]:
        """Bounds that no final score can pass."""

    @classmethod  # noqa: B027
    def check_stored_options(cls, options: Mapping[str, Any]) -> None:
        """Refuse options that only a caller may give, such as a path."""

    @classmethod
    def departures(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        """The house rules among stored options."""
        return {name: options[name] for name in cls.house_rules if name in options}

    def unseen_rules(self, trained: Mapping[str, Any]) -> list[str]:
        """Warnings for an agent trained with other options. Empty options mean unknown."""
        variant, unseen = trained.get(self.variant_option, self.variant), []
        if variant != self.variant:
            unseen.append(
                f"was trained for the {self.variant_option} {variant}, "
                f"and may play {self.variant} badly"
            )
        then, now = self.departures(trained), self.departures(self.options)
        return unseen + [
            f"was trained with {_rule(name, then)}, and may play badly with {_rule(name, now)}"
            for name in self.house_rules
            if trained and then.get(name) != now.get(name)
        ]

    def unseen_by(self, trained_on: Sequence[Mapping[str, Any]]) -> list[str]:
        """`unseen_rules` for an agent trained on several games, judged by the closest one."""
        if all(map(self.unseen_rules, trained_on)):
            return min(map(self.unseen_rules, trained_on), key=len)
        return []

    def drawn(self, seed: int, numbers: Iterable[int]) -> "list[Game]":
        """The game, or games, with which a `Batch` plays the seed's deals of these numbers.

        Options that stand for a range of games give one game for each number.
        """
        return [self]

    @abstractmethod
    def configure(self, state: Any) -> None:
        """Write the options into a zeroed state."""

    @abstractmethod
    def arrange(self, states: Array, chosen: Mapping[str, Any], /) -> None:
        """Replace the start of the one game in `states` with what `reset` was asked for."""

    def check_arranged(self, state: Any) -> None:  # noqa: B027
        """Raise a ValueError if the last move showed that the chosen game cannot be played."""

    @abstractmethod
    def describe(self, state: Any, seat: int | None) -> View:
        """The game's own keys of a view. A spectator has no seat."""

    @abstractmethod
    def restore(self, states: Array, view: Fields, /) -> None:
        """Check the game's own keys of a view, and write them into the one game in `states`.

        Hidden cards may be left in any order, because they are redrawn afterwards.
        """

    def plays(self, states: Array) -> Array:
        """A view's `plays` for each game: (games, most plays, 2) seats and actions, then -1s."""
        raise InputError(f"{self.title} keeps no list of plays")

    def with_own_dtype(self, states: Array) -> Array:
        """A view of these states. An unpickled dtype, though equal, makes compiled calls slow."""
        if states.dtype != self.dtype:  # compiled code would misread them
            raise TypeError(f"these are not states of {self.title} as this release lays them out")
        return states.view(self.dtype)

    def result(self, view: View, /) -> dict[str, Any]:
        """What a seat's final info says beside the scores and winners."""
        return {}

    @property
    def display(self) -> "Display":
        """Text, pictures and words. Imported lazily, so that editing them recompiles nothing."""
        return pkgutil.resolve_name(f"potion_envs.{self.name}.display:DISPLAY")

    def text(self, view: View, /) -> str:
        """The table in plain text."""
        return self.display.text(view, None)

    def blank(self) -> Array:
        """An array of one state with these options, yet to be begun."""
        if self.players > MAX_SEATS:
            raise InputError(
                f"{self.title} has {self.players} seats; the engine's limit is {MAX_SEATS}"
            )
        states = np.zeros(1, self.dtype)
        states["players"] = self.players
        states["has_opponents"] = self.has_opponents
        self.configure(states[0])
        return states

    def begun(self, key: int, number: int, set_up: Mapping[str, Any] | None) -> Array:
        """An array of one state: the start of a seed's game of this number, or a chosen one."""
        states = self.blank()
        states["seed"], states["number"] = key, number
        self.kernels.begin(states)
        if set_up:
            self.arrange(states, set_up)
            self.kernels.relist(states)
        return states

    def forfeit_return(self, reward: str) -> float:
        """One less than the lowest return that legal play could bring."""
        lowest, highest = self.score_range
        if reward == "win":
            return -1.0
        return lowest - 1.0 - (highest if reward == "margin" and self.has_opponents else 0)

    def margins(self, scores: Array) -> Array:
        """Each seat's margin, with seats along the last axis. Without opponents, its score."""
        return margins_of(scores) if self.has_opponents else scores

    def legal_names(self, state: Any) -> list[str]:
        legal = state["legal"][: state["legal_count"]].tolist()
        return [self.moves[move] for move in sorted(legal)]

    def observe(self, states: Array, rows: Array, observer: int) -> tuple[Array, Array, Array]:
        """Fresh observations, masks and seats for some of the games."""
        buffers = self.observation_buffers(len(rows))
        self.kernels.observe(states, rows, observer, *buffers)
        return buffers

    def observation_buffers(
        self, games: int, empty: Callable[..., Array] = np.empty
    ) -> tuple[Array, Array, Array]:
        """The arrays that the `observe` kernel fills. `empty` makes the largest."""
        observations = empty((games, self.layout.size), np.float32)
        return observations, np.empty((games, len(self.moves)), np.int8), np.empty(games, np.int64)


def margins_of(scores: Array) -> Array:
    """Each seat's score less the mean of the others'."""
    players = scores.shape[-1]
    return (players * scores - scores.sum(axis=-1, keepdims=True)) / (players - 1)


def _rule(name: str, house_rules: Mapping[str, Any]) -> str:
    if name not in house_rules:
        return f"the standard {name}"
    return f"{name}={reprlib.repr(house_rules[name])}"
