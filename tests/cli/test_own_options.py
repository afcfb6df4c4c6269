"""A policy and the options that it was trained with."""

import json
from dataclasses import asdict, replace

import pytest
from typer.testing import CliRunner

from potion_agents import evaluate, exploitability
from potion_agents.neural.policy import load_policy
from potion_agents.neural.trained import CHAMPIONS
from potion_cli.main import app


def evaluated(game, variant, flags=""):
    policy = CHAMPIONS / "v1" / f"{game}-{variant}.safetensors"
    words = ["eval", game, str(policy), "--against", "greedy", "--games", "2", *flags.split()]
    return CliRunner().invoke(app, words).output


@pytest.mark.parametrize(
    ("game", "variant", "flags", "played"),
    [
        ("poison", "classic", "", "(classic, 4 players)"),
        ("poison", "classic", "--players 5", "(classic, 5 players)"),
        ("parks", "solo", "", "(solo, 1 player)"),
        ("parks", "draft", "--players 2", "(draft, 2 players)"),
    ],
)
def test_eval_takes_the_policys_own_options(game, variant, flags, played):
    output = evaluated(game, variant, flags)
    assert played in output
    assert "Warning" not in output


@pytest.mark.parametrize("flags", ["--mode base", "--players 3"])
def test_flags_override_them_with_a_warning(flags):
    output = evaluated("parks", "solo", flags)
    assert "(base, 3 players)" in output
    assert "was trained for the mode solo, and may play base badly" in output


def test_another_edition_warns_in_python_too():
    with pytest.warns(UserWarning, match="trained for the edition classic"):
        evaluate(CHAMPIONS / "v1/poison-classic.safetensors", "poison", games=4, rounds=1)


def test_exploitability_takes_them_as_eval_does(tmp_path):
    policy = load_policy(CHAMPIONS / "v1/poison-classic.safetensors", "poison")
    options = {"players": 2, "edition": "classic", "rounds": 1, "deck": {"red 7": 3, "poison": 2}}
    replace(policy, options=options).save(file := tmp_path / "small.safetensors")
    for flags, changes in ("", {}), ("--players 3", {"players": 3}):
        words = ["exploitability", "poison", str(file), "--json", "--temperature", "1"]
        printed = json.loads(CliRunner().invoke(app, words + flags.split()).stdout)
        assert printed == asdict(exploitability(file, "poison", temperature=1, **options | changes))
