"""Each move of Parks & Potions in plain words, and the clicks that make it."""

from collections import Counter
from typing import NamedTuple

from potion_envs.drawing.display import Choice, in_a_row, seat_name
from potion_envs.engine.structs import View
from potion_envs.parks.cards import COLOURS
from potion_envs.parks.moves import INGREDIENTS, MOVES, PRODUCT
from potion_envs.parks.potions import unpacked
from potion_envs.parks.state import RESOURCEFUL_ROOM
from potion_envs.parks.words.colours import signed
from potion_envs.parks.words.payments import card_being_paid, payable
from potion_envs.parks.words.things import covered, is_conjuring, potions_in_words, time_of_day

_HEADINGS = _MAIN, _GIFTS, _MIXING, _BOTTLING, _ABILITY, _DISCARDING = (
    "Your turn",
    "Gifts",
    "Mix and trade",
    "Bottle an extract",
    "Your ability, once a game",
    "Discard",
)
_SWAP = "forces a swap, as that seat is full"
_PAST = {"take": "took", "give": "gave", "draw": "drew", "swap": "swapped"}


class Phrase(NamedTuple):
    words: str  # beginning with a verb
    heading: str
    clicks: list[list[str]]


def choices(view: View) -> list[Choice]:
    offered = []
    for move in view["legal"]:
        words, heading, clicks = _phrase(view, move)
        unpaid = payable(view) if move == "done" else []
        question = f"You can still pay for {in_a_row(unpaid)}. End your turn?" if unpaid else ""
        choice = Choice(move, words[0].upper() + words[1:], heading, clicks, question)
        offered.append(choice.warning(_SWAP) if _forces_swap(view, move) else choice)
    return sorted(offered, key=lambda each: (_HEADINGS.index(each.heading), each.move == "done"))


def _forces_swap(view: View, move: str) -> bool:
    if not move.startswith("give") or "extract" in move:
        return False
    receiver = view["seats"][_neighbour(view, move.split()[-1])]
    return len(receiver["potions"]) >= receiver["limit"]


def narration(before: View, move: str, after: View) -> str:
    if after["payment"] or after["swap"]:
        return ""
    if swap := before["swap"]:
        gift = f"{signed(swap['colour'])} to {seat_name(before, swap['receiver'])}"
        return f"gave {gift}, and took {signed(move.split()[-1])} in return"
    old, new = (view["seats"][before["turn"]] for view in (before, after))
    payment = before["payment"]
    phrase = (
        _completion(before, payment["owner"], payment["slot"]) if payment else _phrase(before, move)
    )
    verb, _, rest = phrase.words.partition(" ")
    words = f"{_PAST.get(verb) or verb.removesuffix('e') + 'ed'} {rest}"
    if move.startswith(("complete", "rescue", "pay")):
        spent = Counter(old["potions"]) - Counter(new["potions"])
        paid = sorted([*(payment["paid"] if payment else []), *spent.elements()], key=COLOURS.index)
        words += f" with {potions_in_words(paid)}"
        words += ", gaining an extract" * (new["extracts"] > old["extracts"])
    if move == "draw" or move.startswith("replace"):
        for card in new["hand"]:
            words += f", and got {card['name']}" if card and card not in old["hand"] else ""
    return words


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
        return Phrase(ending.get(view["phase"], "end the turn"), _MAIN, [["done"]])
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
    bar = f"ability:{view['turn']}"
    clicks = [[bar, f"supply:{words[1]}"]] if words[1:] else [[bar, "use"], ["use"]]
    return Phrase(f"use {name}: {effect}", _ABILITY, clicks)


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
        words = f"take {potion} from {seat_name(view, other)}"
        return Phrase(words, _MAIN, [[f"potion:{other}:{colour}"]])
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
    return Phrase(f"give {gift} to {seat_name(view, other)}", _GIFTS, [[source, f"seat:{other}"]])


def _healing(view: View, words: list[str]) -> Phrase:
    if words[0] == "visit":
        return Phrase(f"visit the {view['biomes'][int(words[2])]}", _MAIN, [[f"biome:{words[2]}"]])
    if words[0] == "rescue":
        return _completion(view, None, int(words[1]))
    return _completion(view, _neighbour(view, words[4] if words[3:] else "0"), int(words[2]))


def _completion(view: View, owner: int | None, slot: int) -> Phrase:
    if owner is None:
        name = view["coop"]["critical"][slot]["animal"]["name"]
        return Phrase(f"rescue {name}", _MAIN, [[f"critical:{slot}"]])
    card = view["seats"][owner]["hand"][slot]
    verb = "heal" if card["kind"] == "animal" else "complete"
    whose = f" for {seat_name(view, owner)}" * (owner != view["turn"])
    return Phrase(f"{verb} {card['name']}{whose}", _MAIN, [[f"card:{owner}:{slot}"]])


def _card_move(view: View, words: list[str]) -> Phrase:
    if words[0] == "draw":
        return Phrase("draw from the deck", _MAIN, [["deck"]])
    if words[0] == "clear":
        return Phrase("clear the field for three new cards", _MAIN, [["clear"]])
    if words[0] == "take":
        name = view["field"][int(words[2])]["name"]
        return Phrase(f"take {name} from the field", _MAIN, [[f"field:{words[2]}"]])
    name = view["seats"][view["turn"]]["hand"][int(words[2])]["name"]
    own = f"card:{view['turn']}:{words[2]}"
    if words[0] == "replace":
        return Phrase(f"replace {name} from the deck", _MAIN, [[own, "deck"]])
    if words[0] == "pass":
        return Phrase(f"pass {name} to {seat_name(view, _neighbour(view, '1'))}", _MAIN, [[own]])
    other, place = view["field"][int(words[-1])]["name"], f"field:{words[-1]}"
    return Phrase(f"swap {name} for {other}", _MAIN, [[own, place], [place, own]])
