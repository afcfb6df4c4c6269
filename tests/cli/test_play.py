import re
import sys

import pytest
from typer.testing import CliRunner

from potion_agents import load_agent
from potion_cli.main import app
from potion_cli.table.session import Session
from potion_envs.catalogue import make_game
from potion_envs.records import load_record
from potion_envs.util import extras

POISON = "poison --players 3 --rounds 1 --seed 2 --against random"


def play(words, typed=""):
    return CliRunner().invoke(app, ["play", *words.split()], typed, catch_exceptions=False)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.parametrize(
    "options",
    [
        "poison --players 3 --rounds 2 --edition classic --seat 2",
        "parks --players 2",
        "parks --mode solo",
        "parks --mode coop --players 3",
        "parks --mode draft --players 2",
    ],
)
def test_a_whole_game_is_played_explained_and_saved(options):
    result = play(f"{options} --against random --seed 1 --save game.json", "1\n" * 400)
    record = load_record("game.json")
    *_, end = record.views()
    assert result.exit_code == 0
    assert end["over"]
    for line in record.game.display.scoring(end):
        assert line in result.stdout.partition("Game over")[2]


def test_the_champion_is_the_default_opponent_and_adviser():
    shown = play("poison --seed 1 --save game.json", "h\n").stdout
    record = load_record("game.json")
    *_, view = record.views(0)
    advised = load_agent("champion", "poison").choose(view)
    words = {choice.move: choice.words for choice in record.game.display.choices(view)}
    assert record.players == ["person", "champion", "champion", "champion"]
    assert re.search(r"Hint: \d+\. (.*)", shown)[1] == words[advised]


def test_the_same_seed_gives_the_same_game_with_or_without_hints():
    play(f"{POISON} --save plain.json", "1\n" * 20)
    play(f"{POISON} --hint random --save hinted.json", "h\n1\n" * 20)
    assert load_record("plain.json").moves == load_record("hinted.json").moves


def test_a_mistake_asks_again():
    mistakes = ["", "0", "99", "-1", "1.5", "red 9 in 0", "\N{SUPERSCRIPT TWO}", "9" * 5000]
    result = play(POISON, "\n".join([*mistakes, " 1 ", "q\n"]))
    assert result.stdout.count("That is not a move here") == len(mistakes)
    assert result.stdout.count("You played") == 1


def test_a_hint_is_the_advisers_move(tmp_path):
    (tmp_path / "last.py").write_text("def choose(view):\n    return view['legal'][-1]\n")
    shown = play(f"{POISON} --hint last.py", "h\n").stdout
    assert f"Hint: {re.findall(r'(?m)^ +([0-9]+[.] Play.*)', shown)[-1]}" in shown


@pytest.mark.parametrize("ending", ["q\n", ""])
def test_quitting_early_saves(ending):
    assert play(f"{POISON} --against greedy --save game.json", f"1\n1\n{ending}").exit_code == 0
    record = load_record("game.json")
    assert record.players == ["person", "random", "greedy"]
    assert [view["turn"] for view in record.views()].count(0) == 3


@pytest.mark.parametrize(("fault", "code"), [("KeyboardInterrupt", 130), ("KeyError", 2)])
def test_an_interruption_or_a_failing_agent_loses_nothing(fault, code, tmp_path):
    (tmp_path / "bot.py").write_text(
        f"def choose(view):\n    if len(view['hand']) < 15:\n        raise {fault}\n"
        "    return view['legal'][0]\n"
    )
    assert play(f"{POISON} --against bot.py --save game.json", "1\n" * 20).exit_code == code
    *_, last = load_record("game.json").views()
    assert (last["turn"], last["hand_sizes"][2]) == (2, 14)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("chess", "the game must be one of"),
        (f"{POISON} --seat 3", "the seat must be"),
        (f"{POISON} --seed -1", "seed must be"),
        (f"{POISON} --hint gredy", "Did you mean greedy?"),
        (f"{POISON} --against random --against random", "too many"),
        (f"{POISON} --save kept.json", "already exists"),
        (f"{POISON} --save nowhere/game.json", "No such file"),
    ],
)
def test_bad_input_is_refused_before_the_game(words, cause, tmp_path):
    (tmp_path / "kept.json").write_text("mine")
    result = play(words, "1\n")
    assert result.exit_code != 0
    assert cause in result.stderr
    assert not result.stdout
    assert (tmp_path / "kept.json").read_text() == "mine"


def test_the_web_names_its_extra(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    assert "[web]" in play(f"{POISON} --web").stderr


def test_secret_moves_are_told_only_when_they_are_revealed():
    game = make_game("parks", players=3)
    first = next(Session(game, ["random"], adviser="random", seed=4).record.views())["first"]
    session = Session(game, ["random"], adviser="random", seed=4, seat=(first + 2) % 3)
    assert len(session.record.moves) == 2
    assert session.history == []
    session.play("pass card 0")
    assert [line.split(" passed ")[0] for line in session.history[:3]] == [
        "You",
        f"Seat {first}",
        f"Seat {(first + 1) % 3}",
    ]
    assert session.history[-1].startswith("Day 1 of 5, roll 1 of 3: the dice show")
    told = len(session.history)
    session.play(session.choices()[0].move)
    assert [line.split()[0] for line in session.history[told:]] == ["You"]
    moves_so_far = len(session.record.moves)
    session.play("done")
    deeds = [line for line in session.history if line.startswith(("You", "Seat"))]
    assert len(deeds) == moves_so_far + 1 < len(session.record.moves)
