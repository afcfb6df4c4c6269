"""Consoles that lack characters, and shells other than POSIX's."""

import io
import sys
from contextlib import redirect_stdout

import pytest
from typer.testing import CliRunner

from potion_agents.reports.console import command_line, friendly, print_table, with_interval
from potion_cli.main import app
from potion_envs import parks_v0, poison_v0
from potion_envs.catalogue import make_game
from tests.card_sets import CHEAP


def written(encoding, action):
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    with redirect_stdout(stream):
        action()
    stream.seek(0)
    return stream.read()


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["Zoë", r"\u0416\u2605"]),
        ("ascii", [r"Zo\xeb", r"\u0416\u2605"]),
        ("utf-8", ["Zoë", "Ж★"]),
    ],
)
def test_a_table_spells_out_what_the_console_lacks_and_stays_aligned(encoding, names):
    table = ("Ж", ["Ж", "wins"], [["Zoë", "1"], ["Ж★", "22"]])
    rows = written(encoding, lambda: print_table(*table)).splitlines()[-2:]
    assert [row.replace("|", "").split() for row in rows] == [[names[0], "1"], [names[1], "22"]]
    assert len(rows[0]) == len(rows[1])


def test_a_human_render_leaves_out_the_signs_but_no_cards_name():
    cards = CHEAP | {"cards": [c | {"name": f"Ж{n}"} for n, c in enumerate(CHEAP["cards"])]}
    env = parks_v0.env(cards=cards, render_mode="human")
    text = written("cp1252", lambda: env.reset(0))
    assert r"\u0416" in text
    assert "\\" not in text.replace(r"\u0416", "")


def test_a_replay_on_such_a_console(tmp_path):
    env = poison_v0.env(players=3)
    env.reset(0)
    env.record(["Ж", "b", "c"]).save(tmp_path / "game.json")
    result = CliRunner(charset="cp1252").invoke(app, ["replay", str(tmp_path / "game.json")])
    assert result.exit_code == 0
    assert r"Seat 0 (\u0416)" in result.output
    assert "Cauldron 0  red" in result.output


@pytest.mark.parametrize(
    ("platform", "word", "quoted"),
    [
        ("linux", "my runs/a", "'my runs/a'"),
        ("win32", r"runs\a", r"runs\a"),
        ("win32", r"my runs\a", r'"my runs\a"'),
        ("win32", r"R&D\100%", r"R^&D\100^%"),
    ],
)
def test_a_command_is_quoted_for_the_platforms_shell(platform, word, quoted, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        line = command_line("potions", "train", "--resume", word)
    assert line == f"potions train --resume {quoted}"


def refuse():
    make_game("poison", players=9)


def go_wrong():
    with_interval(1.0, (0.0, 2.0), "no such style")


def refuse_in_a_script():
    raise ValueError("my own flag is wrong")


@pytest.mark.parametrize(
    ("action", "code", "words"),
    [
        (refuse, 2, "Error: players must be"),
        (refuse_in_a_script, 2, "Error: my own flag"),
        (go_wrong, 1, "a bug in Potion Zoo"),
    ],
)
def test_a_bug_is_not_called_bad_input_and_debugging_shows_either(
    action, code, words, capsys, monkeypatch
):
    with pytest.raises(SystemExit) as stop, friendly():
        action()
    assert stop.value.code == code
    assert words in capsys.readouterr().err
    monkeypatch.setenv("POTIONS_DEBUG", "1")
    with pytest.raises(ValueError), friendly():
        action()
