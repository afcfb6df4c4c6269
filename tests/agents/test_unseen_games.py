"""A policy says when it meets a challenge or cards that it never saw."""

import warnings
from dataclasses import replace

import pytest

from potion_agents import evaluate, load_agent
from potion_agents.kit.objective import Objective, Training
from potion_agents.neural.policy import load_policy
from potion_agents.neural.trained import CHAMPIONS, Trained
from potion_envs.catalogue import make_game
from potion_envs.parks.cards.as_json import cards_to_json
from potion_envs.parks.cards.file import load_cards
from potion_envs.parks.rules.solo import CHALLENGES
from potion_envs.parks.state import MODES

STANDARD, HARD = (cards_to_json(load_cards(name)) for name in ("standard", "hard"))
BIAS, ALLY = {"challenge": "biome-bias"}, {"challenge": "natures-ally"}
RANGE = {"cards": "generated:train"}
OTHER_CARDS = "on one card set"


def solo(options):
    return make_game("parks", **{"mode": "solo"} | options)


@pytest.mark.parametrize(
    ("mix", "played", "said"),
    [
        ([{}], BIAS, ["not trained for the challenge biome-bias"]),
        ([ALLY, {"mode": "base"}], BIAS, ["not trained for the challenge biome-bias"]),
        ([ALLY], {}, ["was trained for the challenge natures-ally"]),
        ([ALLY, BIAS | RANGE], BIAS, []),
        ([{}], {"cards": "hard"}, [OTHER_CARDS]),
        ([{}, BIAS], {"cards": "generated:3"}, [OTHER_CARDS]),
        ([{}], {"cards": HARD} | BIAS, ["biome-bias", OTHER_CARDS]),
        ([{"cards": HARD}], {"cards": "generated:test"}, [OTHER_CARDS]),
        ([{"cards": HARD}], {"cards": STANDARD}, [OTHER_CARDS]),
        ([{"cards": HARD}], {"cards": "hard"}, []),
        ([{}], {"cards": STANDARD}, []),
        ([RANGE], {"cards": HARD}, []),
        ([{}, {"cards": "hard"}], {"cards": "generated:3"}, []),
    ],
)
def test_what_a_policy_says(mix, played, said):
    training = Training(Objective("score"), tuple(solo(each).options for each in mix))
    policy = replace(load_policy(CHAMPIONS / "v1/parks-solo.safetensors"), training=training)
    with warnings.catch_warnings(record=True, action="always") as caught:
        Trained("mine", policy).policy_to_play(solo(played))
    assert len(caught) == len(said)
    assert all(words in str(each.message) for words, each in zip(said, caught, strict=True))


def test_a_policy_that_names_no_options_says_nothing():
    assert solo(BIAS | {"cards": "hard"}).unseen_by([{}]) == []


def test_a_range_of_sets_gets_one_sentence():
    with pytest.warns(UserWarning, match=OTHER_CARDS) as caught:
        evaluate("champion-v1", "parks", games=4, mode="solo", cards="generated:test")
    assert len({str(each.message) for each in caught}) == 1


@pytest.mark.parametrize("name", ["champion", "champion-v2"])
@pytest.mark.parametrize("cards", ["standard", "hard", "generated:3", HARD])
def test_the_champions_know_every_mode_and_challenge_on_any_cards(name, cards):
    agent = load_agent(name, "parks")
    for chosen in [{"mode": mode} for mode in MODES] + [{"challenge": c} for c in CHALLENGES]:
        game = make_game("parks", cards=cards, **chosen)
        assert game.unseen_by(agent.policy_for(game).trained_on) == []
