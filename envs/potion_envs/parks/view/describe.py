"""A game as plain data for one seat."""

from types import SimpleNamespace
from typing import Any

from potion_envs.engine.structs import View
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


def plain(state: Any) -> Any:
    """A state's fields as attributes, which Python reads far faster than the state's own."""
    return SimpleNamespace(**dict(zip(state.dtype.names, state.item(), strict=True)))


def describe(state: Any, viewer: int | None, index: CardIndex) -> View:
    game = plain(state)
    completed: dict[int, list[str]] = {}
    for name, owner in zip(index.names, game.completed_by.tolist(), strict=False):
        completed.setdefault(owner, []).append(name)
    seats = [
        _describe_seat(game, number, number == viewer, index, completed.get(number, []))
        for number in range(game.players)
    ]
    view = {
        "day": game.day,
        "days": game.days,
        "phase": PHASES[game.phase],
        "first": game.first,
        "roll": game.roll,
        "biomes": list(index.biomes),
        "seats": seats,
        "field": [index.describe(card) for card in game.field.tolist()],
        "deck_size": game.deck_size,
        "under_deck": [index.names[card] for card in game.deck[: game.known_bottom][::-1].tolist()],
        "may_clear": game.may_clear,
        **_describe_turn(game, viewer),
        "coop": _describe_coop(game, index, completed) if game.mode == COOP else None,
        "solo": _describe_solo(game) if game.mode == SOLO else None,
    }
    if game.mode != COOP:
        # One's own score is never hidden, though its reward waits for the roll's end.
        view["scores"] = [sum(seat["parts"].values()) for seat in seats]
    return view


def limit_with(inventory: int, ability: int, active: bool) -> int:
    return inventory + RESOURCEFUL_ROOM * (active and ability == RESOURCEFUL)


def _colours(potions: int) -> list[str]:
    return [COLOURS[colour] for colour in unpacked(potions)]


def _describe_seat(game: Any, number: int, own: bool, index: CardIndex, done: list[str]) -> View:
    seat = plain(game.seats[number])
    seat.animals = seat.animals.tolist()
    secret = not own and is_simultaneous(game)
    potions, extracts, state, named = seat.shown if secret and game.phase == GATHERING else seat.kit
    parts = {
        "animals": seat.animal_points,
        "sets": set_bonus(game, seat),
        "biomes": BIOME_BONUS * fewest_animals(game, seat, NONE),
        "experiments": seat.experiment_value * extracts,
    }
    return {
        "potions": _colours(potions),
        "limit": limit_with(seat.inventory, seat.ability, state == ACTIVE),
        "extracts": extracts,
        "ability": None if seat.ability == NONE else ABILITIES[seat.ability],
        "ability_used": state != READY,
        "ability_active": state == ACTIVE,
        "ability_colour": None if named == NO_COLOUR else COLOURS[named],
        "hand": [index.describe(card) for card in seat.hand.tolist()],
        "held_over": [bool(held) for held in seat.held_over.tolist()],
        "passing": None if secret or seat.passing == NONE else seat.passing,
        "acted": seat.acted and not secret,
        "completed": done,
        "animals": seat.animals[: game.biomes],
        "experiment_value": seat.experiment_value,
        "parts": dict.fromkeys(parts, 0) if game.mode == COOP else parts,
        "urgent": [bool(urgent) for urgent in seat.urgent.tolist()],
        "visiting": None if seat.visiting == NONE else seat.visiting,
        "gifts": seat.gifts,
    }


def _describe_turn(game: Any, viewer: int | None) -> View:
    rolled = game.phase == GATHERING
    taken = NO_COLOUR if rolled and viewer != game.turn else game.taken
    payment = swap = None
    if game.phase == PAYING:
        owner = None if game.target_seat == CRITICAL_ROW else game.target_seat
        payment = {"owner": owner, "slot": game.target_slot, "paid": _colours(game.paid)}
    elif game.phase == SWAPPING:
        swap = {"receiver": game.target_seat, "colour": COLOURS[game.gift]}
    return {
        "dice": [SYMBOLS[face] for face in game.dice.tolist()] if rolled else [],
        "pot": _colours(game.pot),
        "pick": game.pick,
        "taken": None if taken == NO_COLOUR else COLOURS[taken],
        "payment": payment,
        "swap": swap,
    }


def _describe_coop(game: Any, index: CardIndex, completed: dict[int, list[str]]) -> View:
    animals = game.critical[: game.critical_count].tolist()
    return {
        "critical": [
            {"animal": index.describe(animal), "experiment": index.describe(remedy)}
            for animal, remedy in zip(animals, game.critical_remedy.tolist(), strict=False)
        ],
        "pile_sizes": game.pile_sizes.tolist(),
        "experiments_left": game.remedy_count,
        "experiments_used": completed.get(USED_UP, []),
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
