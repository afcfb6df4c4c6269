"""Parks & Potions with its options, as the shared code sees it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Any

from potion_envs.engine.loops import build_kernels
from potion_envs.engine.structs import Array, View
from potion_envs.game import Game
from potion_envs.parks.card_index import CardIndex, index_of, richest_index
from potion_envs.parks.cards.as_json import cards_from_json, cards_to_json
from potion_envs.parks.cards.file import load_cards
from potion_envs.parks.cards.named import BUILT_IN, RANGES, drawn_names, is_name
from potion_envs.parks.moves import MOVES
from potion_envs.parks.observation.fields import LAYOUT
from potion_envs.parks.observation.observe import observe
from potion_envs.parks.options import ParksOptions
from potion_envs.parks.rules import course
from potion_envs.parks.rules.solo import CHALLENGES
from potion_envs.parks.state import (
    DAYS,
    LIMIT,
    MAX_DAYS,
    MAX_LIMIT,
    MAX_PLAYERS,
    MODES,
    NONE,
    PARK,
    RESOURCEFUL_ROOM,
    SLOTS,
)
from potion_envs.parks.view import chosen, consistency, describe, restore, schema
from potion_envs.util.checks import Fields, InputError, flag, one_of, whole

_USUAL_PLAYERS = 3


class Parks(Game):
    name = "parks"
    title = "Parks & Potions"
    env_id = "potions/parks-v0"
    variant_option = "mode"
    moves = MOVES
    layout = LAYOUT
    dtype = PARK
    kernels = build_kernels(
        course.start, course.list_legal, course.play, observe, course.redraw, LAYOUT.dtype
    )
    house_rules = ("days", "inventory", "abilities")
    scratch_fields = ("order", "script")
    option_schemas = schema.OPTIONS
    view_schema = schema.VIEW
    check_arranged = staticmethod(chosen.check_script)
    result = staticmethod(describe.result)

    def __init__(self, options: ParksOptions) -> None:
        players, mode, challenge = options.players, options.mode, options.challenge
        if players is not None:
            players = whole(players, "players", 1, MAX_PLAYERS)
        if mode is None:
            mode = "solo" if players == 1 or (players is None and challenge) else "base"
        self._mode = one_of(mode, "mode", MODES)
        mode, sizes = MODES[self._mode], self.table_sizes
        if players is None:
            players = 1 if mode == "solo" else _USUAL_PLAYERS
        self.players = whole(players, f"players in {mode}", sizes[0], sizes[-1])
        self.has_opponents = mode in ("base", "draft")
        self._days = _usual_days(mode, players)
        self._challenge = NONE if challenge is None else one_of(challenge, "challenge", CHALLENGES)
        if challenge is not None and mode != "solo":
            raise InputError(f"a challenge needs the mode solo, not {mode}")
        cards: Any = options.cards
        if not is_name(cards):
            card_set = cards_from_json(cards) if isinstance(cards, Mapping) else load_cards(cards)
            # Views and files hold the whole set, so that they never depend on a path.
            self.index, cards = index_of(card_set), cards_to_json(card_set)
        self.options = {"players": players, "mode": mode, "cards": cards, "challenge": challenge}
        self._choose_house_rules(options)
        if not self._is_range:
            animals = len(self.index.animals)
            if mode == "coop" and animals < SLOTS * players:
                raise InputError(
                    f"co-op for {players} needs {SLOTS * players} animals, "
                    f"but the cards have {animals}"
                )

    def _choose_house_rules(self, options: ParksOptions) -> None:
        # Given days are always kept, as the usual number would change with the table's size.
        if options.days is not None:
            self._days = self.options["days"] = whole(options.days, "days", 1, MAX_DAYS)
        self._inventory = whole(options.inventory, "inventory", 1, MAX_LIMIT)
        self._has_abilities = flag(options.abilities, "abilities")
        if self._has_abilities and self._inventory + RESOURCEFUL_ROOM > MAX_LIMIT:
            raise InputError(
                f"an inventory of {self._inventory} needs abilities=False (--no-abilities): "
                f"Resourceful adds {RESOURCEFUL_ROOM}, and the observation has room for {MAX_LIMIT}"
            )
        # In this order, stored options can be taken up one by one.
        if not self._has_abilities:
            self.options["abilities"] = False
        if self._inventory != LIMIT:
            self.options["inventory"] = self._inventory

    @classmethod
    def departures(cls, options: Mapping[str, Any]) -> dict[str, Any]:
        departures = super().departures(options)
        if departures.get("days") == _usual_days(options.get("mode"), options.get("players")):
            del departures["days"]
        return departures

    def unseen_rules(self, trained: Mapping[str, Any]) -> list[str]:
        unseen, now = super().unseen_rules(trained), self.options["challenge"]
        then = trained.get("challenge", now)
        if now is not None and then != now:
            unseen.append(f"was not trained for the challenge {now}, and may play it badly")
        elif then != now and self.variant == "solo":
            unseen.append(f"was trained for the challenge {then}, and may play badly without it")
        return unseen

    def unseen_by(self, trained_on: Sequence[Mapping[str, Any]]) -> list[str]:
        """An agent that met several card sets, or a range of them, is taken to play any."""
        unseen, cards = super().unseen_by(trained_on), trained_on[0].get("cards")
        is_one_set = isinstance(cards, Mapping) or (is_name(cards) and cards not in RANGES)
        met_no_other = is_one_set and all(each.get("cards") == cards for each in trained_on)
        if met_no_other and not _same_cards(cards, self.options["cards"]):
            unseen.append("was trained on one card set, and may play other cards badly")
        return unseen

    @classmethod
    def check_stored_options(cls, options: Mapping[str, Any]) -> None:
        cards = options.get("cards", "standard")
        if not isinstance(cards, Mapping) and not is_name(cards):
            names = (*BUILT_IN, "generated:N")
            one_of(cards, "options.cards, unless it is a whole card set,", names)

    @cached_property
    def index(self) -> CardIndex:
        """A range has none: whatever needs one set gets an error that says what to write."""
        return _named(self.options["cards"])

    @property
    def _is_range(self) -> bool:
        cards = self.options["cards"]
        return is_name(cards) and cards in RANGES

    def drawn(self, seed: int, numbers: Iterable[int]) -> list[Game]:
        if not self._is_range:
            return [self]
        names = drawn_names(self.options["cards"], seed, numbers)
        options = ParksOptions(**self.options)
        games = {name: Parks(replace(options, cards=name)) for name in set(names)}
        return [games[name] for name in names]

    @property
    def table_sizes(self) -> range:
        return range(1, 2) if MODES[self._mode] == "solo" else range(2, MAX_PLAYERS + 1)

    @property
    def score_range(self) -> tuple[int, int]:
        if self.variant == "coop":
            return 0, 1
        index = richest_index() if self._is_range else self.index
        return 0, index.highest_score(SLOTS * self._days)

    def configure(self, state: Any) -> None:
        state["mode"], state["days"], state["challenge"] = self._mode, self._days, self._challenge
        state["biomes"], state["card_count"] = len(self.index.biomes), len(self.index.cards)
        state["cards"][: len(self.index.cards)] = self.index.facts
        state["faces"] = self.index.faces
        state["seats"]["inventory"], state["has_abilities"] = self._inventory, self._has_abilities

    def arrange(self, states: Array, options: Mapping[str, Any]) -> None:
        chosen.arrange(states, options, self.index)

    def describe(self, state: Any, seat: int | None) -> View:
        return describe.describe(state, seat, self.index)

    def restore(self, states: Array, given: Fields) -> None:
        restore.restore(states[0], given, self.index)
        consistency.check_and_settle(states, self.index)


def _usual_days(mode: str | None, players: int | None) -> int:
    return MAX_DAYS if mode in ("base", "draft") and players == MAX_PLAYERS else DAYS


def _same_cards(one: Any, other: Any) -> bool:
    """Each is a name or a whole set, which may be a named one's export."""
    if is_name(one) == is_name(other):
        return one == other
    name, whole_set = (one, other) if is_name(one) else (other, one)
    return name not in RANGES and _named(name).as_json == whole_set


@lru_cache(maxsize=1024)  # room for the test range
def _named(name: str) -> CardIndex:
    return CardIndex(load_cards(name))
