"""Poison with its options, as the shared code sees it."""

from collections.abc import Mapping
from typing import Any

from potion_envs.engine.loops import build_kernels
from potion_envs.engine.structs import Array, View
from potion_envs.game import Game
from potion_envs.poison import rules, schema, view
from potion_envs.poison.deck import copies_in, deck_as_json
from potion_envs.poison.moves import MOVES
from potion_envs.poison.observation import LAYOUT, observe
from potion_envs.poison.options import PoisonOptions
from potion_envs.poison.plays import play_array
from potion_envs.poison.state import (
    BRIM,
    COPIES,
    EDITIONS,
    MATCH,
    MAX_PENALTY,
    MAX_PLAYERS,
    MAX_ROUNDS,
    MIN_PLAYERS,
    MINI,
    MINI_LIMIT,
    TWO_PLAYERS,
    ZAUBERTRAENKE,
    value_of,
)
from potion_envs.util.checks import InputError, one_of, whole

_USUAL_PLAYERS = 4


class Poison(Game):
    name = "poison"
    title = "Poison"
    env_id = "potions/poison-v0"
    variant_option = "edition"
    moves = MOVES
    layout = LAYOUT
    dtype = MATCH
    kernels = build_kernels(
        rules.start, rules.list_legal, rules.play, observe, rules.redraw, LAYOUT.dtype
    )
    has_opponents = True
    house_rules = ("limit", "deck")
    scratch_fields = ("stock",)
    option_schemas = schema.OPTIONS
    view_schema = schema.VIEW
    arrange = staticmethod(view.arrange)
    restore = staticmethod(view.restore)

    def __init__(self, options: PoisonOptions) -> None:
        players, edition, rounds = options.players, options.edition, options.rounds
        self._edition = one_of(edition, "edition", EDITIONS)
        mini = self._edition == MINI
        if players is None:
            players = TWO_PLAYERS if mini else _USUAL_PLAYERS
        self.players = whole(players, "players", TWO_PLAYERS, MAX_PLAYERS)
        rounds = None if rounds is None else whole(rounds, "rounds", 1, MAX_ROUNDS)
        self._rounds = rounds or (1 if mini else self.players)
        if mini and (self.players, self._rounds) != (TWO_PLAYERS, 1):
            raise InputError("the edition mini is one round for two: leave out players and rounds")
        self.options = {
            "players": self.players,
            "edition": EDITIONS[self._edition],
            "rounds": rounds,
        }
        usual_deck = self._deck = tuple(COPIES[self._edition].tolist())
        if options.deck is not None:
            self._deck = copies_in(options.deck)
        if sum(self._deck) < self.players:
            raise InputError(f"deck needs a card for each of the {self.players} players")
        if self._deck != usual_deck:
            self.options["deck"] = deck_as_json(self._deck)
        usual_limit = self._limit = MINI_LIMIT if mini else BRIM
        if options.limit is not None:
            highest = max(value_of(card) for card, copies in enumerate(self._deck) if copies)
            self._limit = whole(options.limit, "limit", highest, BRIM)
        if self._limit != usual_limit:
            self.options["limit"] = self._limit

    @property
    def published_variant(self) -> str:
        return EDITIONS[ZAUBERTRAENKE] if self._edition == MINI else self.variant

    @property
    def table_sizes(self) -> range:
        """Two players are a house rule, so that size is listed only if it was chosen."""
        most = TWO_PLAYERS if self._edition == MINI else min(MAX_PLAYERS, sum(self._deck))
        return range(min(self.players, MIN_PLAYERS), most + 1)

    def unseen_rules(self, trained: Mapping[str, Any]) -> list[str]:
        unseen = super().unseen_rules(trained)
        met_two = trained.get("players", TWO_PLAYERS) == TWO_PLAYERS
        if self.players == TWO_PLAYERS and not met_two and self._edition != MINI:
            unseen.append("was trained without the short deal for two, and may play it badly")
        return unseen

    @property
    def score_range(self) -> tuple[int, int]:
        return -MAX_PENALTY * self._rounds, 0

    def configure(self, state: Any) -> None:
        state["edition"] = self._edition
        state["rounds"] = self._rounds
        state["cauldrons"]["limit"] = self._limit
        state["deck"] = self._deck
        state["deck_size"] = sum(self._deck)

    def describe(self, state: Any, seat: int | None) -> View:
        return view.describe(state, seat)

    def plays(self, states: Array) -> Array:
        return play_array(states)
