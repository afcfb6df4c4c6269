"""A run's folder makes nothing run code, and a refused resume changes nothing."""

import json
import shlex
import shutil
import signal
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from potion_cli.main import app
from potion_training import compare, resume, train
from potion_training.command import FolderFlags, print_results, train_from_flags
from potion_training.flags import GameFlags
from potion_training.run.folder import read_plan, sole_use
from potion_training.settings import Settings
from tests.training.runs import ROOT, TINY, TINY_FLAGS, checkpoint, stop_halfway

pytestmark = pytest.mark.slow

QUICK = TINY | {"rounds": 1, "steps": 512}
SOURCE = """
open("imported", "w").close()
def shaping(step): return 1 * step.rewards
def choose(view): return view["legal"][0]
"""


@pytest.fixture(autouse=True)
def beside_the_code(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("potion_training.run.loop.learning_curve", lambda *_: b"")
    Path("mine.py").write_text(SOURCE)


def potions(*words):
    return CliRunner().invoke(app, list(words), env={"COLUMNS": "200"})


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("[!.]*") if file.is_file()}


@pytest.mark.parametrize(
    ("setting", "flag"),
    [(name, f"--{name}") for name in ("network", "shaping", "loss", "against", "judge", "imitate")]
    + [("start_from", "--from")],
)
@pytest.mark.parametrize("name", ["mine.py:choose", "mine:choose"])
def test_code_that_only_the_folder_names_is_never_imported(setting, flag, name):
    run = shutil.copytree(ROOT / "tests/samples/run-v3", Path("run"))
    stored = json.loads((run / "settings.json").read_text())
    stored["settings"] |= {setting: [name] if setting == "against" else name, "steps": 512}
    (run / "settings.json").write_text(json.dumps(stored))
    before = contents(run)
    with pytest.raises(ValueError, match=f"train --resume run {flag} {name} --steps 2048$"):
        resume(run, steps=2048)
    compare([run], games=4)
    print_results(run, games=4)
    assert contents(run) == before and not Path("imported").exists()


@pytest.mark.long
def test_the_line_at_a_stop_and_the_refusal_give_a_command_that_goes_on(monkeypatch):
    flags = [flag for flag in TINY_FLAGS if "judge" not in flag] + ["--rounds=1", "--out=a run"]
    own = ["--shaping=mine.py:shaping", "--against=mine.py", "--against=easy"]
    with monkeypatch.context() as patch:
        patch.setattr(
            "potion_training.command._show", lambda *_: signal.raise_signal(signal.SIGINT)
        )
        stopped = potions("train", "poison", *flags, *own)
    command = stopped.output.partition("To go on: ")[2].splitlines()[0]
    assert command in potions("train", "--resume", "a run").output
    done = potions(*shlex.split(command)[1:])
    assert (done.exit_code, checkpoint(Path("a run")).steps) == (0, 1024)
    rows = [line.split()[0] for line in done.stdout.splitlines() if "%" in line]
    assert rows[-5:] == ["random", "greedy", "heuristic", "mine.py", "easy"]
    assert read_plan(Path("a run")).history == ()


def test_several_seeds_are_measured_against_their_opponent(capsys):
    print_results(train("poison", out="run", against="easy", seeds=2, **QUICK), games=4)
    assert "with easy in the other seats" in capsys.readouterr().out


def test_a_script_names_its_own_code_and_adds_none():
    own = {"shaping": lambda step: step.rewards, "against": "mine.py"}
    with pytest.raises(KeyboardInterrupt):
        train("poison", out="run", on_progress=stop_halfway(), **own, **QUICK)
    flags = GameFlags(), FolderFlags(resume=Path("run")), Settings()
    run = train_from_flags("poison", *flags, loss=lambda batch: 1 / 0, **own)
    assert (checkpoint(run).steps, read_plan(run).settings.loss) == (512, None)


def test_edited_code_is_told_of_and_makes_another_method():
    for seed in (0, 1):
        with pytest.raises(KeyboardInterrupt):
            options = QUICK | {"seed": seed, "on_progress": stop_halfway()}
            train("poison", out=str(seed), shaping="mine.py:shaping", **options)
    resume("0", shaping=f"{shutil.copy('mine.py', 'moved.py')}:shaping")
    Path("moved.py").write_text(SOURCE.replace("1 *", "-1 *"))
    with pytest.warns(UserWarning, match="of shaping have changed"):
        resume("1", shaping="moved.py:shaping")
    assert read_plan(Path("0")).history == ()
    assert read_plan(Path("1")).history[0].endswith("until 50%")
    assert len(compare(["0", "1"], games=4).groups) == 2


def test_a_refused_resume_changes_no_seed():
    named = {"shaping": "mine.py:shaping"}
    run = train("poison", out="run", seeds=2, **named, **QUICK)
    resume(run / "seed-1", steps=1024, **named)
    before = contents(run)
    for options, cause in [
        (named | {"steps": 768}, "larger total"),
        ({"shaping": "mine.py:absent"}, "has no 'absent'"),
        (named | {"loss": "mine.py:choose"}, "keeps its own settings: drop loss"),
        (named | {"against": "easy"}, "keeps its own settings: drop against"),
    ]:
        with pytest.raises(ValueError, match=cause):
            resume(run, **{"steps": 2048} | options)
    with sole_use(run / "seed-1"), pytest.raises(ValueError, match="another process"):
        resume(run, steps=2048, **named)
    assert contents(run) == before
