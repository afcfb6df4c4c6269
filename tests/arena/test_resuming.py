"""A run that was stopped or killed goes on to the results of an unbroken one."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from typer.testing import CliRunner

from potion_agents import AgentError, tournament
from potion_agents.arena.running import executor
from potion_agents.arena.storage import saving
from potion_cli.main import app
from tests.arena.helpers import SHORT

pytestmark = pytest.mark.slow
SAMPLE = Path(__file__).parents[1] / "samples" / "progress-v1.jsonl"
# It fails after so many calls as the file `budget` says, and makes an illegal move now and then.
BOT = """
import itertools, os, pathlib, random, time
calls = itertools.count(1)
def choose(view):
    budget = pathlib.Path("budget")
    with open("calls", "a") as log:
        log.write(".")
    if budget.exists() and next(calls) > int(budget.read_text()):
        {failure}
    return "pass" if random.random() < {slips} else random.choice(view["legal"])
"""


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(saving, "can_plot", lambda: False)
    Path("bot.py").write_text(BOT.format(failure="raise TimeoutError", slips=0))


def potions(words):
    return CliRunner().invoke(app, words.split(), catch_exceptions=False)


def contents(folder):
    files = (file for file in Path(folder).rglob("*") if file.is_file())
    return {file.relative_to(folder): file.read_bytes() for file in files}


def calls_since_asked():
    made = len(Path("calls").read_text())
    Path("calls").unlink()
    return made


@pytest.mark.long
@pytest.mark.parametrize(
    ("words", "budget"),
    [
        ("eval poison bot.py --rounds 1 --games 8 --records", 170),
        ("tournament poison bot.py greedy --rounds 1 --games 6 --records --decisions", 70),
        ("benchmark bot.py --share 0.001 --task poison-4 --task poison-6", 400),
    ],
)
def test_a_stopped_run_is_finished_without_playing_anything_twice(words, budget):
    whole, all_calls = potions(f"{words} --out whole"), calls_since_asked()
    Path("budget").write_text(str(budget))
    stopped = potions(f"{words} --out out")
    assert (stopped.exit_code, "add --resume" in stopped.stderr) == (2, True)
    assert "holds an unfinished run" in potions(f"{words} --out out").stderr
    Path("budget").unlink(), calls_since_asked()
    assert potions(f"{words} --out out --resume").stdout == whole.stdout
    assert contents("out") == contents("whole")
    assert calls_since_asked() < all_calls
    assert "it has finished" in potions(f"{words} --out out --resume").stderr


@pytest.mark.long
def test_a_killed_run_keeps_its_games_and_faults():
    Path("bot.py").write_text(
        BOT.format(failure="budget.rename('hangs'), time.sleep(99)", slips=0.1)
    )
    words = "tournament poison bot.py greedy --rounds 1 --games 260 --on-error random"
    whole, all_calls = potions(f"{words} --out whole"), calls_since_asked()
    Path("budget").write_text("6450")
    with subprocess.Popen([sys.executable, "-m", "potion_cli", *words.split(), "--out=out"]) as run:
        while run.poll() is None and not Path("hangs").exists():
            time.sleep(0.05)
        run.kill()
    with Path("out/progress.jsonl").open("a") as journal:
        journal.write('\n{"contest": "2", "start": 128, "sco')
    calls_since_asked()
    assert potions(f"{words} --out out --resume --jobs 2").stdout == whole.stdout
    assert contents("out") == contents("whole")
    assert calls_since_asked() == all_calls - 256 * 25


def test_a_slow_bot_loses_only_the_deal_in_play(monkeypatch):
    monkeypatch.setattr(executor, "_CHUNK_SECONDS", 0)
    Path("budget").write_text(str(10 * 50 - 3))
    with pytest.raises(AgentError) as caught:
        tournament("poison", ["bot.py", "greedy"], games=20, **SHORT)
    assert caught.value.results.deals == 9


def test_other_entrants_or_options_are_refused_and_change_nothing():
    Path("budget").write_text("70")
    words = "tournament poison bot.py greedy --rounds 1 --games 6 --out out"
    potions(words)
    before = contents("out")
    for changed, cause in [
        (f"{words} --seed 1", "seed 0, not 1"),
        (f"{words} --players 5", "options players 4, not 5"),
        (f"{words} --on-error random", "playing on False, not True"),
        (words.replace("greedy", "random"), "entrants ['bot.py', 'greedy'], not"),
        (words.replace("bot.py greedy", "greedy bot.py"), "entrants"),
        (words.replace("tournament", "eval").replace("greedy", ""), "cannot be resumed"),
    ]:
        assert cause in potions(f"{changed} --resume").stderr
    Path("bot.py").write_text(Path("bot.py").read_text() + "# edited")
    assert "bot.py checksum" in potions(f"{words} --resume").stderr
    assert contents("out") == before
    assert "resume needs out" in potions("tournament poison greedy --resume").stderr


def fears_sevens(view):
    return "pass" if view["legal"][0].startswith("red 7") else view["legal"][0]


def sample_run(bot, **more):
    options = {"games": 6, "records": True, "on_error": "random", **SHORT}
    return tournament("poison", {"mine": bot, "greedy": "greedy"}, **options, **more)


def test_the_sample_of_the_format_is_resumed():
    asked = []

    def counted(view):
        return asked.append(view) or fears_sevens(view)

    counted.name = "fears_sevens"
    Path("out").mkdir()
    shutil.copy(SAMPLE, "out/progress.jsonl")
    resumed, whole = sample_run(counted, out="out", resume=True), sample_run(fears_sevens)
    assert json.loads(resumed.to_json()) == json.loads(whole.to_json())
    assert [bytes(each) for each in resumed.records()] == [bytes(each) for each in whole.records()]
    assert len(asked) == 2 * 50


def test_a_resumed_team_keeps_the_animals_that_it_healed():
    def stop(done, _):
        if done:
            raise KeyboardInterrupt

    options = {"games": 2048, "mode": "coop"}
    assert tournament("parks", ["greedy"], out="out", on_progress=stop, **options).games == 1024
    resumed = tournament("parks", ["greedy"], out="out", resume=True, **options)
    assert resumed.by_game().equals(tournament("parks", ["greedy"], **options).by_game())
    assert resumed.leaderboard[0].healed > 0
