"""Each move of Parks & Potions in plain words, and the clicks that make it."""

from typing import NamedTuple

from potion_envs.drawing.display import CONFIRM, Choice
from potion_envs.engine.structs import View
from potion_envs.parks.cards import COLOURS
from potion_envs.parks.moves import INGREDIENTS, MOVES, PRODUCT
from potion_envs.parks.potions import unpacked
from potion_envs.parks.state import RESOURCEFUL_ROOM
from potion_envs.parks.words.colours import signed
from potion_envs.parks.words.things import card_being_paid, covered, is_conjuring, time_of_day

_HEADINGS = _MAIN, _GIFTS, _MIXING, _BOTTLING, _ABILITY, _DISCARDING = (
    "Your turn",
    "Gifts",
    "Mix and trade",
    "Bottle an extract",
    "Your ability, once a game",
    "Discard",
)
_PAST = {"take": "took", "give": "gave", "draw": "drew", "pay": "paid", "swap": "swapped"}


class Phrase(NamedTuple):
    words: str  # beginning with a verb
    heading: str
    clicks: list[list[str]]


def choices(view: View) -> list[Choice]:
    offered = []
    for move in view["legal"]:
        words, heading, clicks = _phrase(view, move)
        offered.append(Choice(move, words[0].upper() + words[1:], heading, clicks))
    return sorted(offered, key=lambda each: (_HEADINGS.index(each.heading), each.move == "done"))


def deed(before: View, move: str, after: View) -> str:
    verb, _, rest = _phrase(before, move).words.partition(" ")
    words = f"{_PAST.get(verb) or verb.removesuffix('e') + 'ed'} {rest}"
    old, new = (view["seats"][before["turn"]] for view in (before, after))
    if move.startswith(("complete", "rescue")) and after["payment"]:
        return f"began to {verb} {rest}"
    if move.startswith("pay") and not after["payment"]:
        (name,) = set(new["completed"]) - set(old["completed"])
        words += f", which completed {name}" if before["payment"]["owner"] is None else " in full"
    if move == "draw" or move.startswith("replace"):
        for card in new["hand"]:
            words += f", and got {card['name']}" if card and card not in old["hand"] else ""
    gained = move.startswith(("complete", "rescue", "pay")) and new["extracts"] > old["extracts"]
    return words + ", gaining an extract" * gained


def news(before: View, after: View) -> list[str]:
    lines = []
    if after["coop"]:
        for case in after["coop"]["critical"]:
            if case not in before["coop"]["critical"]:
                lines.append(f"{case['animal']['name']} turns CRITICAL.")
    rolling = after["phase"] in ("gather", "draft")
    if rolling and time_of_day(after) != time_of_day(before):
        source = "pot holds" if after["phase"] == "draft" else "dice show"
        potions = " ".join(map(signed, after["dice"] or after["pot"]))
        lines.append(f"{time_of_day(after).capitalize()}: the {source} {potions}.")
    return lines


def _phrase(view: View, move: str) -> Phrase:
    words = move.split()
    if MOVES.index(move) < len(PRODUCT):
        return _recipe(view, move)
    if words[0] in ("conjure", "resourceful", "efficiency", "wild"):
        return _ability(view, words)
    if words[-1] in COLOURS:
        return _potion_move(view, *words)
    if words[0] == "give":
        return _gift(view, words)
    if words[0] in ("complete", "rescue", "visit"):
        return _healing(view, words)
    if move == "done":
        ending = {"gather": "take no more potions", "draft": "take no potion"}
        return Phrase(ending.get(view["phase"], "end the turn"), _MAIN, [])
    return _card_move(view, words)


def _recipe(view: View, move: str) -> Phrase:
    action = MOVES.index(move)
    pair = [COLOURS[colour] for colour in unpacked(int(INGREDIENTS[action]))]
    made, used = COLOURS[PRODUCT[action]], " and ".join(map(signed, pair))
    potions = [f"potion:{view['turn']}:{colour}" for colour in pair]
    if move.startswith("mix"):
        return Phrase(f"mix {used} into {signed(made)}", _MIXING, [potions, potions[::-1]])
    clicks = [[*order, f"supply:{made}"] for order in (potions, potions[::-1])]
    return Phrase(f"trade {used} for {signed(made)}", _MIXING, clicks)


def _ability(view: View, words: list[str]) -> Phrase:
    seat = view["seats"][view["turn"]]
    effect = {
        "conjure": "take any two potions",
        "resourceful": f"hold {seat['limit'] + RESOURCEFUL_ROOM} potions today",
        "efficiency": f"anything pays for {signed(words[-1])} today",
        "wild": f"{signed(words[-1])} is wild today",
    }[words[0]]
    name = seat["ability"].capitalize()
    clicks = [f"ability:{view['turn']}", f"supply:{words[1]}" if words[1:] else CONFIRM]
    return Phrase(f"use {name}: {effect}", _ABILITY, [clicks])


def _potion_move(view: View, verb: str, colour: str) -> Phrase:
    seat, potion = view["turn"], signed(colour)
    own, supply = f"potion:{seat}:{colour}", f"supply:{colour}"
    if verb == "bottle":
        return Phrase(f"bottle an extract as {potion}", _BOTTLING, [[f"extract:{seat}", supply]])
    if verb == "discard":
        return Phrase(f"discard {potion}", _DISCARDING, [[own, "bin"]])
    if verb == "pay":
        return Phrase(f"pay {potion} for {card_being_paid(view)['name']}", _MAIN, [[own]])
    if view["swap"]:
        other = view["swap"]["receiver"]
        return Phrase(f"take {potion} from seat {other}", _MAIN, [[f"potion:{other}:{colour}"]])
    if is_conjuring(view["seats"][seat]):
        return Phrase(f"take {potion}", _MAIN, [[supply]])
    dice = [
        [f"die:{die}"] if face == colour else [f"die:{die}", supply]
        for die, face in enumerate(view["dice"])
        if colour in covered(face)
    ]
    return Phrase(f"take {potion}", _MAIN, dice or [[f"pot:{colour}"]])


def _neighbour(view: View, steps: str) -> int:
    return (view["turn"] + int(steps)) % len(view["seats"])


def _gift(view: View, words: list[str]) -> Phrase:
    seat, thing, other = view["turn"], words[1], _neighbour(view, words[-1])
    if thing == "extract":
        gift, source = "an extract", f"extract:{seat}"
    else:
        gift, source = signed(thing), f"potion:{seat}:{thing}"
    return Phrase(f"give {gift} to seat {other}", _GIFTS, [[source, f"seat:{other}"]])


def _healing(view: View, words: list[str]) -> Phrase:
    if words[0] == "visit":
        return Phrase(f"visit the {view['biomes'][int(words[2])]}", _MAIN, [[f"biome:{words[2]}"]])
    if words[0] == "rescue":
        name = view["coop"]["critical"][int(words[1])]["animal"]["name"]
        return Phrase(f"rescue {name}", _MAIN, [[f"critical:{words[1]}"]])
    owner = _neighbour(view, words[4]) if words[3:] else view["turn"]
    card = view["seats"][owner]["hand"][int(words[2])]
    verb = "heal" if card["kind"] == "animal" else "complete"
    whose = f" for seat {owner}" * (owner != view["turn"])
    return Phrase(f"{verb} {card['name']}{whose}", _MAIN, [[f"card:{owner}:{words[2]}"]])


def _card_move(view: View, words: list[str]) -> Phrase:
    if words[0] == "draw":
        return Phrase("draw from the deck", _MAIN, [["deck"]])
    if words[0] == "clear":
        return Phrase("clear the field for three new cards", _MAIN, [])
    if words[0] == "take":
        name = view["field"][int(words[2])]["name"]
        return Phrase(f"take {name} from the field", _MAIN, [[f"field:{words[2]}"]])
    name = view["seats"][view["turn"]]["hand"][int(words[2])]["name"]
    own = f"card:{view['turn']}:{words[2]}"
    if words[0] == "replace":
        return Phrase(f"replace {name} from the deck", _MAIN, [[own, "deck"]])
    if words[0] == "pass":
        return Phrase(f"pass {name} to seat {_neighbour(view, '1')}", _MAIN, [[own]])
    other, place = view["field"][int(words[-1])]["name"], f"field:{words[-1]}"
    return Phrase(f"swap {name} for {other}", _MAIN, [[own, place], [place, own]])
