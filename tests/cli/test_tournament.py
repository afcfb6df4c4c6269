import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from potion_agents import tournament
from potion_agents.arena.stopping import handling
from potion_agents.arena.storage import saving
from potion_cli.main import app
from potion_envs.records import Record
from tests.arena.helpers import save_policy


def potions(words):
    return CliRunner().invoke(app, ["tournament", *words.split()], catch_exceptions=False)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_json_holds_the_librarys_results():
    run = potions("poison random greedy --players 5 --rounds 1 --games 30 --seed 3 --json")
    expected = tournament("poison", ["random", "greedy"], games=30, seed=3, players=5, rounds=1)
    assert run.stdout == expected.to_json() + "\n"


@pytest.mark.slow
def test_the_tables_show_names_as_they_are(tmp_path):
    (tmp_path / "[red]bot.py").write_text("def choose(view):\n    return view['legal'][0]")
    output = potions("poison [red]bot.py greedy --rounds 1 --games 20").stdout
    for part in ("20 games on 10 deals", "1. greedy", "2. [red]bot.py", "Head to head", "seat 3"):
        assert part in output


def test_entrants_can_be_named_and_one_can_anchor_the_ratings(tmp_path):
    (tmp_path / "rate=1").mkdir()
    save_policy(tmp_path / "rate=1" / "policy.safetensors")
    run = potions("poison base=greedy rate=1 b=rate=1 --anchor base --rounds 1 --games 3 --json")
    data = json.loads(run.stdout)
    assert (data["agents"], data["anchor"]) == (["base", "rate=1", "b"], "base")
    assert [line["rating"] for line in data["leaderboard"] if line["agent"] == "base"] == [0]
    assert "a is taken" in potions("poison a=greedy a=random").stderr
    assert "NAME=AGENT" in potions("poison =greedy").stderr


@pytest.mark.slow
def test_bots_that_hang_or_exit_while_loading_are_set_aside_and_named(tmp_path):
    (tmp_path / "spins.py").write_text("while True: pass")
    (tmp_path / "exits.py").write_text("import os; os._exit(0)")
    (tmp_path / "roams.py").write_text("import os; os.chdir('..'); 1 / 0")
    words = "poison spins.py roams.py exits.py greedy --rounds 1 --games 2 --load-timeout 1"
    run = potions(f"{words} --on-error random")
    assert (run.exit_code, "1. greedy" in run.stdout) == (0, True)
    assert "Set aside: spins.py (failed to load: it passed the time limit of 1 s" in run.stdout
    assert "Set aside: exits.py (failed to load: it ended its process)" in run.stdout


def test_solo_shows_differences_in_place_of_ratings():
    output = potions("parks random greedy --mode solo --games 20").stdout
    assert "greedy - random" in output
    assert "rating" not in output


def test_a_folder_in_use_is_refused_before_anything_is_played(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    run = potions("poison greedy --games 10000000 --out .")
    assert (run.exit_code, run.stderr) == (2, "Error: . is in use: choose a new or empty folder\n")
    assert "--records needs --out" in potions("poison greedy --records").stderr


@pytest.mark.long
def test_it_works_without_the_extras(tmp_path):
    code = (
        "import sys; sys.modules.update(dict.fromkeys(['pandas', 'matplotlib', 'ray']))\n"
        "from potion_cli.main import app\n"
        "app('tournament poison random greedy --games 4 --out out --records'.split(),"
        " standalone_mode=False)\n"
        "app('eval poison greedy --games 4'.split(), standalone_mode=False)\n"
        "app('tournament poison greedy --ray auto'.split())"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert {file.name for file in (tmp_path / "out").iterdir()} == {
        "results.json",
        "games.csv",
        "records",
        "replays",
        "index.html",
    }
    assert "Plots need the 'study' extra" in run.stderr
    assert "greedy in Poison" in run.stdout
    assert run.returncode == 1
    assert 'pip install ".[ray]"' in run.stderr.splitlines()[-1]


HANGING_BOT = """
import itertools, os, pathlib, re
pathlib.Path("pid").write_text(str(os.getpid()))
calls = itertools.count()

def choose(view):
    if next(calls) == 256 * 50 + 3:  # in the third chunk
        re.match("(a*)*b", "a" * 99)  # in C, where no other thread gets a turn
    return view["legal"][0]
"""


@pytest.mark.slow
def test_a_bot_that_hangs_is_stopped_and_named_and_the_finished_deals_are_saved(tmp_path):
    (tmp_path / "bot.py").write_text(HANGING_BOT)
    run = potions("poison bot.py --rounds 1 --move-timeout 1 --out out --decisions --json")
    assert (run.exit_code, json.loads(run.stdout)["deals"]) == (2, 256)
    assert "bot.py passed the time limit of 1 s for a move\nThat was in deal 259." in run.stderr
    assert (tmp_path / "out" / "results.json").read_text() == run.stdout
    assert pq.read_table(tmp_path / "out" / "decisions").num_rows == 256 * 50
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))


def test_ctrl_c_while_saving_says_what_was_kept(monkeypatch):
    def save(record, path):
        if path.name == "game-000002.json":
            signal.raise_signal(signal.SIGINT)
        path.touch()

    monkeypatch.setattr(Record, "save", save)
    monkeypatch.setattr(saving, "can_plot", lambda: False)
    with handling({signal.SIGINT: signal.default_int_handler}):
        run = potions("poison greedy --games 5 --out out --records --json")
    assert (run.exit_code, json.loads(run.stdout)["games"]) == (130, 5)
    assert (
        "Kept in out: games.csv, progress.jsonl, 2 files in records/, results.json\n" in run.stderr
    )


def test_cross_play_is_printed_and_plotted(tmp_path):
    output = potions("parks greedy random --mode coop --cross-play --games 4 --out out").stdout
    assert output.partition("Cross-play")[2].count("0.0% [0.0%, 97.5%]") == 4
    assert (tmp_path / "out" / "cross_play.png").read_bytes()[1:4] == b"PNG"


SIGNALLING_BOT = """
import itertools, pathlib
calls = itertools.count()

def choose(view):
    if next(calls) == 8000:  # later than the chunks that may run ahead of the first
        pathlib.Path("under-way").touch()
    return view["legal"][0]
"""


@pytest.mark.long
def test_ctrl_c_reports_and_saves_the_finished_deals(tmp_path):
    (tmp_path / "bot.py").write_text(SIGNALLING_BOT)
    words = "tournament poison bot.py greedy --rounds 1 --games 1000000 --jobs 2 --out out --json"
    with subprocess.Popen(
        [sys.executable, "-m", "potion_cli", *words.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        while run.poll() is None and not (tmp_path / "under-way").exists():
            time.sleep(0.05)
        os.killpg(run.pid, signal.SIGINT)  # as a terminal does: to the workers too
        output, errors = run.communicate(timeout=300)
    data = json.loads(output)
    assert (run.returncode, data["interrupted"]) == (130, True)
    assert "Traceback" not in errors
    assert f"first {data['deals']:,} deals" in errors
    assert (tmp_path / "out" / "results.json").read_text() == output
    assert (tmp_path / "out" / "games.csv").read_text().count("\n") == 1 + 4 * data["games"]
