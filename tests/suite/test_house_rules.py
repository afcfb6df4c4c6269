"""House rules go wherever options go, and keep within the frozen spaces."""

import json
import warnings
from dataclasses import replace

import gymnasium
import pytest
from typer.testing import CliRunner

from potion_agents import evaluate
from potion_agents.arena.comparison import compare
from potion_agents.neural.policy import load_policy
from potion_agents.neural.trained import CHAMPIONS, Trained
from potion_cli.main import app
from potion_envs.catalogue import make_game
from potion_envs.records import load_record
from tests.playing import every_house_rule, known_to, lively, snapshots
from tests.suite.test_knowledge import assert_within_box, redrawn
from tests.suite.test_views import assert_round_trip


@every_house_rule
def test_views_records_and_pictures(module, options, tmp_path):
    for number, env in enumerate(snapshots(module.env(**lively(module, options)), 0, every=23)):
        seat = number % options["players"]
        assert_round_trip(module, env, seat)
        assert known_to(redrawn(env, seat, seed=number), seat) == known_to(env, seat)
    assert env.game.title in env.game.text(env.view(0))
    assert env.picture(0).startswith("<svg")
    env.record().save(tmp_path / "game.json")
    *_, last = load_record(tmp_path / "game.json").views(0)
    assert last == env.view(0)


@every_house_rule
def test_observations_keep_within_their_box_and_nothing_is_compiled_anew(module, options):
    batch = module.batch(8, seed=0, **options)
    assert_within_box(batch, "greedy", steps=200)
    assert len(batch.game.kernels.advance.signatures) == 1


@pytest.mark.parametrize(
    ("game", "flags", "options"),
    [
        (
            "poison",
            "--players 2 --limit 8 --deck 4x2,7x3",
            {"players": 2, "limit": 8, "deck": [4, 4, 7, 7, 7]},
        ),
        (
            "parks",
            "--days 2 --inventory 7 --no-abilities",
            {"days": 2, "inventory": 7, "abilities": False},
        ),
    ],
)
def test_the_command_and_gymnasium_take_them(game, flags, options):
    words = f"eval {game} greedy --against random --games 12 --json {flags}".split()
    score = json.loads(CliRunner().invoke(app, words).stdout)["score"]
    assert score == evaluate("greedy", game, "random", games=12, **options).score
    assert score != evaluate("greedy", game, "random", games=12).score
    env = gymnasium.make(f"potions/{game.capitalize()}-v0", **options)
    env.reset(seed=0)
    assert env.unwrapped.view()["options"] == make_game(game, **options).options


@pytest.mark.parametrize(
    ("game", "trained", "played", "unseen"),
    [
        ("poison", {}, {"players": 3, "rounds": 9, "limit": 13}, []),
        ("poison", {}, {"players": 2}, ["without the short deal for two"]),
        ("poison", {}, {"edition": "mini"}, ["for the edition zaubertraenke"]),
        ("poison", {"players": 2, "limit": 9}, {"players": 2, "limit": 9}, []),
        ("poison", {"limit": 9}, {"deck": "7 x3"}, ["with limit=9", "with the standard deck"]),
        ("parks", {}, {"players": 5}, []),
        ("parks", {}, {"days": 5, "inventory": 6, "abilities": True}, []),
        ("parks", {}, {"days": 6}, ["with the standard days"]),
        ("parks", {}, {"players": 5, "days": 5}, ["with the standard days"]),
        (
            "parks",
            {"abilities": False},
            {"inventory": 5},
            ["standard inventory", "abilities=False"],
        ),
    ],
)
def test_the_rules_that_an_agent_never_saw(game, trained, played, unseen):
    rules = make_game(game, **played)
    phrases = rules.unseen_rules(make_game(game, **trained).options)
    assert len(phrases) == len(unseen)
    assert all(part in phrase for part, phrase in zip(unseen, phrases, strict=True))
    assert rules.unseen_rules({}) == []


def test_a_policy_is_measured_under_its_own_house_rules():
    options = make_game("parks", mode="solo", days=1, inventory=8, abilities=False).options
    policy = replace(load_policy(CHAMPIONS / "v1/parks-solo.safetensors"), options=options)
    assert compare(Trained("own", policy), "parks", "greedy", games=2).game.options == options


def test_a_trained_agent_warns_of_them():
    policy = CHAMPIONS / "v1/poison-zaubertraenke.safetensors"
    with pytest.warns(UserWarning, match="the standard limit, and may play badly with limit=10"):
        evaluate(policy, "poison", games=4, rounds=1, limit=10)
    with warnings.catch_warnings(action="error"):
        evaluate(policy, "poison", games=4, rounds=1, limit=13)
