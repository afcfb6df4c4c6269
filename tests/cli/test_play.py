import re
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from potion_agents import load_agent
from potion_cli.main import app
from potion_cli.table.session import Session
from potion_cli.table.terminal import end_session
from potion_envs.aec import Env
from potion_envs.catalogue import make_game
from potion_envs.drawing.display import addressed
from potion_envs.records import load_record
from potion_envs.util import extras
from tests.pictures.games import played

POISON = "poison --players 3 --rounds 1 --seed 2 --against random"


def play(words, typed=""):
    return CliRunner().invoke(app, ["play", *words.split()], typed, catch_exceptions=False)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.slow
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
    for line in record.game.display.scoring(addressed(end, record.players.index("person"))):
        assert line in result.stdout.partition("Game over")[2]


def test_the_champion_is_the_default_opponent_and_master_the_adviser():
    shown = play("poison --seed 1 --save game.json", "h\n").stdout
    record = load_record("game.json")
    *_, view = record.views(0)
    advised = load_agent("master", "poison", seed=2).choose(view)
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


@pytest.mark.parametrize(
    ("fault", "code"), [("os.kill(os.getppid(), 2), time.sleep(9)", 130), ("raise KeyError", 2)]
)
def test_an_interruption_or_a_failing_agent_loses_nothing(fault, code, tmp_path):
    (tmp_path / "bot.py").write_text(
        f"import os, time\ndef choose(view):\n    if len(view['hand']) < 15:\n        {fault}\n"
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


def test_a_match_shows_each_rounds_end_and_the_points_by_round():
    shown = play(
        "poison --players 3 --rounds 2 --against random --save game.json", "1\n" * 40
    ).stdout
    views = list(load_record("game.json").views())
    first = next(view["scores"] for view in views if view["round"] == 1)
    table = [line.split() for line in shown.partition("Points by round")[2].splitlines()]
    assert shown.index("Round 1 is over.") < shown.index("You lose") < shown.index("round 2 of 2")
    assert ["Round", "1", *map(str, first)] in table
    assert ["Total", *map(str, views[-1]["scores"])] in table


@pytest.mark.slow
@pytest.mark.parametrize("game", [POISON, "parks --players 2 --seed 2 --seat 1 --against random"])
def test_a_resumed_game_is_the_game_that_was_never_left(game):
    play(f"{game} --save whole.json", "1\n" * 300)
    assert "potions play --resume parts.json" in play(f"{game} --save parts.json", "1\n" * 7).stdout
    assert play("--resume parts.json", "1\n" * 300).exit_code == 0
    assert Path("parts.json").read_bytes() == Path("whole.json").read_bytes()


@pytest.mark.parametrize("more_moves", [0, 2])
def test_a_table_left_open_neither_undoes_a_resumed_game_nor_loses_its_own(more_moves, capsys):
    game, file = make_game("poison", players=3, rounds=1), Path("game.json")
    left_open = Session(game, ["random"], adviser="random", seed=2, save_to=file)
    assert "Game over" in play("--resume game.json", "1\n" * 20).stdout
    finished = file.read_bytes()
    for _ in range(more_moves):
        left_open.play(left_open.view["legal"][-1])
    end_session(left_open)
    assert file.read_bytes() == finished
    assert sorted(each.name for each in Path().iterdir()) == ["game-2.json", "game.json"]
    assert load_record("game-2.json").moves == left_open.record.moves
    assert "changed elsewhere, so this game is kept in game-2.json" in capsys.readouterr().out


def test_a_record_that_changes_while_it_is_being_resumed_is_left_alone(tmp_path):
    play(f"{POISON} --save game.json", "1\n")
    (tmp_path / "bot.py").write_text(
        "import pathlib\npathlib.Path('game.json').write_text('theirs')\n"
        "def choose(view):\n    return view['legal'][0]\n"
    )
    assert "--resume game-2.json" in play("--resume game.json --against bot.py").stdout
    assert Path("game.json").read_text() == "theirs"


def test_another_players_record_is_taken_over_without_being_changed():
    env = Env(make_game("poison", players=3, rounds=1))
    env.reset(1)
    env.reset(options={"dealer": 0})
    env.record(["random", "greedy", "bot.py"]).save("theirs.json")
    before = Path("theirs.json").read_bytes()
    assert "--seat" in play("--resume theirs.json").stderr
    assert "--against" in play("--resume theirs.json --seat 1").stderr
    assert "Game over" in play("--resume theirs.json --seat 2", "1\n" * 20).stdout
    play("--resume theirs.json --seat 1 --against random --save mine.json")
    assert next(load_record("mine.json").views(1)) == env.view(1)
    assert Path("theirs.json").read_bytes() == before


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("", "name a game"),
        ("--resume absent.json", "does not exist"),
        ("parks --resume game.json", "is a game of poison"),
        ("--resume game.json --players 4", "--players cannot change"),
        ("--resume game.json --seed 4", "--seed cannot change"),
    ],
)
def test_a_resumption_that_cannot_be_is_refused(words, cause):
    play(f"{POISON} --save game.json")
    result = play(words)
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_failed_save_is_not_called_saved(tmp_path):
    (tmp_path / "saves").mkdir()
    (tmp_path / "bot.py").write_text(
        "import shutil\ndef choose(view):\n    shutil.rmtree('saves', ignore_errors=True)\n"
        "    return view['legal'][0]\n"
    )
    result = play(f"{POISON} --hint bot.py --save saves/game.json", "h\n1\n1\n")
    assert result.exit_code == 1
    assert result.stdout.count("You played") == 2
    assert "is saved" not in result.stdout.partition("Your move")[2]
    assert "The game is not saved" in result.stderr


def test_the_line_to_resume_names_what_the_record_cannot(tmp_path):
    (tmp_path / "bot.py").write_text("def choose(view):\n    return view['legal'][0]\n")
    shown = play(f"{POISON} --against bot.py --hint greedy --save game.json", "1\n").stdout
    # It is said before the first move too, for a terminal that is closed without a word.
    at_first, words = re.findall("To go on: potions play (.*)", shown)
    assert shown.index(at_first) < shown.index("Your move") and at_first == words
    assert words == "--resume game.json --against random --against bot.py --hint greedy"
    assert "Game over" in play(words, "1\n" * 20).stdout


def test_a_gift_that_forces_a_swap_can_be_cancelled():
    record = played("awkward-coop-5")
    gift, view = next((n - 1, v) for n, v in enumerate(record.views()) if v["swap"])
    players = ["person" if seat == view["turn"] else "random" for seat in range(5)]
    replace(record, moves=record.moves[:gift], players=players).save("game.json")
    shown = play("--resume game.json", f"{record.moves[gift]}\nc\n").stdout
    assert "(forces a swap" in shown and "c to cancel" in shown
    assert load_record("game.json").moves == record.moves[:gift]


def test_a_payment_can_be_cancelled_even_after_a_resumption():
    record = played("awkward-base-5")
    pay, view = next(
        (n, v) for n, v in enumerate(record.views()) if v["payment"] and v["payment"]["paid"]
    )
    players = ["person" if seat == view["turn"] else "random" for seat in range(5)]
    replace(record, moves=record.moves[:pay], players=players).save("game.json")
    play("--resume game.json", "c\n")
    assert load_record("game.json").moves == record.moves[: pay - 2]
