"""A game from a view: each key is read and checked alone. `consistency` checks them together."""

from collections.abc import Mapping
from typing import Any

from potion_envs.engine.table import NOBODY
from potion_envs.parks.card_index import CardIndex
from potion_envs.parks.cards import COLOURS, DICE, MAX_CARDS, MAX_COST, SYMBOLS
from potion_envs.parks.potions import NO_COLOUR, packed
from potion_envs.parks.state import (
    ABILITIES,
    ACTIVE,
    COOP,
    CRITICAL_ROW,
    DRAFTING,
    GATHERING,
    MAX_CRITICAL,
    MAX_GIFTS,
    MAX_RESCUES,
    NONE,
    PAYING,
    PHASES,
    PILE_ROOM,
    READY,
    REFRESHING,
    ROLLS_A_DAY,
    SETUP,
    SLOTS,
    SOLO,
    SPENT,
    SWAPPING,
    TAKES_A_ROLL,
    USED_UP,
)
from potion_envs.parks.view.describe import limit_with
from potion_envs.util.checks import flag, keyed, listed, one_of, whole

VIEW_KEYS = ("day", "phase", "first", "roll", "seats", "field", "under_deck")
SEAT_KEYS = (
    "potions",
    "extracts",
    "ability",
    "ability_used",
    "ability_active",
    "ability_colour",
    "hand",
    "completed",
    "acted",
)


class _Cards:
    """Reads cards' names, and sees that each card is in one place only."""

    def __init__(self, index: CardIndex, coop: bool) -> None:
        self._index = index
        self.unseen = set(index.animals) if coop else set(range(len(index.cards)))
        self.unseen_remedies = set(index.remedies) if coop else set()

    def one(self, card: Any, key: str, remedy: bool = False) -> int:
        number = self._index.number_of(card, key)
        unseen = self.unseen_remedies if remedy else self.unseen
        if number not in unseen:
            name = self._index.names[number]
            raise ValueError(f"{key} holds {name!r}, which is elsewhere too, or cannot be there")
        unseen.remove(number)
        return number

    def many(self, cards: Any, key: str, remedy: bool = False) -> list[int]:
        return [self.one(card, key, remedy) for card in listed(cards, key, 0, MAX_CARDS)]

    def slots(self, cards: Any, key: str) -> list[int]:
        return [NONE if card is None else self.one(card, key) for card in listed(cards, key, SLOTS)]


def restore(state: Any, view: Mapping[str, Any], index: CardIndex) -> None:
    players, mode = int(state["players"]), int(state["mode"])
    state["day"] = whole(view["day"], "day", 0, int(state["days"]) - 1)
    state["phase"] = one_of(view["phase"], "phase", PHASES)
    state["first"] = whole(view["first"], "first", 0, players - 1)
    state["roll"] = whole(view["roll"], "roll", 0, ROLLS_A_DAY)
    state["completed_by"] = NOBODY
    state["loss"] = NONE
    cards = _Cards(index, mode == COOP)
    for number, seat in enumerate(listed(view["seats"], "seats", players)):
        _restore_seat(state, number, seat, cards)
    state["field"] = cards.slots(view["field"], "field")
    _restore_turn(state, view)
    if mode == COOP:
        _restore_coop(state, _key(view, "coop"), cards)
    else:
        known = cards.many(view["under_deck"], "under_deck")
        deck = known[::-1] + sorted(cards.unseen)
        state["deck"][: len(deck)] = deck
        state["deck_size"], state["known_bottom"] = len(deck), len(known)
    if mode == SOLO:
        for habit in ("discarded", "replaced", "bottled"):
            state[habit] = flag(_key(_key(view, "solo"), habit, "solo"), f"solo.{habit}")


def _key(data: Any, key: str, name: str = "it") -> Any:
    return keyed(data, name, (key,))[key]


def _potions(names: Any, key: str, most: int) -> int:
    return packed(
        one_of(name, f"a colour in {key}", COLOURS) for name in listed(names, key, 0, most)
    )


def _colour(name: Any, key: str) -> int:
    return NO_COLOUR if name is None else one_of(name, key, COLOURS)


def _place(value: Any, key: str, places: int) -> int:
    return NONE if value is None else whole(value, key, 0, places - 1)


def _flags(data: Any, key: str, name: str) -> list[bool]:
    values = listed(_key(data, key, name), f"{name}.{key}", SLOTS)
    return [flag(value, f"{name}.{key}") for value in values]


def _restore_seat(state: Any, number: int, given: Any, cards: _Cards) -> None:
    name, seat = f"seats[{number}]", state["seats"][number]
    keyed(given, name, SEAT_KEYS)
    used = flag(given["ability_used"], f"{name}.ability_used")
    active = flag(given["ability_active"], f"{name}.ability_active")
    ability = NONE
    if state["has_abilities"]:
        ability = one_of(given["ability"], f"{name}.ability", ABILITIES)
    elif given["ability"] is not None or used or active:
        raise ValueError(f"{name}.ability must be null and unused in a game without abilities")
    seat["ability"], limit = ability, limit_with(int(seat["inventory"]), ability, active)
    seat["kit"] = seat["shown"] = (
        _potions(given["potions"], f"{name}.potions", limit),
        whole(given["extracts"], f"{name}.extracts", 0, MAX_CARDS),
        ACTIVE if active else SPENT if used else READY,
        _colour(given["ability_colour"], f"{name}.ability_colour"),
    )
    seat["hand"] = cards.slots(given["hand"], f"{name}.hand")
    seat["acted"] = flag(given["acted"], f"{name}.acted")
    state["completed_by"][cards.many(given["completed"], f"{name}.completed")] = number
    seat["passing"] = seat["visiting"] = NONE
    if state["mode"] == COOP:
        keyed(given, name, ("visiting", "gifts"))
        seat["urgent"] = _flags(given, "urgent", name)
        seat["visiting"] = _place(given["visiting"], f"{name}.visiting", int(state["biomes"]))
        seat["gifts"] = whole(given["gifts"], f"{name}.gifts", 0, MAX_GIFTS)
    elif state["phase"] == REFRESHING:
        seat["held_over"] = _flags(given, "held_over", name)
    elif state["phase"] == SETUP and seat["acted"]:
        seat["passing"] = whole(_key(given, "passing", name), f"{name}.passing", 0, SLOTS - 1)


def _restore_turn(state: Any, view: Mapping[str, Any]) -> None:
    phase, players = int(state["phase"]), int(state["players"])
    gathering = phase in (GATHERING, DRAFTING)
    state["taken"] = _colour(_key(view, "taken"), "taken") if gathering else NO_COLOUR
    if phase == GATHERING:
        faces = listed(_key(view, "dice"), "dice", DICE)
        state["dice"] = [one_of(face, "a face in dice", SYMBOLS) for face in faces]
    elif phase == DRAFTING:
        state["pot"] = _potions(_key(view, "pot"), "pot", TAKES_A_ROLL * players)
        state["pick"] = whole(_key(view, "pick"), "pick", 0, TAKES_A_ROLL * players - 1)
    elif phase == PAYING:
        payment = keyed(_key(view, "payment"), "payment", ("owner", "slot", "paid"))
        rescue = payment["owner"] is None
        owner = CRITICAL_ROW if rescue else whole(payment["owner"], "payment.owner", 0, players - 1)
        slots = MAX_RESCUES if rescue else SLOTS
        state["target_seat"] = owner
        state["target_slot"] = whole(payment["slot"], "payment.slot", 0, slots - 1)
        state["paid"] = _potions(payment["paid"], "payment.paid", MAX_COST - 1)
    elif phase == SWAPPING:
        swap = keyed(_key(view, "swap"), "swap", ("receiver", "colour"))
        state["target_seat"] = whole(swap["receiver"], "swap.receiver", 0, players - 1)
        state["gift"] = one_of(swap["colour"], "swap.colour", COLOURS)
    elif phase == REFRESHING and state["mode"] != COOP:
        state["may_clear"] = flag(_key(view, "may_clear"), "may_clear")


def _restore_coop(state: Any, given: Any, cards: _Cards) -> None:
    keyed(given, "coop", ("critical", "pile_sizes", "experiments_used"))
    critical = listed(given["critical"], "coop.critical", 0, MAX_CRITICAL)
    state["critical_count"] = len(critical)
    for place, entry in enumerate(critical):
        key = f"coop.critical[{place}]"
        experiment = keyed(entry, key, ("animal", "experiment"))["experiment"]
        state["critical"][place] = cards.one(entry["animal"], key)
        lacking = experiment is None and state["over"]
        state["critical_remedy"][place] = NONE if lacking else cards.one(experiment, key, True)
    used = cards.many(given["experiments_used"], "coop.experiments_used", True)
    state["completed_by"][used] = USED_UP
    state["remedy_count"] = len(cards.unseen_remedies)
    state["remedies"][: len(cards.unseen_remedies)] = sorted(cards.unseen_remedies)
    sizes = listed(given["pile_sizes"], "coop.pile_sizes", SLOTS)
    state["pile_sizes"] = [whole(size, "coop.pile_sizes", 0, PILE_ROOM - 1) for size in sizes]
    unseen = sorted(cards.unseen)
    if sum(sizes) != len(unseen):
        raise ValueError(f"coop.pile_sizes must add up to the {len(unseen)} animals not in view")
    for pile, size in enumerate(sizes):
        state["deck"][pile * PILE_ROOM :][:size], unseen = unseen[:size], unseen[size:]
