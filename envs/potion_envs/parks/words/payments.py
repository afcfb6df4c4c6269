"""What the seat on turn can pay for, and what the other cards lack."""

from collections.abc import Iterator, Sequence

from potion_envs.drawing.display import in_a_row
from potion_envs.engine.structs import View
from potion_envs.parks.cards import COLOURS, ICONS, SYMBOLS
from potion_envs.parks.potions import NO_COLOUR, packed
from potion_envs.parks.rules.payment import eased, met
from potion_envs.parks.state import ABILITIES, NONE
from potion_envs.parks.words.colours import signed


def with_rescue_cost(case: View) -> View:
    """A CRITICAL animal, at the cost of the experiment that lies on it."""
    return {
        **case["animal"],
        "potions": case["experiment"]["potions"] if case["experiment"] else [],
    }


def card_being_paid(view: View) -> View:
    owner, slot = view["payment"]["owner"], view["payment"]["slot"]
    if owner is None:
        return with_rescue_cost(view["coop"]["critical"][slot])
    return view["seats"][owner]["hand"][slot]


def lacking(view: View, card: View, owner: int | None) -> list[str] | None:
    """The requirements that the viewer cannot meet. None unless it could heal the card now.

    A CRITICAL animal has no owner.
    """
    if view["phase"] != "heal" or not view["legal"]:
        return None
    healer = view["seats"][view["turn"]]
    if view["coop"] and owner is not None:
        in_reach = card["biome"] == view["biomes"][healer["visiting"]]
    else:
        in_reach = owner in (None, view["turn"])
    return list(_unmet(card["potions"], healer)) if in_reach else None


def payable(view: View) -> list[str]:
    """The names of the cards that the viewer can complete now."""
    cards = [(card, owner) for owner, seat in enumerate(view["seats"]) for card in seat["hand"]]
    cases = view["coop"]["critical"] if view["coop"] else []
    rescues = [(with_rescue_cost(case), None) for case in cases]
    return [c["name"] for c, owner in [*cards, *rescues] if c and lacking(view, c, owner) == []]


def remark(view: View, card: View, owner: int | None) -> str:
    """The message for a click on the card that makes no move."""
    if lacks := lacking(view, card, owner):
        return f"{card['name']} lacks {in_a_row([signed(symbol) for symbol in lacks])}."
    if lacks is None and view["coop"] and view["phase"] == "heal" and view["legal"]:
        return f"{card['name']} can be healed only by a visitor to the {card['biome']}."
    return f"{card['name']} needs {', '.join(card['potions']) or 'a rescue'}."


def _unmet(cost: Sequence[str], healer: View) -> Iterator[str]:
    """The narrowest requirements are met first, so that what lacks is the easiest to find."""
    potions = packed(map(COLOURS.index, healer["potions"]))
    named = COLOURS.index(healer["ability_colour"]) if healer["ability_colour"] else NO_COLOUR
    ability = ABILITIES.index(healer["ability"]) if healer["ability"] else NONE
    kept: list[str] = []
    for symbol in sorted(cost, key=SYMBOLS.index):
        tried = [*kept, symbol]
        colours = packed(COLOURS.index(each) for each in tried if each in COLOURS)
        icons = packed(ICONS.index(each) for each in tried if each in ICONS)
        if met(potions, eased(colours, icons, len(tried), ability, named)) == len(tried):
            kept = tried
        else:
            yield symbol
