"""Card sets as JSON."""

import re

import pytest

from potion_envs.parks.cards.as_json import cards_from_json, cards_to_json
from potion_envs.parks.cards.file import load_cards


@pytest.fixture
def data():
    return cards_to_json(load_cards("standard"))


def test_shape(data):
    assert list(data) == ["cards", "dice"]
    assert data["cards"][0] == {
        "name": "Chipmunk",
        "kind": "animal",
        "biome": "forest",
        "points": 1,
        "extract": True,
        "potions": ["blue", "yellow"],
    }
    assert data["cards"][-1]["biome"] is None
    assert data["dice"][0] == ["red", "red", "blue", "blue", "yellow", "yellow"]


def test_order_and_the_case_of_a_biome_are_normalised(data):
    data["cards"][0].update(biome="FOREST", potions=["yellow", "blue"])
    data["dice"][0].reverse()
    assert cards_from_json(data) == load_cards("standard")


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("name", 7, "must be a string, not 7"),
        ("name", "a\nb", "U+000A"),
        ("name", "\ud800", "U+D800"),
        ("name", "CHIPMUNK", "already the name at cards[0].name"),
        ("kind", "die", "not 'die'"),
        ("biome", None, "needs a biome"),
        ("biome", "None", "needs a biome"),
        ("biome", [], "must be a string, not []"),
        ("points", True, "not True"),
        ("points", 1.0, "not 1.0"),
        ("points", 21, "0 to 20"),
        ("extract", 1, "must be true or false"),
        ("potions", "red", "must be a list"),
        ("potions", ["red", "grey"], "potions[1] must be one of"),
        ("potions", ["red"] * 9, "not 9"),
    ],
)
def test_a_bad_value_names_its_key(data, key, value, cause):
    data["cards"][1][key] = value
    with pytest.raises(ValueError, match=rf"cards\[1\]\.{key}") as error:
        cards_from_json(data)
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data.pop("dice"), "lacks the key 'dice'"),
        (lambda data: data.update(deck=[]), "has the unknown key 'deck'"),
        (lambda data: data["cards"][2].pop("kind"), "cards[2] lacks the key 'kind'"),
        (lambda data: data["cards"].insert(0, None), "cards[0] must be a dict, not None"),
        (lambda data: data["cards"].clear(), "cards: a set has 24 to 120 cards, not 0"),
        (lambda data: data["dice"].clear(), "dice: a set has 4 dice, not 0"),
        (lambda data: data["dice"][3].pop(), "dice[3]: a die has 6 faces, not 5"),
    ],
)
def test_a_bad_shape_names_its_key(data, change, message):
    change(data)
    with pytest.raises(ValueError, match=re.escape(message)):
        cards_from_json(data)
