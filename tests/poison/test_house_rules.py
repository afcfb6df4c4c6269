"""Two players, `limit`, `deck`, and the mini edition that is made of them."""

import re
from collections import Counter

import numpy as np
import pytest

from potion_agents import evaluate
from potion_envs import poison_v0
from potion_envs.catalogue import make_game
from tests.naive.poison import full_deck
from tests.playing import play


def dealt(**options):
    env = poison_v0.env(**options)
    env.reset(seed=0, options={"dealer": env.game.players - 1})
    return env


@pytest.mark.parametrize(
    ("options", "sizes", "cards"),
    [
        ({"players": 2}, [17, 17], 50),
        ({"players": 2, "edition": "classic"}, [13, 13], 50),
        ({"players": 2, "deck": "1 x3, poison"}, [4, 3], 10),
        ({"players": 3, "edition": "classic", "deck": "1 x3, poison"}, [3, 3, 2], 10),
        ({"players": 4, "deck": "1 x3, poison"}, [3, 3, 2, 2], 10),
        ({"edition": "mini"}, [3, 3], 8),
    ],
)
def test_a_small_table_leaves_spare_hands_unseen(options, sizes, cards):
    view = dealt(**options).view(None)
    assert (view["hand_sizes"], len(view["unseen"])) == (sizes, cards)


@pytest.mark.parametrize(
    "deck",
    [
        "red 1, 7 x2, poison x3",
        " Red  1; 7x2;POISON x 3, ",
        ["poison", "red 1", 7, "7", "poison x2"],
        {"red 1": 1, 7: 2, "blue 3": 0, "poison": 3},
    ],
)
def test_a_deck_is_the_same_however_it_is_written(deck):
    stored = {"red 1": 1, "red 7": 2, "blue 7": 2, "yellow 7": 2, "poison": 3}
    view = dealt(deck=deck).view(None)
    assert view["options"]["deck"] == Counter(view["unseen"]) == stored


def test_the_standard_rules_spelt_out_are_no_house_rules():
    spelt_out = dealt(limit=13, deck=full_deck("zaubertraenke")).view(0)
    assert spelt_out == dealt().view(0)
    assert spelt_out["options"] == {"players": 4, "edition": "zaubertraenke", "rounds": None}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"limit": 14}, "limit must be a whole number from 7 to 13"),
        ({"limit": 3, "deck": "1 x2, poison"}, "limit must be a whole number from 4 to 13"),
        ({"deck": "red 8"}, "deck has no card 'red 8'"),
        (
            {"deck": "5 x2, red 5 x2"},
            "copies of 'red 5' in deck must be a whole number from 0 to 3",
        ),
        ({"deck": {"poison": 9}}, "copies of 'poison' in deck must be a whole number from 0 to 8"),
        ({"deck": {"red 1": -1}}, "copies of 'red 1' in deck"),
        ({"deck": "1 x3, 2 x3, 3 x3, 4 x3, red 5 x3"}, "red cards in deck must be a whole number"),
        ({"deck": "7"}, "a card for each of the 4 players"),
        ({"deck": 30}, "deck, unless it is text or a dict, must be a list"),
        ({"edition": "mini", "players": 3}, "mini is one round for two"),
        ({"edition": "mini", "rounds": 2}, "mini is one round for two"),
    ],
)
def test_what_the_spaces_have_no_room_for_is_refused(options, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        poison_v0.env(**options)


def test_a_lower_limit_is_observed_as_a_fuller_cauldron_and_shown_as_itself():
    env = poison_v0.env(edition="mini")
    hands = [["blue 7", "red 7", "red 7"], ["blue 2", "red 7", "poison"]]
    env.reset(options={"dealer": 1, "hands": hands})
    play(env, "blue 7 in 1")
    seen = env.layout.unpack(env.observe("player_1")["observation"])
    assert seen["colour_total"].sum(axis=1).tolist() == [4, 11, 4]
    assert np.round(13 * seen["cauldron_total"]).tolist() == [4, 11, 4]
    assert seen["cauldron_full"].tolist() == [0, 1, 0]
    view, display = env.view(1), env.game.display
    assert " 7 of 9 " in display.text(view, None)
    assert "room for 2" in env.picture(1)
    assert "Go over 9" in display.prompt(view)
    assert ["overflows" in each.words for each in display.choices(view)] == [0, 0, 0, 1, 0]


@pytest.mark.parametrize(
    ("options", "sizes"),
    [
        ({}, [3, 4, 5, 6]),
        ({"players": 2}, [2, 3, 4, 5, 6]),
        ({"players": 3, "deck": "1, poison"}, [3, 4]),
        ({"edition": "mini"}, [2]),
    ],
)
def test_the_tables_to_mix_in_training(options, sizes):
    assert list(make_game("poison", **options).table_sizes) == sizes


def test_the_champion_plays_mini_with_a_warning():
    with pytest.warns(UserWarning, match="edition zaubertraenke, and may play mini badly"):
        evaluate("champion", "poison", games=2, edition="mini")


@pytest.mark.parametrize("options", [{"players": 2}, {"limit": 8}, {"edition": "mini"}])
def test_the_heuristic_still_beats_random_play(options):
    assert evaluate("heuristic", "poison", "random", games=600, **options).margin_ci[0] > 0
