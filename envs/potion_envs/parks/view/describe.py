"""A game as plain data for one seat."""

from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from potion_envs.engine.structs import View, reader_of
from potion_envs.engine.table import NOBODY
from potion_envs.parks.card_index import CardIndex
from potion_envs.parks.cards import COLOURS, SYMBOLS
from potion_envs.parks.potions import NO_COLOUR, unpacked
from potion_envs.parks.rules.coop import LOSSES
from potion_envs.parks.rules.scoring import BIOME_BONUS, fewest_animals, set_bonus
from potion_envs.parks.rules.solo import CHALLENGES, RANKS
from potion_envs.parks.state import (
    ABILITIES,
    ACTIVE,
    COOP,
    CRITICAL_ROW,
    GATHERING,
    NONE,
    PARK,
    PAYING,
    PHASES,
    READY,
    RESOURCEFUL,
    RESOURCEFUL_ROOM,
    SOLO,
    SWAPPING,
    USED_UP,
    is_simultaneous,
)

_SEAT = PARK["seats"].base
_UNREAD = ("legal", "remedies", "order", "script", "faces")
read_park = reader_of(PARK, raw=(*_UNREAD, "deck", "completed_by"))
read_kit = reader_of(_SEAT["kit"])
_read_seat = reader_of(_SEAT)


def seats_of(game: Any) -> list[Any]:
    return [_read_seat(game.seats, number * _SEAT.itemsize) for number in range(game.players)]


def describe(state: Any, viewer: int | None, index: CardIndex) -> View:
    game = read_park(state)
    table = seats_of(game)
    seats = [
        _describe_seat(game, seat, number == viewer, index, _completed_by(game, number, index))
        for number, seat in enumerate(table)
    ]
    view = {
        "day": game.day,
        "days": game.days,
        "phase": PHASES[game.phase],
        "first": game.first,
        "roll": game.roll,
        "biomes": list(index.biomes),
        "seats": seats,
        "field": index.describe(game.field),
        "deck_size": game.deck_size,
        "under_deck": [index.names[card] for card in game.deck[: game.known_bottom][::-1]],
        "may_clear": game.may_clear,
        "shown": None if viewer is None else _describe_shown(game, table[viewer]),
        **_describe_turn(game, viewer),
        "coop": _describe_coop(game, index) if game.mode == COOP else None,
        "solo": _describe_solo(game) if game.mode == SOLO else None,
    }
    if game.mode != COOP:
        # One's own score is never hidden, though its reward waits for the roll's end.
        view["scores"] = [sum(seat["parts"].values()) for seat in seats]
    return view


def limit_with(inventory: int, ability: int, active: bool) -> int:
    return inventory + RESOURCEFUL_ROOM * (active and ability == RESOURCEFUL)


@lru_cache(maxsize=8192)
def _colours(potions: int) -> tuple[str, ...]:
    return tuple(COLOURS[colour] for colour in unpacked(potions))


@lru_cache(maxsize=8192)
def _bonuses(animals: tuple[int, ...]) -> tuple[int, int]:
    """The seat's set bonus and biome bonus."""
    both: Any = SimpleNamespace(biomes=len(animals), animals=animals)
    return set_bonus(both, both), BIOME_BONUS * fewest_animals(both, both, NONE)


def _completed_by(game: Any, owner: int, index: CardIndex) -> list[str]:
    names, card = [], -1
    while (card := game.completed_by.find(owner % 256, card + 1, game.card_count)) >= 0:
        names.append(index.names[card])
    return names


@lru_cache(maxsize=8192)
def _kit_keys(inventory: int, ability: int, kit: bytes) -> View:
    potions, extracts, state, named = read_kit(kit)
    return {
        "potions": _colours(potions),
        "limit": limit_with(inventory, ability, state == ACTIVE),
        "extracts": extracts,
        "ability": None if ability == NONE else ABILITIES[ability],
        "ability_used": state != READY,
        "ability_active": state == ACTIVE,
        "ability_colour": None if named == NO_COLOUR else COLOURS[named],
    }


def _describe_kit(seat: Any, kit: bytes) -> View:
    keys = _kit_keys(seat.inventory, seat.ability, kit)
    return {**keys, "potions": list(keys["potions"])}


def _describe_shown(game: Any, own: Any) -> View | None:
    has_secret = game.phase == GATHERING and read_kit(own.kit) != read_kit(own.shown)
    return _describe_kit(own, own.shown) if has_secret else None


def _describe_seat(game: Any, seat: Any, own: bool, index: CardIndex, done: list[str]) -> View:
    secret = not own and is_simultaneous(game)
    kit = _describe_kit(seat, seat.shown if secret and game.phase == GATHERING else seat.kit)
    animals = seat.animals[: game.biomes]
    sets, biomes = _bonuses(animals)
    parts = {
        "animals": seat.animal_points,
        "sets": sets,
        "biomes": biomes,
        "experiments": seat.experiment_value * kit["extracts"],
    }
    return kit | {
        "hand": index.describe(seat.hand),
        "held_over": list(map(bool, seat.held_over)),
        "passing": None if secret or seat.passing == NONE else seat.passing,
        "acted": seat.acted and not secret,
        "completed": done,
        "animals": list(animals),
        "experiment_value": seat.experiment_value,
        "parts": dict.fromkeys(parts, 0) if game.mode == COOP else parts,
        "urgent": list(map(bool, seat.urgent)),
        "visiting": None if seat.visiting == NONE else seat.visiting,
        "gifts": seat.gifts,
    }


def _describe_turn(game: Any, viewer: int | None) -> View:
    rolled = game.phase == GATHERING
    taken = NO_COLOUR if rolled and viewer != game.turn else game.taken
    payment = swap = None
    if game.phase == PAYING:
        owner = None if game.target_seat == CRITICAL_ROW else game.target_seat
        payment = {"owner": owner, "slot": game.target_slot, "paid": list(_colours(game.paid))}
    elif game.phase == SWAPPING:
        swap = {"receiver": game.target_seat, "colour": COLOURS[game.gift]}
    return {
        "dice": [SYMBOLS[face] for face in game.dice] if rolled else [],
        "pot": list(_colours(game.pot)),
        "pick": game.pick,
        "taken": None if taken == NO_COLOUR else COLOURS[taken],
        "payment": payment,
        "swap": swap,
    }


def _describe_coop(game: Any, index: CardIndex) -> View:
    cases = zip(game.critical[: game.critical_count], game.critical_remedy, strict=False)
    return {
        "critical": [
            {"animal": animal, "experiment": remedy}
            for animal, remedy in map(index.describe, cases)
        ],
        "pile_sizes": list(game.pile_sizes),
        "experiments_left": game.remedy_count,
        "experiments_used": _completed_by(game, USED_UP, index),
        "loss": None if game.loss == NONE else LOSSES[game.loss],
    }


def _describe_solo(game: Any) -> View:
    finished = game.over and game.forfeited == NOBODY
    return {
        "discarded": game.discarded,
        "replaced": game.replaced,
        "bottled": game.bottled,
        "rank": RANKS[max(low for low in RANKS if low <= game.scores[0])] if finished else None,
        "challenges": [
            name for bit, name in enumerate(CHALLENGES) if game.challenges_met >> bit & 1
        ],
    }


def result(view: View) -> dict[str, Any]:
    if view["coop"] is not None:
        loss = "forfeit" if view["forfeited"] is not None else view["coop"]["loss"]
        return {"loss": loss, "healed": sum(sum(each["animals"]) for each in view["seats"])}
    solo = {key: view["solo"][key] for key in ("rank", "challenges")} if view["solo"] else {}
    return {"parts": view["seats"][view["seat"]]["parts"], **solo}
