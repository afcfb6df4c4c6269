"""The snake draft and its bag."""

from collections import Counter

import pytest

from potion_envs import parks_v0
from potion_envs.parks.cards import COLOURS
from tests.parks.positions import legal, position, potions, seat, table
from tests.playing import play


def drafting(*seats, pot="red red blue green white black", **keys):
    return position(*seats, mode="draft", phase="draft", pot=pot, **keys)


def test_picks_are_open_and_snake_from_the_first_player():
    env = drafting(seat(), seat(), seat(), first=1, turn=1)
    pot = table(env, "pot")
    for turn in (1, 2, 0, 0, 2, 1):
        assert (table(env, "turn", "pot"), legal(env, "take")) == ((turn, pot), set(pot))
        play(env, f"take {pot[0]}")
        assert pot.pop(0) in table(env, "seats")[turn]["potions"]
    assert (table(env, "roll", "turn"), len(table(env, "pot"))) == ((1, 1), 6)


def test_a_pick_can_be_passed_and_what_is_left_goes_back():
    env = drafting(seat("red " * 6), seat(), seat())
    assert not legal(env, "take")
    play(env, *["done"] * 5)
    assert len(table(env, "pot")) == 6
    play(env, "done")
    assert (table(env, "roll"), len(table(env, "pot"))) == (1, 6)


def test_conjuring_replaces_both_picks_and_leaves_the_pot():
    env = drafting(seat(), seat(ability="conjurer"), seat())
    play(env, "take red", "conjure", "take gray", "take blue")
    assert (potions(env, 1), len(table(env, "pot"))) == ("blue gray", 5)
    play(env, "done", "done")
    assert table(env, "turn", "roll") == (0, 0)


def test_conjuring_is_too_late_at_the_second_pick():
    env = drafting(seat(), seat(), seat(ability="conjurer"))
    play(env, "done", "done", "done")
    assert (table(env, "turn"), legal(env, "conjure")) == (2, set())


def test_a_colour_must_be_in_the_bag_and_returns_to_it_at_once():
    maker = seat("red blue purple white white", extracts=1, ability="conjurer")
    env = drafting(maker, *(seat("purple " * 6) for _ in range(2)), pot="purple " * 2 + "red " * 4)
    play(env, "conjure")
    others = set(COLOURS) - {"purple"}
    assert (legal(env, "mix"), legal(env, "bottle"), legal(env, "take")) == (set(), others, others)
    assert legal(env, "trade") == {f"white white for {colour}" for colour in others}
    play(env, "discard purple")
    assert (legal(env, "mix"), legal(env, "bottle")) == ({"purple"}, set(COLOURS))


def test_a_trade_cannot_get_back_the_last_potion_that_it_spends():
    env = drafting(seat("white " * 3), *(seat("white " * 6) for _ in range(2)), pot="red " * 6)
    assert "white white for white" not in legal(env, "trade")


def test_pots_are_drawn_fairly_from_what_the_inventories_leave():
    env = drafting(*(seat("red " * 5) for _ in range(3)), pot="blue " * 6)
    play(env, *["done"] * 5)
    view, drawn = env.view(0), Counter()
    for seed in range(200):
        env = parks_v0.from_view(view, seed)
        play(env, "done")
        drawn.update(table(env, "pot"))
    assert set(drawn) == set(COLOURS[1:])
    assert all(abs(times - 150) < 45 for times in drawn.values())


def test_no_colour_ever_has_more_than_fifteen_out_of_the_bag():
    """Five players who hoard red, by any means, until the bag has none."""
    env = parks_v0.env(mode="draft", players=5)
    most = 0
    for seed in range(3):
        env.reset(seed=seed, options={"rolls": [["red"] * 10, ["red"] * 4 + ["white"] * 6]})
        while not table(env, "over"):
            view = env.view(env.agent_selection)
            out = Counter(view["pot"] + [c for each in view["seats"] for c in each["potions"]])
            most = max(most, *out.values(), 0)
            liked = (" red", "take white", "done")
            moves = [name for name in view["legal"] if not name.startswith("discard")]
            play(env, next((m for end in liked for m in moves if m.endswith(end)), moves[0]))
    assert most == 15


def test_a_chosen_pot_that_the_bag_cannot_supply_is_refused_and_changes_nothing():
    env = parks_v0.env(mode="draft", players=5)
    env.reset(seed=0, options={"rolls": [["red"] * 10] * 2})
    play(env, *["pass card 0"] * 5, *["take red"] * 5, *["done"] * 4)
    before = env.states.tobytes()
    with pytest.raises(ValueError, match=r"the bag cannot supply rolls\[1\]"):
        play(env, "take red")
    assert env.states.tobytes() == before
    play(env, "done")
    assert table(env, "pot") == ["red"] * 10
