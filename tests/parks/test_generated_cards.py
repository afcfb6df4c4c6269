"""Generated card sets, and the ranges of them."""

import hashlib
import pickle

import pytest

from potion_envs import parks_v0
from potion_envs.catalogue import make_game
from potion_envs.parks.cards import SYMBOLS
from potion_envs.parks.cards.as_json import cards_from_json, cards_to_json
from potion_envs.parks.cards.file import cards_to_csv, load_cards
from potion_envs.parks.state import MAX_PLAYERS, REMEDY_POINTS, SLOTS


@pytest.fixture(scope="module")
def sets():
    return [load_cards(f"generated:{number}") for number in [*range(300), 1000, 999_999_999]]


@pytest.fixture(scope="module")
def wide_sets():
    return [load_cards(name) for name in drawn("generated:wide", 0, range(150))]


def drawn(cards, seed, deals):
    return [game.options["cards"] for game in make_game("parks", cards=cards).drawn(seed, deals)]


def test_a_number_always_gives_the_same_set(sets):
    text = "".join(map(cards_to_csv, sets))
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "9a27c727656ef8fd"


def test_a_wide_set_is_fixed_too_and_more_often_extreme(sets, wide_sets):
    text = "".join(map(cards_to_csv, wide_sets))
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "7a76fed1b8c0ba69"
    for is_extreme in (
        lambda each: len(each.biomes) == 1,
        lambda each: len(set(each.dice)) == 1,
        lambda each: max(len(card.potions) for card in each.cards) > 5,
    ):
        usual, wide = (sum(map(is_extreme, group)) / len(group) for group in (sets, wide_sets))
        assert wide > 1.3 * usual


@pytest.mark.slow
def test_every_set_is_valid_and_suits_coop_at_any_size(sets, wide_sets):
    for each in sets + wide_sets:
        assert cards_from_json(cards_to_json(each)) == each
        assert sum(card.kind == "animal" for card in each.cards) >= SLOTS * MAX_PLAYERS
        assert any(card.biome is None and card.points == REMEDY_POINTS for card in each.cards)


def test_the_sets_span_what_a_card_file_may_hold(sets):
    cards = [card for each in sets for card in each.cards]
    sizes = [len(each.cards) for each in sets]
    assert min(sizes) <= 25 and max(sizes) >= 118
    assert {len(each.biomes) for each in sets} == set(range(1, 6))
    assert {card.points for card in cards} == set(range(21))
    assert {len(card.potions) for card in cards} == set(range(1, 9))
    assert {symbol for card in cards for symbol in card.potions} == set(SYMBOLS)
    assert {face for each in sets for die in each.dice for face in die} == set(SYMBOLS)
    animals = [[card for card in each.cards if card.biome] for each in sets]
    assert {20} in [{card.points for card in each} for each in animals]
    assert {frozenset(card.extract for card in each) for each in animals} == {
        frozenset(flags) for flags in ([True], [False], [True, False])
    }


def test_a_view_holds_only_the_name():
    env = parks_v0.env(cards="generated:12")
    env.reset(seed=0)
    view = env.view(env.agent_selection)
    assert view["options"]["cards"] == "generated:12"
    for twin in parks_v0.from_view(view, seed=0), pickle.loads(pickle.dumps(env)):
        assert twin.view(env.agent_selection) == view


def test_a_range_gives_each_deal_a_set_by_the_seed():
    assert (drawn("generated:test", 7, [0, 1]), drawn("generated:train", 7, [0])) == (
        ["generated:323", "generated:324"],
        ["generated:323833441"],
    )
    assert drawn("generated:train", 7, [5, 0, 5])[1] == drawn("generated:train", 7, [0])[0]
    assert drawn("generated:train", 8, [0]) != drawn("generated:train", 7, [0])
    assert drawn("hard", 7, range(3)) == ["hard"]


@pytest.mark.slow
def test_a_thousand_deals_play_each_test_set_once():
    names = drawn("generated:test", 3, range(1000))
    assert sorted(names) == sorted(f"generated:{number}" for number in range(1000))


@pytest.mark.parametrize("name", ["generated:test", "generated:train"])
def test_a_range_is_refused_where_one_set_is_needed(name):
    with pytest.raises(ValueError, match="write generated:N"):
        parks_v0.env(cards=name).reset()


@pytest.mark.parametrize("number", ["", "-1", "01", "1.0", "tests", "2000000000", "\uff11"])
def test_a_bad_number_is_refused(number):
    with pytest.raises(ValueError, match="N in plain digits from 0 to 1999999999"):
        parks_v0.env(cards=f"generated:{number}")
