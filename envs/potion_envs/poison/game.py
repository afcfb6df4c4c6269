"""Poison with its options, as the shared code sees it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from potion_envs.engine.loops import build_kernels
from potion_envs.engine.structs import Array, View
from potion_envs.game import Game
from potion_envs.poison import rules, view
from potion_envs.poison.moves import MOVES
from potion_envs.poison.observation import LAYOUT, observe
from potion_envs.poison.options import PoisonOptions
from potion_envs.poison.state import (
    EDITIONS,
    MATCH,
    MAX_PENALTY,
    MAX_PLAYERS,
    MAX_ROUNDS,
    MIN_PLAYERS,
)
from potion_envs.util.checks import one_of, whole

if TYPE_CHECKING:
    from potion_envs.drawing.display import Display


class Poison(Game):
    name = "poison"
    title = "Poison"
    env_id = "potions/poison-v0"
    variant_option = "edition"
    moves = MOVES
    layout = LAYOUT
    dtype = MATCH
    kernels = build_kernels(rules.start, rules.list_legal, rules.play, observe, rules.redraw)
    view_keys = view.VIEW_KEYS
    has_opponents = True

    def __init__(self, options: PoisonOptions) -> None:
        edition, rounds = options.edition, options.rounds
        self.players = whole(options.players, "players", MIN_PLAYERS, MAX_PLAYERS)
        self._edition = one_of(edition, "edition", EDITIONS)
        rounds = None if rounds is None else whole(rounds, "rounds", 1, MAX_ROUNDS)
        self._rounds = rounds or self.players
        self.options = {"players": self.players, "edition": edition, "rounds": rounds}

    @property
    def variant(self) -> str:
        return EDITIONS[self._edition]

    @property
    def table_sizes(self) -> range:
        return range(MIN_PLAYERS, MAX_PLAYERS + 1)

    @property
    def score_range(self) -> tuple[int, int]:
        return -MAX_PENALTY * self._rounds, 0

    def configure(self, state: Any) -> None:
        state["edition"] = self._edition
        state["rounds"] = self._rounds

    def arrange(self, states: Array, chosen: Mapping[str, Any]) -> None:
        view.arrange(states, chosen)

    def describe(self, state: Any, seat: int | None) -> View:
        return view.describe(state, seat)

    def restore(self, states: Array, given: Mapping[str, Any]) -> None:
        view.restore(states[0], given)

    @property
    def display(self) -> "Display":
        from potion_envs.poison.display import DISPLAY

        return DISPLAY
