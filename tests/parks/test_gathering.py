"""Gathering from the dice, and the free actions."""

import pytest

from potion_envs import parks_v0
from potion_envs.parks.cards import COLOURS
from tests.parks.positions import card, legal, own, position, potions, seat, table, trial
from tests.playing import an_illegal_action, known_to, play

FULL = "red red blue blue yellow yellow"


def gathering(*seats, **keys):
    return position(*seats, phase="gather", **keys)


@pytest.mark.parametrize(
    ("dice", "first", "then"),
    [
        ("red blue green white", "red", "blue green white"),
        ("red red green white", "red", "red green white"),
        ("any-primary green green white", "red", "green white"),
        ("any-primary red green green", "red", "red blue yellow green"),
        ("any-primary red green green", "blue", "red green"),
        ("any-secondary any-specialty red red", "gray", "red purple green orange"),
        ("any red red red", "black", "red"),
        ("any red red red", "red", " ".join(COLOURS)),
    ],
)
def test_two_takes_must_fit_different_dice(dice, first, then):
    env = gathering(seat(), dice=dice)
    play(env, f"take {first}")
    assert legal(env, "take") == set(then.split())


def test_a_turn_ends_with_the_second_potion_or_with_done_and_uses_up_no_die():
    env = gathering(seat(), seat(), seat())
    for turn, moves in enumerate([("take white", "take red"), ("take white", "done"), ("done",)]):
        assert (table(env, "turn", "roll"), legal(env, "take")) == (
            (turn, 0),
            {"red", "blue", "white"},
        )
        play(env, *moves)
    assert [potions(env, number) for number in range(3)] == ["red white", "white", ""]
    assert table(env, "turn", "roll") == (0, 1)


def bottlers(**keys):
    def bottler():
        return seat("red blue", extracts=1, completed=[card(extract=True), trial(points=3)])

    return gathering(bottler() | {"ability": "resourceful"}, bottler(), **keys)


def test_the_others_see_nothing_of_a_turn_until_the_roll_is_over():
    busy = bottlers()
    idle = parks_v0.from_view(busy.view(0), seed=0)
    for move in ("mix purple", "bottle black", "resourceful", "take red", "discard red"):
        play(busy, move)
        assert known_to(busy, 1) == known_to(idle, 1)
        assert not any(busy.rewards.values())
    assert (busy.view(0)["scores"], busy.view(1)["scores"]) == ([0, 3], [3, 3])
    for env in (busy, idle):
        play(env, "done")
    assert known_to(busy, 1) == known_to(idle, 1)
    play(busy, "done")
    assert busy.view(1)["seats"][0]["potions"] == ["purple", "black"]
    assert (busy.view(1)["scores"], busy.rewards["player_0"]) == ([0, 3], -3)


def test_a_forfeit_leaves_the_rolls_secret_moves_unscored():
    env = bottlers(on_illegal="forfeit")
    play(env, "bottle black", "done")
    env.step(an_illegal_action(env))
    info = env.infos["player_0"]
    assert (info["score"], sum(info["parts"].values()), env.rewards["player_0"]) == (3, 3, 0)


def test_a_rebuilt_game_asks_again_whoever_has_chosen_in_secret():
    env = gathering(seat(), seat(), seat())
    play(env, "take red", "take red")
    env = parks_v0.from_view(env.view(1))
    play(env, "done", "done")
    assert (table(env, "turn", "roll"), potions(env)) == ((0, 0), "")


@pytest.mark.parametrize(
    ("held", "made"), [("red blue", "purple"), ("blue yellow", "green"), ("red yellow", "orange")]
)
def test_mixing(held, made):
    env = gathering(seat(held))
    assert (legal(env, "mix"), legal(env, "trade")) == ({made}, set())
    play(env, f"mix {made}")
    assert potions(env) == made


@pytest.mark.parametrize(
    ("held", "products"),
    [
        ("purple orange", COLOURS[6:]),
        ("green green", COLOURS[6:]),
        ("white black", COLOURS),
        ("gray gray", COLOURS),
        ("green gray", ()),
        ("red red", ()),
    ],
)
def test_trading(held, products):
    assert legal(gathering(seat(held)), "trade") == {f"{held} for {made}" for made in products}
    for made in products:
        env = gathering(seat(held))
        play(env, f"trade {held} for {made}")
        assert potions(env) == made


def test_bottling_turns_an_extract_into_any_potion():
    env = gathering(seat(extracts=1))
    assert legal(env, "bottle") == set(COLOURS)
    play(env, "bottle gray")
    assert (potions(env), own(env)["extracts"], legal(env, "bottle")) == ("gray", 0, set())


def test_a_full_inventory_can_neither_take_nor_bottle():
    env = gathering(seat(FULL, extracts=1))
    assert legal(env, "take") == legal(env, "bottle") == set()


def test_with_dice_the_supply_never_runs_out():
    env = gathering(seat(), *(seat("red " * 6) for _ in range(3)))
    assert "red" in legal(env, "take")


@pytest.mark.parametrize(
    ("mode", "phase", "is_open"),
    [
        ("base", "gather", True),
        ("draft", "draft", True),
        ("coop", "visit", True),
        ("base", "heal", True),
        ("base", "refresh", False),
    ],
)
def test_when_free_actions_are_open(mode, phase, is_open):
    keys = {"pot": "red " * 4} if mode == "draft" else {}
    env = position(seat("red blue", ability="resourceful"), seat(), mode=mode, phase=phase, **keys)
    assert {bool(legal(env, verb)) for verb in ("mix", "discard", "resourceful")} == {is_open}


def test_faq_potions_must_be_held_before_they_are_mixed():
    env = gathering(seat("red"), dice="red blue blue yellow")
    assert not legal(env, "mix")
    assert "purple" not in legal(env, "take")
    play(env, "take blue")
    assert legal(env, "mix") == {"purple"}


def test_faq_nothing_is_healed_before_the_third_roll_is_over():
    env = gathering(seat("red", [card("red")]))
    for _ in range(3):
        assert not legal(env, "complete")
        play(env, "done")
    assert legal(env, "complete") == {"card 0"}


def test_faq_discarding_or_mixing_makes_room_but_two_takes_remain_the_most():
    env = gathering(seat(FULL), seat())
    play(env, "discard yellow", "take white", "mix purple", "take red")
    assert (potions(env), table(env, "turn")) == ("red red blue yellow purple white", 1)
