import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

from potion_agents import evaluate
from potion_agents.arena.comparison import compare
from potion_agents.reports.console import compile_notice, friendly
from potion_cli.main import COMMANDS, app
from potion_envs.records import load_record
from tests.arena.helpers import first_move


def potions(words):
    return CliRunner().invoke(app, ["eval", *words.split()], catch_exceptions=False)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def as_json(result):
    return json.loads(json.dumps(asdict(result)))


def test_json_holds_the_librarys_results():
    words = "poison heuristic --players 3 --rounds 1 --games 50 --seed 4 --json"
    expected = {
        name: as_json(evaluate("heuristic", "poison", name, games=50, seed=4, players=3, rounds=1))
        for name in ("random", "greedy", "heuristic")
    }
    assert json.loads(potions(f"{words} --against random").stdout) == expected["random"]
    assert json.loads(potions(words).stdout) == expected["greedy"] | {"rows": expected}


def test_the_table_has_a_row_for_each_baseline(capsys):
    output = potions("poison greedy --games 40").stdout
    title, _, _, *rows = output.splitlines()
    assert "greedy in Poison (zaubertraenke, 4 players): 40 games" in title
    assert [row.split()[0] for row in rows] == ["random", "greedy", "heuristic"]
    assert rows[1].split()[1] == "25.0%"
    assert max(map(len, rows)) <= 80
    compare("greedy", "poison", games=40).print()
    assert capsys.readouterr().out == output


def test_solo_shows_the_others_own_results():
    run = potions("parks greedy --mode solo --against random --games 9 --json")
    own, other = (evaluate(name, "parks", games=9, mode="solo") for name in ("greedy", "random"))
    assert json.loads(run.stdout) == as_json(own) | {"rows": {"random": as_json(other)}}


def test_co_op_adds_a_team_of_the_agent_itself():
    _, heading, _, *rows = potions("parks greedy --mode coop --games 3").stdout.splitlines()
    assert heading.split() == ["with", "win", "rate", "healed"]
    assert [row.split()[0] for row in rows] == ["random", "greedy", "heuristic", "itself"]


def test_against_is_given_once_for_each_seat():
    run = potions("poison greedy --players 3 --against heuristic --against random --games 9 --json")
    expected = evaluate("greedy", "poison", ["heuristic", "random"], games=9, players=3)
    assert json.loads(run.stdout) == as_json(expected)


@pytest.mark.slow
def test_a_faulty_bot_is_measured_and_every_row_is_saved(tmp_path):
    (tmp_path / "bot.py").write_text("def choose(view):\n    return 'pass'")
    run = potions("poison bot.py --rounds 1 --games 4 --on-error random --out out --records --json")
    printed, saved = json.loads(run.stdout), json.loads((tmp_path / "out/results.json").read_text())
    assert (run.exit_code, printed["faults"], printed["faults_by_agent"][0]["count"]) == (
        0,
        50,
        150,
    )
    assert saved.items() > printed.items()
    sample = json.loads((Path(__file__).parents[1] / "samples/evaluation-v2.json").read_text())
    assert saved.keys() - {"rows", "faults_by_agent"} == sample.keys()
    assert (saved["format"], saved["version"]) == (sample["format"], sample["version"])
    games = pd.read_csv("out/games.csv")
    own = games[games.agent == "bot.py"]
    assert own.score.groupby(own.game // 4).mean().tolist() == [
        row["score"] for row in printed["rows"].values()
    ]
    for number in (0, 5, 11):
        record, seats = (
            load_record(f"out/records/game-{number:06}.json"),
            games[games.game == number],
        )
        *_, end = record.views()
        assert (record.players, end["scores"]) == (seats.agent.tolist(), seats.score.tolist())
    assert "bot.py had 150 moves replaced" in (tmp_path / "out/index.html").read_text()


RUDE_BOT = """
import itertools, os
print("loading")
os.write(1, b"loading\\n")
games = itertools.count()

def choose(view):
    if len(view["hand"]) == 1:
        os.write(1, b"hm\\n")
        if next(games) == 40 + 32:  # in the second chunk of the second row
            os._exit(0)
    return view["legal"][0]
"""


@pytest.mark.slow
def test_a_bot_can_neither_write_into_the_json_nor_end_the_command(tmp_path, capfd):
    (tmp_path / "bot.py").write_text(RUDE_BOT)
    run = potions("poison bot.py --rounds 1 --games 40 --json")
    data = json.loads(run.stdout)
    assert (run.exit_code, data["interrupted"], data["games"]) == (1, True, 4)
    assert list(data["rows"]) == ["random", "greedy"]
    expected = evaluate(first_move, "poison", "random", games=40, rounds=1)
    assert data["rows"]["random"] == as_json(expected)
    assert "the agent bot.py ended its process while choosing a move" in run.stderr
    written = capfd.readouterr()
    assert (written.out, written.err.count("loading"), written.err.count("hm")) == ("", 2, 73)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("chess greedy", "the game must be one of poison, parks"),
        ("poison [bold]x[/nope]", "'[bold]x[/nope]'"),
        ("poison greedy --against nobody", "'nobody'"),
        ("poison greedy --mode solo", "poison has no option 'mode'"),
        ("poison greedy --records", "--records needs --out"),
        ("poison greedy --on-error skip", "on_error must be one of stop, random"),
        ("poison greedy --games 0", "games must be"),
        ("poison greedy --seed -1", "seed must be"),
        ("parks greedy --cards gone\x1b[2J.csv", "gone\\x1b[2J.csv"),
    ],
)
def test_bad_input_gets_one_line(words, message):
    run = potions(words)
    assert (run.exit_code, run.stdout, len(run.stderr.splitlines())) == (2, "", 1)
    assert message in run.stderr


@pytest.mark.parametrize(
    ("error", "code", "message"),
    [
        (KeyboardInterrupt(), 130, "Interrupted.\n"),
        (PermissionError(13, "Permission denied", "out"), 1, "Error: out: Permission denied\n"),
        (ModuleNotFoundError("this needs ray"), 1, "Error: this needs ray\n"),
    ],
)
def test_other_failures_get_one_line(error, code, message, capsys):
    with pytest.raises(SystemExit) as caught, friendly():
        raise error
    assert (caught.value.code, capsys.readouterr().err) == (code, message)


def test_compiling_is_announced_once(capsys):
    import numba

    with compile_notice():
        add = numba.njit(lambda number: number + 1)
        assert capsys.readouterr().err == ""
        assert (add(1), add(1.5)) == (2, 2.5)
    assert capsys.readouterr().err.count("Compiling") == 1


def test_help_imports_nothing_heavy():
    code = "import sys, potion_cli.main; print({'numpy', 'numba', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS)
def test_a_commands_help_loads_no_compiler_and_only_training_needs_its_package(command):
    code = (
        "import sys; from potion_cli.main import COMMANDS, app\n"
        f"app([{command!r}, '--help'], standalone_mode=False)\n"
        "print(*sorted({'numba', 'torch', 'potion_training'} & set(sys.modules)), end='.')"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()[-1]
    assert loaded == ("potion_training." if command == "train" else ".")
