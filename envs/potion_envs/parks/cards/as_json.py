"""A card set as plain JSON data, which is how records and views carry a custom set."""

from collections.abc import Mapping
from typing import Any

from potion_envs.parks.cards import MAX_POINTS, SYMBOLS, CardSet
from potion_envs.parks.cards.builder import CardSetBuilder, located, quoted
from potion_envs.util.checks import InputError, any_list, flag, keyed, one_of, string, whole

_KINDS = ("animal", "experiment")
_CARD_KEYS = ("name", "kind", "biome", "points", "extract", "potions")


def cards_to_json(card_set: CardSet) -> dict[str, Any]:
    """The set as dicts, lists, strings and numbers."""
    return {
        "cards": [vars(card) | {"potions": list(card.potions)} for card in card_set.cards],
        "dice": [list(die) for die in card_set.dice],
    }


def cards_from_json(data: object) -> CardSet:
    """Read what `cards_to_json` gives, or raise a ValueError that names the key at fault."""
    fields = _exactly(data, "the card set", ("cards", "dice"))
    builder = CardSetBuilder()
    with located("card set"):
        for index, card in enumerate(any_list(fields["cards"], "cards")):
            builder.add(_card(card, f"cards[{index}]"), f"cards[{index}].{{}}".format)
        for index, die in enumerate(any_list(fields["dice"], "dice")):
            key = f"dice[{index}]"
            builder.add({"kind": "die", "potions": _symbols(die, key)}, key.format)
        return builder.finish()


def _card(data: object, key: str) -> dict[str, Any]:
    fields = _exactly(data, key, _CARD_KEYS)
    return {
        "name": string(fields["name"], f"{key}.name"),
        "kind": _KINDS[one_of(fields["kind"], f"{key}.kind", _KINDS)],
        "biome": None if fields["biome"] is None else string(fields["biome"], f"{key}.biome"),
        "points": whole(fields["points"], f"{key}.points", 0, MAX_POINTS),
        "extract": flag(fields["extract"], f"{key}.extract"),
        "potions": _symbols(fields["potions"], f"{key}.potions"),
    }


def _symbols(data: object, key: str) -> tuple[str, ...]:
    items = enumerate(any_list(data, key))
    return tuple(SYMBOLS[one_of(item, f"{key}[{index}]", SYMBOLS)] for index, item in items)


def _exactly(data: object, key: str, names: tuple[str, ...]) -> Mapping[str, Any]:
    fields = keyed(data, key, names)
    for name in fields:
        if name not in names:
            raise InputError(f"{key} has the unknown key {quoted(str(name))}")
    return fields
