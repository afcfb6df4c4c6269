"""The things and phases of Parks & Potions in plain words."""

from collections.abc import Iterable
from types import SimpleNamespace
from typing import cast

from potion_envs.drawing.display import counted, seat_name, verdict, whose_turn
from potion_envs.engine.structs import View
from potion_envs.parks.cards import COLOURS, SYMBOLS
from potion_envs.parks.potions import covered_by, unpacked
from potion_envs.parks.rules.gathering import picker
from potion_envs.parks.state import (
    LIMIT,
    MAX_GIFTS,
    RESOURCEFUL_ROOM,
    ROLLS_A_DAY,
    TAKES_A_ROLL,
    Park,
)
from potion_envs.parks.words.challenges import standing
from potion_envs.parks.words.colours import signed
from potion_envs.parks.words.payments import card_being_paid, lacking, payable

CAN_PAY, LACKS = "can pay", "lacks "
MODE_TITLES = {"base": "base game", "solo": "solo", "coop": "co-op", "draft": "drafting"}
_ABILITIES = {
    "conjurer": "take any two potions at one roll",
    "efficiency": "pay one colour with anything for a day",
    "specialist": "one specialty colour is wild for a day",
    "versatile": "one secondary colour is wild for a day",
    "resourceful": "hold {} potions for a day",
}
_TASKS = {
    "gather": "take potions",
    "draft": "pick a potion",
    "visit": "choose a biome",
    "heal": "complete cards",
    "pay": "pay for a card",
    "swap": "take a potion back",
    "refresh": "take new cards",
}
_SET_UP_TASKS = {"solo": "swap a card", "coop": "take three animals"}


def covered(symbol: str) -> list[str]:
    """The colours that a die's face or a cost's icon stands for."""
    return [COLOURS[colour] for colour in unpacked(covered_by(SYMBOLS.index(symbol)))]


def potions_in_words(potions: Iterable[str]) -> str:
    return " ".join(map(signed, potions)) or "none"


def ability_name(seat: View) -> str:
    return (seat["ability"] or "no ability").capitalize()


def ability_in_words(seat: View) -> str:
    """What a seat's ability does or is doing."""
    colour = seat["ability_colour"]
    if seat["ability"] is None:
        return "a house rule"
    if not seat["ability_used"]:
        return _ABILITIES[seat["ability"]].format(seat["limit"] + RESOURCEFUL_ROOM)
    if not seat["ability_active"]:
        return "used"
    if colour is None:
        return f"active: {_ABILITIES[seat['ability']].format(seat['limit'])}"
    if seat["ability"] == "efficiency":
        return f"active: anything pays for {colour}"
    return f"active: {colour} potions are wild"


def is_conjuring(seat: View) -> bool:
    return seat["ability"] == "conjurer" and seat["ability_active"]


def gifts_left(seat: View) -> int:
    return MAX_GIFTS - seat["gifts"]


def picks_in_order(view: View) -> list[int]:
    """The seat of each pick in a draft."""
    table = cast(Park, SimpleNamespace(first=view["first"], players=len(view["seats"])))
    return [picker(table, pick) for pick in range(TAKES_A_ROLL * table.players)]


def card_marks(view: View, seat: int, slot: int) -> list[str]:
    """What is to be said of a card in a hand, beyond what is printed on it."""
    holder = view["seats"][seat]
    marks = {
        "URGENT": holder["urgent"][slot],
        "SICK": view["coop"] and not holder["urgent"][slot],
        "passing": holder["passing"] == slot,
        "replaceable": holder["held_over"][slot] and not view["over"],
    }
    applying = [mark for mark, applies in marks.items() if applies]
    return applying + payment_marks(view, holder["hand"][slot], seat, slot)


def payment_marks(view: View, card: View, owner: int | None, slot: int) -> list[str]:
    if payment := view["payment"]:
        return ["paying"] * ((payment["owner"], payment["slot"]) == (owner, slot))
    lacks = lacking(view, card, owner)
    return [] if lacks is None else [LACKS + ", ".join(lacks) if lacks else CAN_PAY]


def chapter(view: View) -> str:
    return f"Day {view['day'] + 1}"


def time_of_day(view: View) -> str:
    day = f"day {view['day'] + 1} of {view['days']}"
    rolling = view["phase"] in ("gather", "draft")
    return f"{day}, roll {view['roll'] + 1} of {ROLLS_A_DAY}" if rolling else day


def status(view: View) -> str:
    if not view["over"]:
        set_up = _SET_UP_TASKS.get(view["options"]["mode"], "pass a card")
        return whose_turn(view, _TASKS.get(view["phase"], set_up))
    if view["forfeited"] is not None or not (view["coop"] or view["solo"]):
        return verdict(view)
    if view["coop"]:
        return "The team wins" if view["winners"] else "The team loses"
    return standing(view) if view["options"]["challenge"] else f"Rank: {view['solo']['rank']}"


def prompt(view: View) -> str:
    seat, phase = view["seats"][view["turn"]], view["phase"]
    if phase == "setup":
        return {
            "solo": "Swap one of your cards for one in the field.",
            "coop": "Take three animals from the field. The third starts URGENT.",
        }.get(view["options"]["mode"], "Choose a card to pass to the next seat.")
    if phase in ("gather", "draft"):
        return _gathering_prompt(view, seat)
    if phase == "visit":
        return "Choose a biome. Today you can heal only its animals, whoever holds them."
    if phase == "pay":
        verb = "rescue" if view["payment"]["owner"] is None else "pay for"
        return f"Choose the potions that {verb} {card_being_paid(view)['name']}."
    if phase == "swap":
        return (
            f"Take a potion in return, as {seat_name(view, view['swap']['receiver'])} has no room."
        )
    if phase == "heal":
        most = view["options"].get("inventory", LIMIT)
        crowded = f" To end your turn, get down to {counted(most, 'potion')}."
        crowded *= len(seat["potions"]) > most
        if payable(view):
            return f"Complete the cards that you can pay for.{crowded}"
        return f"You can pay for no card now. Get what one lacks, or end your turn.{crowded}"
    if view["coop"]:
        return "Take animals from the field until you have three."
    filling = ["Fill your hand to three cards."] * (None in seat["hand"])
    replacing = ["You may replace the cards that you kept."] * any(seat["held_over"])
    return " ".join(filling + replacing) or "Your hand is ready: end your turn."


def _gathering_prompt(view: View, seat: View) -> str:
    full = " You have no room: mix or discard first." * (len(seat["potions"]) >= seat["limit"])
    amount = "one more potion" if view["taken"] else "up to two potions"
    if is_conjuring(seat):
        return f"Take {amount} of any colour from the supply.{full}"
    if view["phase"] == "draft":
        return f"Take one potion from the pot.{full}"
    return f"Take {amount} from the dice, one for each die.{full}"
