"""A game from a view: each key is read and checked alone. `consistency` checks them together."""

from collections.abc import Sequence
from typing import Any

from potion_envs.engine.table import NOBODY
from potion_envs.parks.card_index import CardIndex
from potion_envs.parks.cards import COLOURS, DICE, MAX_CARDS, MAX_COST, SYMBOLS
from potion_envs.parks.potions import NO_COLOUR, count, one, packed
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
from potion_envs.util.checks import Fields, InputError, flag, whole


class _Cards:
    """Reads cards' names, and sees that each card is in one place only."""

    def __init__(self, index: CardIndex, coop: bool) -> None:
        self._index = index
        self.unseen = set(index.animals) if coop else set(range(len(index.cards)))
        self.unseen_remedies = set(index.remedies) if coop else set()

    def take(self, cards: Sequence[Any], key: str, remedy: bool = False) -> list[int]:
        numbers = self._index.numbers_of(cards, key)
        unseen = self.unseen_remedies if remedy else self.unseen
        for number in numbers:
            if number not in unseen:
                name = self._index.names[number]
                raise InputError(
                    f"{key} holds {name!r}, which is elsewhere too, or cannot be there"
                )
            unseen.remove(number)
        return numbers

    def many(self, given: Fields, key: str, remedy: bool = False) -> list[int]:
        return self.take(given.listed(key, 0, MAX_CARDS), given.prefix + key, remedy)

    def slots(self, given: Fields, key: str) -> list[int]:
        name, cards = given.prefix + key, given.listed(key, SLOTS)
        if None not in cards:
            return self.take(cards, name)
        return [NONE if card is None else self.take([card], name)[0] for card in cards]


def restore(state: Any, view: Fields, index: CardIndex) -> None:
    players, mode = int(state["players"]), int(state["mode"])
    state["day"] = view.whole("day", int(state["days"]) - 1)
    state["phase"] = phase = view.one_of("phase", PHASES)
    state["first"] = view.whole("first", players - 1)
    state["roll"] = view.whole("roll", ROLLS_A_DAY)
    state["completed_by"] = NOBODY
    state["loss"] = NONE
    cards = _Cards(index, mode == COOP)
    seats, owners, has_abilities = state["seats"], state["completed_by"], state["has_abilities"]
    for number, given in enumerate(view.nested_list("seats", players)):
        _restore_seat(seat := seats[number], given, cards, has_abilities)
        owners.put(cards.many(given, "completed"), number)
        if mode == COOP:
            _restore_healer(seat, given, len(index.biomes))
        elif phase == REFRESHING:
            seat["held_over"] = _slot_flags(given, "held_over")
        elif phase == SETUP and seat["acted"]:
            seat["passing"] = given.whole("passing", SLOTS - 1)
    state["field"] = cards.slots(view, "field")
    _restore_turn(state, view, phase, players)
    if phase == GATHERING:
        _restore_shown(seats[view["seat"]], view, int(state["taken"]))
    known = cards.many(view, "under_deck")
    if mode == COOP:
        _restore_coop(state, view.nested("coop"), cards)
    else:
        deck = known[::-1] + sorted(cards.unseen)
        state["deck"][: len(deck)] = deck
        state["deck_size"], state["known_bottom"] = len(deck), len(known)
    if mode == SOLO:
        for habit in ("discarded", "replaced", "bottled"):
            state[habit] = view.nested("solo").flag(habit)


def _potions(given: Fields, key: str, most: int) -> int:
    return packed(given.words(key, "a colour", COLOURS, 0, most))


def _colour(given: Fields, key: str) -> int:
    return NO_COLOUR if given[key] is None else given.one_of(key, COLOURS)


def _slot_flags(given: Fields, key: str) -> list[bool]:
    return [flag(value, given.prefix + key) for value in given.listed(key, SLOTS)]


def _kit(seat: Any, given: Fields) -> tuple[int, int, int, int]:
    used, active = given.flag("ability_used"), given.flag("ability_active")
    if (ability := int(seat["ability"])) == NONE and (used or active):
        raise InputError(f"{given.prefix}ability must be unused in a game without abilities")
    return (
        _potions(given, "potions", limit_with(int(seat["inventory"]), ability, active)),
        given.whole("extracts", MAX_CARDS),
        ACTIVE if active else SPENT if used else READY,
        _colour(given, "ability_colour"),
    )


def _restore_seat(seat: Any, given: Fields, cards: _Cards, has_abilities: bool) -> None:
    if not has_abilities and given["ability"] is not None:
        raise InputError(f"{given.prefix}ability must be null in a game without abilities")
    seat["ability"] = given.one_of("ability", ABILITIES) if has_abilities else NONE
    seat["kit"] = seat["shown"] = _kit(seat, given)
    seat["hand"] = cards.slots(given, "hand")
    seat["acted"] = given.flag("acted")
    seat["passing"] = seat["visiting"] = NONE


def _restore_healer(seat: Any, given: Fields, biomes: int) -> None:
    seat["urgent"] = _slot_flags(given, "urgent")
    seat["gifts"] = given.whole("gifts", MAX_GIFTS)
    if given["visiting"] is not None:
        seat["visiting"] = given.whole("visiting", biomes - 1)


def _restore_shown(seat: Any, view: Fields, taken: int) -> None:
    """A view that leaves the key out tells only of the seat's first take."""
    if view.data.get("shown") is not None:
        seat["shown"] = _kit(seat, view.nested("shown"))
    elif "shown" not in view.data and taken != NO_COLOUR and count(seat["kit"]["potions"], taken):
        seat["shown"]["potions"] -= one(taken)


def _restore_turn(state: Any, view: Fields, phase: int, players: int) -> None:
    state["taken"] = _colour(view, "taken") if phase in (GATHERING, DRAFTING) else NO_COLOUR
    if phase == GATHERING:
        state["dice"] = view.words("dice", "a face", SYMBOLS, DICE)
    elif phase == DRAFTING:
        state["pot"] = _potions(view, "pot", TAKES_A_ROLL * players)
        state["pick"] = view.whole("pick", TAKES_A_ROLL * players - 1)
    elif phase == PAYING:
        payment = view.nested("payment")
        rescue = payment["owner"] is None
        state["target_seat"] = CRITICAL_ROW if rescue else payment.whole("owner", players - 1)
        state["target_slot"] = payment.whole("slot", (MAX_RESCUES if rescue else SLOTS) - 1)
        state["paid"] = _potions(payment, "paid", MAX_COST - 1)
    elif phase == SWAPPING:
        state["target_seat"] = view.nested("swap").whole("receiver", players - 1)
        state["gift"] = view.nested("swap").one_of("colour", COLOURS)
    elif phase == REFRESHING and state["mode"] != COOP:
        state["may_clear"] = view.flag("may_clear")


def _restore_coop(state: Any, given: Fields, cards: _Cards) -> None:
    critical = given.nested_list("critical", 0, MAX_CRITICAL)
    state["critical_count"] = len(critical)
    for place, case in enumerate(critical):
        state["critical"][place] = cards.take([case["animal"]], case.name)[0]
        lacking = case["experiment"] is None and state["over"]
        remedy = NONE if lacking else cards.take([case["experiment"]], case.name, True)[0]
        state["critical_remedy"][place] = remedy
    state["completed_by"][cards.many(given, "experiments_used", True)] = USED_UP
    state["remedy_count"] = len(cards.unseen_remedies)
    state["remedies"][: len(cards.unseen_remedies)] = sorted(cards.unseen_remedies)
    sizes = given.listed("pile_sizes", SLOTS)
    state["pile_sizes"] = [whole(size, "coop.pile_sizes", 0, PILE_ROOM - 1) for size in sizes]
    unseen = sorted(cards.unseen)
    if sum(sizes) != len(unseen):
        raise InputError(f"coop.pile_sizes must add up to the {len(unseen)} animals not in view")
    for pile, size in enumerate(sizes):
        state["deck"][pile * PILE_ROOM :][:size], unseen = unseen[:size], unseen[size:]
