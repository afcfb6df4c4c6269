"""`days`, `inventory` and `abilities`. test_against_naive.py checks them move by move."""

import pytest

from potion_agents import evaluate
from potion_envs import parks_v0
from tests.playing import play, positions


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"days": 0}, "days must be a whole number from 1 to 6"),
        ({"days": 7}, "days must be a whole number from 1 to 6"),
        ({"inventory": 0}, "inventory must be a whole number from 1 to 8"),
        ({"inventory": 9, "abilities": False}, "inventory must be a whole number from 1 to 8"),
        ({"inventory": 7}, "an inventory of 7 needs abilities=False"),
        ({"abilities": ["conjurer"]}, "abilities must be true or false"),
    ],
)
def test_what_the_spaces_have_no_room_for_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        parks_v0.env(**options)


def test_resourceful_adds_two_to_any_inventory():
    env = parks_v0.env(players=1, inventory=1)
    env.reset(seed=0, options={"abilities": ["resourceful"], "rolls": [["any"] * 4] * 3})
    play(env, "swap card 0 for field 0", "take red")
    assert "take red" not in env.view(0)["legal"]
    assert "hold 3 potions for a day" in env.game.text(env.view(0))
    play(env, "resourceful", "take red", "take red", "done", "done")
    view = env.view(0)
    assert (view["phase"], view["seats"][0]["limit"]) == ("heal", 3)
    assert "done" not in view["legal"]
    assert "active: hold 3 potions" in env.game.text(view)
    assert "get down to 1 potion." in env.game.display.prompt(view)


def test_without_abilities_none_is_dealt_observed_or_chosen():
    env = parks_v0.env(players=2, abilities=False, days=1)
    for _ in positions(env, seed=0):
        assert not env.observe("player_0")["observation"][env.layout["ability"]].any()
    view = env.view(0)
    assert [seat["ability"] for seat in view["seats"]] == [None, None]
    assert "No ability" in env.picture(0)
    view["seats"][1]["ability_used"] = True
    with pytest.raises(ValueError, match=r"seats\[1\].ability must be unused"):
        parks_v0.from_view(view)
    with pytest.raises(ValueError, match="abilities cannot be chosen"):
        env.reset(options={"abilities": ["conjurer", "versatile"]})


def test_a_range_of_card_sets_keeps_the_house_rules():
    batch = parks_v0.batch(2, seed=0, cards="generated:test", days=2, inventory=4)
    batch.reset()
    assert (batch.view(1)["days"], batch.view(1)["seats"][0]["limit"]) == (2, 4)


@pytest.mark.parametrize(
    "options", [{"days": 1}, {"inventory": 3}, {"inventory": 8, "abilities": False}]
)
def test_the_baselines_keep_their_order(options):
    random, greedy, heuristic = (
        evaluate(agent, "parks", mode="solo", games=100, **options).score_ci
        for agent in ("random", "greedy", "heuristic")
    )
    assert random[1] < greedy[0] < greedy[1] < heuristic[0]
