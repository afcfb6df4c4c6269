"""Completing cards, the choice of payment, and the five abilities."""

import pytest

from potion_envs.parks.cards import COLOURS
from tests.parks.positions import card, legal, own, position, potions, seat, table, trial
from tests.playing import play

FULL = "red red blue blue yellow yellow"


@pytest.mark.parametrize(
    ("held", "cost", "payable"),
    [
        ("red blue", "red blue", True),
        ("red blue", "red red", False),
        ("red blue", "purple", False),
        ("red blue", "any-primary any-primary", True),
        ("red green", "red any-primary", False),
        ("green black", "any-secondary any-specialty", True),
        ("black black", "any-secondary any", False),
        ("red black", "any any-primary", True),
        ("red", "red any", False),
    ],
)
def test_a_card_is_paid_in_full_or_not_at_all(held, cost, payable):
    assert bool(legal(position(seat(held, [card(cost)])), "complete")) == payable


def test_the_only_payment_is_made_at_once():
    heron = card("red any-secondary", points=2)
    env = position(seat("red red green green white", [None, heron]))
    play(env, "complete card 1")
    assert (potions(env), table(env, "phase")) == ("red green white", "heal")
    assert (own(env)["hand"][1], own(env)["completed"]) == (None, [heron["name"]])
    assert env.rewards["player_0"] == 2


def test_the_player_names_every_potion_of_any_other_payment_and_does_nothing_else():
    env = position(seat("red blue yellow green white", [card("green any-primary", points=2)]))
    play(env, "complete card 0")
    assert env.view(0)["legal"] == ["pay red", "pay blue", "pay yellow", "pay green"]
    play(env, "pay blue")
    assert (env.view(0)["legal"], env.rewards["player_0"]) == (["pay green"], 0)
    play(env, "pay green")
    assert (potions(env), env.rewards["player_0"]) == ("red yellow white", 2)


def test_an_extract_comes_at_once_and_can_pay_for_the_next_card():
    env = position(seat("red blue", [card("red", extract=True), trial("blue"), card("black")]))
    play(env, "complete card 1")
    assert own(env)["extracts"] == 0
    play(env, "complete card 0", "bottle black", "complete card 2")
    assert own(env)["hand"] == [None] * 3


def test_healing_is_open_in_order_and_of_ones_own_cards():
    env = position(seat("red"), seat("red blue", [card("red")]), first=1, turn=1)
    play(env, "discard blue")
    assert env.view(0)["seats"][1]["potions"] == ["red"]
    play(env, "done")
    assert (table(env, "turn"), legal(env, "complete")) == (0, set())


def test_faq_an_extract_is_no_wild_potion():
    env = position(seat(FULL, [card("black")], extracts=1))
    assert legal(env, "complete") == legal(env, "bottle") == set()
    play(env, "discard red", "bottle black")
    assert legal(env, "complete") == {"card 0"}


def test_faq_potions_are_never_left_on_a_card_and_stay_for_the_next_day():
    env = position(seat("red", [card("red blue"), card("red")]))
    hand = own(env)["hand"]
    assert (legal(env, "complete"), legal(env, "pay")) == ({"card 1"}, set())
    play(env, "done", "done")
    assert (table(env, "day"), potions(env), own(env)["hand"]) == (4, "red", hand)


def test_conjurer_takes_any_two_potions_at_one_roll():
    env = position(seat(ability="conjurer"), phase="gather")
    play(env, "conjure", "take black")
    assert legal(env, "take") == set(COLOURS)
    play(env, "take black")
    assert (potions(env), table(env, "roll")) == ("black black", 1)
    assert (legal(env, "conjure"), own(env)["ability_active"]) == (set(), False)


def test_conjurer_is_too_late_after_a_take_or_in_healing():
    env = position(seat(ability="conjurer"), phase="gather", roll=2)
    play(env, "take red")
    assert not legal(env, "conjure")
    play(env, "done")
    assert (table(env, "phase"), legal(env, "conjure")) == ("heal", set())


def test_efficiency_makes_a_requirement_wild_on_all_own_cards_but_no_icon():
    hand = [card("red red"), card("red white"), card("any-primary")]
    env = position(seat("green white", hand, ability="efficiency"), seat("green", [card("red")]))
    assert (legal(env, "efficiency"), legal(env, "complete")) == (set(COLOURS), set())
    play(env, "efficiency red")
    assert legal(env, "complete") == {"card 0", "card 1"}
    play(env, "done")
    assert not legal(env, "complete")


@pytest.mark.parametrize(
    ("ability", "colours"), [("specialist", COLOURS[6:]), ("versatile", COLOURS[3:6])]
)
def test_wild_potions_pay_any_requirement_but_mix_as_themselves(ability, colours):
    wild = colours[0]
    env = position(seat(f"red {wild} {wild}", [card("blue any-primary yellow")], ability=ability))
    assert (legal(env, "wild"), legal(env, "complete")) == (set(colours), set())
    play(env, f"wild {wild}")
    assert not legal(env, "mix")
    play(env, "complete card 0")
    assert potions(env) == ""


def test_resourceful_holds_eight_until_the_end_of_healing():
    env = position(seat(FULL, extracts=1, ability="resourceful"), phase="gather", roll=2)
    play(env, "resourceful", "take red", "take white")
    assert (len(own(env)["potions"]), legal(env, "bottle")) == (8, set())
    for _ in range(2):
        assert not legal(env, "done")
        play(env, "discard red")
    play(env, "done", "done")
    assert (table(env, "phase"), legal(env, "take")) == ("gather", set())


@pytest.mark.parametrize(
    ("ability", "move"),
    [
        ("efficiency", "efficiency black"),
        ("specialist", "wild white"),
        ("versatile", "wild green"),
        ("resourceful", "resourceful"),
    ],
)
def test_an_ability_lasts_a_day_and_comes_once_a_game(ability, move):
    env = position(seat("green white", [card("black")], ability=ability), phase="gather")
    play(env, move, "done", "done", "done")
    assert bool(legal(env, "complete")) == (ability != "resourceful")
    assert own(env)["ability_active"]
    play(env, *["done"] * 5)
    assert table(env, "day", "phase") == (4, "heal")
    assert legal(env, "complete") == legal(env, move.split()[0]) == set()
