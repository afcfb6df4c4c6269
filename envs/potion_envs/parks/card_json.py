"""A card set as plain JSON data, which is how records and views carry a custom set."""

from typing import Any

from potion_envs.parks.card_checks import CardSetBuilder, located, quoted
from potion_envs.parks.cards import SYMBOLS, Card, CardSet

_CARD_KEYS = ("name", "kind", "biome", "points", "extract", "potions")
_TYPE_NAMES = {
    dict: "an object",
    list: "a list",
    str: "a string",
    int: "a whole number",
    float: "a decimal number",
    bool: "true or false",
    type(None): "null",
}


def cards_to_json(card_set: CardSet) -> dict[str, Any]:
    """The set as dicts, lists, strings and numbers."""
    return {
        "cards": [
            {key: getattr(card, key) for key in _CARD_KEYS} | {"potions": list(card.potions)}
            for card in card_set.cards
        ],
        "dice": [list(die) for die in card_set.dice],
    }


def cards_from_json(data: object) -> CardSet:
    """Read what `cards_to_json` gives, or raise a ValueError that names the key at fault."""
    fields = _object(data, ("cards", "dice"), "card set")
    builder = CardSetBuilder()
    with located("card set"):
        for index, card in enumerate(_typed(fields["cards"], list, "cards")):
            _add_card(builder, card, f"cards[{index}]")
        for index, die in enumerate(_typed(fields["dice"], list, "dice")):
            faces = _symbols(die, f"dice[{index}]")
            with located(f"dice[{index}]"):
                builder.add_die(faces)
        return builder.finish("cards", "dice")


def _add_card(builder: CardSetBuilder, data: object, key: str) -> None:
    fields = _object(data, _CARD_KEYS, key)
    card = Card(
        name=_typed(fields["name"], str, f"{key}.name"),
        kind=_one_of(fields["kind"], ("animal", "experiment"), f"{key}.kind"),
        biome=None if fields["biome"] is None else _typed(fields["biome"], str, f"{key}.biome"),
        points=_typed(fields["points"], int, f"{key}.points"),
        extract=_typed(fields["extract"], bool, f"{key}.extract"),
        potions=_symbols(fields["potions"], f"{key}.potions"),
    )
    builder.add_card(card, lambda field: f"{key}.{field}")


def _symbols(data: object, key: str) -> tuple[str, ...]:
    items = enumerate(_typed(data, list, key))
    return tuple(_one_of(item, SYMBOLS, f"{key}[{index}]") for index, item in items)


def _one_of(data: object, choices: tuple[str, ...], key: str) -> str:
    word = _typed(data, str, key)
    if word not in choices:
        raise ValueError(f"{key}: expected one of {', '.join(choices)}, found {quoted(word)}")
    return word


def _object(data: object, names: tuple[str, ...], key: str) -> dict[str, object]:
    fields = _typed(data, dict, key)
    for name in names:
        if name not in fields:
            raise ValueError(f"{key}: the key {name!r} is missing")
    for name in fields:
        if name not in names:
            raise ValueError(f"{key}: the key {quoted(str(name))} is unknown")
    return fields


def _typed(data: object, expected: type, key: str) -> Any:
    # isinstance would take true for a whole number.
    if type(data) is not expected:
        found = _TYPE_NAMES.get(type(data), type(data).__name__)
        raise ValueError(f"{key}: expected {_TYPE_NAMES[expected]}, found {found}")
    return data
