"""The networks for Parks & Potions: cards share their weights, and so do pairs of cards."""

from collections.abc import Iterable
from itertools import combinations_with_replacement

from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_envs.parks.cards import COLOURS, MAX_BIOMES
from potion_envs.parks.observation.fields import COST, EXTRACT, LISTED, POINTS
from potion_envs.parks.state import MAX_PLAYERS, SLOTS
from potion_training.network.blueprint import Blueprint, Group, Scale, places, together

Places = dict[str, Array]
Roles = list[list[str]]

_VISITS = [[f"visit biome {biome}"] for biome in range(MAX_BIOMES)]
_GIFTS = (*COLOURS, "extract")


def blueprint_for(game: Game) -> Blueprint:
    """Solo, base and drafting have the same network, so that each can start from another."""
    at = places(game)
    context = together(
        *(at[field] for field in ("takes_left", "room", "days_left", "on_offer")),
        *(at[field][0] for field in ("extracts", "experiment_value", "ability_active")),
    )
    own = (at[field][0] for field in ("potions", "ability", "animals", "scores"))
    table = ("phase", "rolls_left", "faces", "named_colour", "paid", "deck", "seated", "first")
    # New inputs go last, so that an older network can be extended with them.
    if game.variant == "coop":
        by_mode = ("acted", "visiting", "gifts", "deck_animals", "piles")
        groups = _coop_groups(at, context)
    else:
        by_mode = ("pick", "may_clear", "habits", "deck_animals", "challenge")
        groups = _rival_groups(at, context)
    plain = together(context, *own, *(at[field] for field in (*table, *by_mode)))
    return Blueprint(plain, _trunk_roles(game), groups, _scale(at))


def _scale(at: Places) -> Scale:
    """All that is counted in points, by the best card in sight."""
    cards = together(*(at[field][..., POINTS] for field in ("hands", "field", "critical")))
    return Scale(together(cards, at["gains"], at["experiment_value"], at["scores"]), cards)


def _rival_groups(at: Places, context: Array) -> dict[str, Group]:
    aims = together(context, at["challenge"], at["animals"][0])
    return {
        "cards": _own_cards(at, aims),
        "pairs": _pairs(at, together(context, at["challenge"])),
        "field": _field(at, aims),
    }


def _coop_groups(at: Places, context: Array) -> dict[str, Group]:
    patients = zip(at["patients"], at["patient_needs"], strict=True)
    roles = [*_VISITS, *_potion_roles()]
    wards = [together(ward, at["days_left"]) for ward in at["wards"]]
    return {
        "patients": Group([together(*each, context) for each in patients], [roles] * LISTED),
        "wards": Group(wards, [[visit] for visit in _VISITS], width=0.5),
        "field": _arrivals(at),
        "slots": _slots(at),
        "mates": _mates(at),
    }


def _trunk_roles(game: Game) -> Roles:
    """One output a move, but trades and gifts are sums of a few outputs that they share."""
    by_card = ("complete", "rescue", "replace", "pass", "swap", "take field")
    shared = (*by_card, "trade", "give", "visit")
    roles = [[move] for move in game.moves if not move.startswith(shared)]
    roles += [_starting(game.moves, verb) for verb in ("complete", "replace", "take field")]
    trades = _starting(game.moves, "trade")
    roles += [[move for move in trades if move.endswith(colour)] for colour in COLOURS]
    for tier in (COLOURS[3:6], COLOURS[6:]):
        pairs = combinations_with_replacement(tier, 2)
        roles += [_starting(trades, f"trade {first} {second}") for first, second in pairs]
    if game.variant == "coop":
        gifts = _starting(game.moves, "give")
        roles += [_starting(gifts, f"give {gift}") for gift in _GIFTS]
        roles += [[m for m in gifts if m.endswith(f"+{steps}")] for steps in range(1, MAX_PLAYERS)]
    return roles


def _starting(moves: Iterable[str], words: str) -> list[str]:
    return [move for move in moves if move.startswith(words)]


def _potion_roles() -> Roles:
    """What a card, or a pair of them, has to say about gaining and losing each colour."""
    gaining = [[f"take {colour}", f"bottle {colour}"] for colour in COLOURS]
    losing = [[f"discard {colour}", f"pay {colour}"] for colour in COLOURS]
    mixing = [[f"mix {colour}"] for colour in COLOURS[3:6]]
    easing = [[f"efficiency {colour}"] for colour in COLOURS]
    return [*gaining, *losing, *mixing, *easing, [f"bottle {colour}" for colour in COLOURS]]


def _own_cards(at: Places, context: Array) -> Group:
    inputs, roles = [], []
    for slot in range(SLOTS):
        about = [at[field][0, slot] for field in ("hands", "gains", "paying")]
        inputs.append(together(*about, at["needs"][slot], context))
        swaps = [f"swap card {slot} for field {other}" for other in range(SLOTS)]
        own = [[f"complete card {slot}"], [f"replace card {slot}"], [f"pass card {slot}", *swaps]]
        roles.append(own + _potion_roles())
    return Group(inputs, roles)


def _pairs(at: Places, context: Array) -> Group:
    inputs, roles = [], []
    for left_out in range(SLOTS):
        slots = [(left_out + 1) % SLOTS, (left_out + 2) % SLOTS]
        worth = at["hands"][0, slots, :3], at["gains"][0, slots], at["paying"][0, slots]
        inputs.append(together(at["pair_needs"][left_out], *worth, context))
        roles.append([[f"complete card {slot}" for slot in slots], *_potion_roles()])
    return Group(inputs, roles)


def _field(at: Places, context: Array) -> Group:
    inputs, roles = [], []
    for slot in range(SLOTS):
        about = at["field"][slot], at["field_short"][slot], at["gains"][1, slot]
        inputs.append(together(*about, context))
        swaps = [f"swap card {own} for field {slot}" for own in range(SLOTS)]
        roles.append([[f"take field {slot}", *swaps]])
    return Group(inputs, roles, width=0.5)


def _arrivals(at: Places) -> Group:
    """Co-op's field. A card's ward stands for its biome, so what is learnt holds for each."""
    inputs = []
    for slot, card in enumerate(at["field"]):
        about = card[[POINTS, EXTRACT]], card[COST:], at["field_short"][slot]
        inputs.append(together(*about, at["field_wards"][slot], at["days_left"]))
    return Group(inputs, [[[f"take field {slot}"]] for slot in range(SLOTS)], width=0.5)


def _slots(at: Places) -> Group:
    """Every animal in play, only to choose among those that can be healed."""
    # The observer always has a seat, and a co-op game never has a challenge.
    yes, no = at["seated"][0], at["challenge"][0]
    inputs, roles = [], []
    for steps in range(MAX_PLAYERS):
        for slot in range(SLOTS):
            state = (at[field][steps, slot] for field in ("urgent", "short", "mate_nearness"))
            inputs.append(together(at["hands"][steps, slot, [POINTS, EXTRACT]], *state, no))
            roles.append([[f"complete card {slot}" + (f" of +{steps}" if steps else "")]])
    for place, card in enumerate(at["critical"]):
        inputs.append(together(card[[POINTS, EXTRACT]], no, at["critical_short"][place], no, yes))
        roles.append([[f"rescue {place}"]])
    return Group(inputs, roles, width=0.2)


def _mates(at: Places) -> Group:
    inputs, roles = [], []
    for steps, mate in enumerate(at["mates"], start=1):
        about = (at[field][steps] for field in ("seated", "acted", "extracts", "ability"))
        inputs.append(together(mate, *about, at["extracts"][0]))
        roles.append([[f"give {gift} to +{steps}"] for gift in _GIFTS])
    return Group(inputs, roles, width=0.375)
