"""Several seeds, and runs side by side."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import stats
from typer.testing import CliRunner

from potion_agents import evaluate
from potion_agents.reports.seeds import SeedMean
from potion_cli.main import app
from potion_training import compare, resume, train
from potion_training.comparison import _gap
from potion_training.run.custom_code import name_of
from tests.training.runs import ROOT, TINY, checkpoint, metrics, stop_halfway

# In one worker, so that the fixtures train once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("comparison")]

QUICK = TINY | {"rounds": 1, "steps": 512}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    train("poison", out=folder / "slow", seeds=3, seed=5, learning_rate=0.001, **QUICK)
    with pytest.raises(KeyboardInterrupt):
        stopped = QUICK | {"on_progress": stop_halfway(), "learning_rate": 0.05}
        train("poison", out=folder / "fast", seeds=2, **stopped)
    with pytest.raises(ValueError, match="only 50% done"):
        compare([folder / "fast"])
    return folder / "slow", resume(folder / "fast")


def test_each_seed_is_the_run_that_it_would_be_alone(study, tmp_path):
    alone = train("poison", out=tmp_path, seed=6, learning_rate=0.001, **QUICK)
    np.testing.assert_equal(checkpoint(study[0] / "seed-6").network, checkpoint(alone).network)


def test_the_figures_are_those_of_the_final_policies_across_seeds(study):
    comparison = compare(study, "random", games=40, seed=3)
    slow, fast = comparison.groups
    assert (slow.name, slow.seeds) == ("learning_rate=0.001", [5, 6, 7])
    assert (fast.name, fast.seeds) == ("learning_rate=0.05", [0, 1])
    margins = [
        [
            evaluate(
                f"{run}/final.safetensors", "poison", "random", games=40, seed=3, rounds=1
            ).margin
            for run in group.runs
        ]
        for group in comparison.groups
    ]
    assert slow.margin.by_seed == margins[0]
    assert slow.margin.ci == pytest.approx(stats.ttest_1samp(margins[0], 0).confidence_interval())
    welch = stats.ttest_ind(*margins, equal_var=False).confidence_interval()
    assert comparison.differences[0].margin.ci == pytest.approx(welch)
    curves = [[float(row["eval_margin"]) for row in metrics(run)] for run in study[0].glob("seed*")]
    assert (slow.curve.steps, slow.curve.mean) == ([256, 512], pytest.approx(np.mean(curves, 0)))
    assert len(comparison.plot().axes[0].collections) == 2


@pytest.mark.filterwarnings("error")
def test_seeds_that_all_agree_give_a_gap_without_spread(study):
    one, other = (
        replace(compare(study[:1], games=8).groups[0], win_rate=SeedMean(rate, None, [rate] * 3))
        for rate in (0.5, 0.25)
    )
    assert _gap(one, other).win_rate.ci == (0.25, 0.25)


def test_the_command_prints_and_saves(study, tmp_path):
    words = ["compare", *map(str, study), "--games", "8"]
    done = CliRunner().invoke(app, [*words, "--json", "--out", str(tmp_path)])
    saved = json.loads((tmp_path / "comparison.json").read_text())
    assert json.loads(done.stdout) == saved
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")
    sample = json.loads((ROOT / "tests/samples/comparison-v2.json").read_text())
    assert (saved.keys(), saved["version"]) == (sample.keys(), sample["version"])
    assert saved["groups"][0].keys() == sample["groups"][0].keys()
    assert "learning_rate=0.001 - learning_rate=0.05" in CliRunner().invoke(app, words).stdout
    assert "in use" in CliRunner().invoke(app, [*words, "--out", str(tmp_path)]).output


def test_teams_are_compared_by_the_animals_healed(tmp_path, capsys):
    options = TINY | {"mode": "coop", "steps": 512, "seeds": 2}
    for rate in (0.001, 0.05):
        train("parks", out=tmp_path / str(rate), learning_rate=rate, **options)
    comparison = compare([tmp_path], "greedy", games=6)  # a sweep's parent folder
    slow, fast = comparison.groups
    assert slow.healed.by_seed == [
        evaluate(f"{run}/final.safetensors", "parks", games=6, mode="coop").healed
        for run in slow.runs
    ]
    assert comparison.differences[0].healed.mean == slow.healed.mean - fast.healed.mean
    curves = [[float(row["eval_healed"]) for row in metrics(Path(run))] for run in slow.runs]
    assert slow.healed_curve.mean == pytest.approx(np.mean(curves, 0))
    assert comparison.plot().axes[1].get_ylabel().startswith("healed")
    comparison.print()
    assert "healed" in capsys.readouterr().out


def test_one_seed_gets_no_interval(study, tmp_path, capsys):
    old = resume(shutil.copytree(ROOT / "tests/samples/run-v1", tmp_path / "old"))
    comparison = compare({"old": old, "new": study[0]}, games=8)
    assert [group.score.ci is None for group in comparison.groups] == [True, False]
    comparison.print()
    assert "One seed gives no interval" in capsys.readouterr().out


def test_runs_under_other_house_rules_are_another_group(study, tmp_path):
    housed = train("poison", out=tmp_path, seed=9, limit=9, learning_rate=0.001, **QUICK)
    for runs in ([study[0], housed], [housed, study[0]]):
        groups = {group.name: group.seeds for group in compare(runs, games=4).groups}
        assert groups == {"limit=none": [5, 6, 7], "limit=9": [9]}


def weighted(batch, weight):
    return weight * batch


class Weighted:
    def __init__(self, weight):
        self.weight = weight

    def __call__(self, batch):
        return self.weight * batch


def local_class(weight):
    class Net:
        def forward(self, observations):
            return weight * observations

    return Net


@pytest.mark.parametrize(
    "make",
    [
        lambda weight: partial(weighted, weight=weight),
        lambda weight: partial(weighted, weight=np.insert(np.zeros(2000), 1000, weight)),
        lambda weight: lambda batch: weight * batch,
        lambda weight: lambda batch, weight=weight: weight * batch,
        lambda weight: {1: lambda batch: batch + 1, 2: lambda batch: batch - 1}[weight],
        lambda weight: Weighted(weight).__call__,
        lambda weight: partial(weighted, weight=SimpleNamespace(of={weight, 5})),
        lambda weight: eval(f"lambda batch: (lambda: {weight})"),
        lambda weight: eval("lambda batch: WEIGHTS", {"WEIGHTS": [weight]}),
        Weighted,
        local_class,
    ],
)
def test_code_in_no_file_is_told_apart_by_what_it_holds(make):
    first, again, other = (name_of("loss", make(weight)) for weight in (1, 1, 2))
    assert first == again != other


@pytest.mark.long
def test_code_that_holds_sets_has_one_name_in_every_process():
    program = """
import dataclasses, functools
from potion_training.run.custom_code import name_of
WORDS = set("a set of some words that has no order".split())
@dataclasses.dataclass
class Loss:
    words: set
    def __call__(self, batch): ...
for loss in (
    lambda batch: batch in {"red", "blue", "yellow", "poison"},
    lambda batch: WORDS,
    functools.partial(print, [WORDS], dict.fromkeys(WORDS)),
    Loss(WORDS),
    Loss(WORDS).__call__,
):
    print(name_of("loss", loss))
"""
    one, other = (
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | variables)
        for variables in ({"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2"})
    )
    assert one == other and len(set(one.splitlines())) == 5


def seeds_by_group(*runs):
    return [group.seeds for group in compare(runs, games=4).groups]


def as_version_3(run, **settings):
    stored = json.loads((run / "settings.json").read_text())
    del stored["checksums"], stored["history"]
    stored |= {"version": 3, "settings": stored["settings"] | settings}
    (run / "settings.json").write_text(json.dumps(stored))


@pytest.mark.parametrize("setting", ["shaping", "against"])
def test_runs_between_which_an_imported_file_was_edited_are_two_groups(
    tmp_path, monkeypatch, setting
):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "mine.py").write_text(
        "import helper\n"
        "def shaping(step): return helper.SIGN * step.rewards\n"
        "def against(view): return view['legal'][min(0, helper.SIGN)]\n"
    )
    for seed, sign in enumerate((1, 1, -1)):
        (tmp_path / "helper.py").write_text(f"SIGN = {sign}")
        own = {setting: f"{tmp_path}/mine.py:{setting}", "seed": seed}
        train("poison", out=tmp_path / str(seed), **own, **QUICK)
    assert seeds_by_group(*(tmp_path / seed for seed in "012")) == [[0, 1], [2]]


def test_an_opponent_that_was_trained_further_makes_another_group(study, tmp_path):
    for seed, rival in enumerate(("seed-5", "seed-5", "seed-6")):
        shutil.copytree(study[0] / rival, tmp_path / "rival", dirs_exist_ok=True)
        train("poison", out=tmp_path / str(seed), seed=seed, against=tmp_path / "rival", **QUICK)
    assert seeds_by_group(*(tmp_path / seed for seed in "012")) == [[0, 1], [2]]


def test_extended_runs_are_not_pooled_with_one_that_ran_straight(study, tmp_path):
    extended = resume(shutil.copytree(study[0], tmp_path / "extended"), steps=1024)
    straight = train("poison", out=tmp_path / "one", learning_rate=0.001, **QUICK | {"steps": 1024})
    expected = {"earlier=steps 512 until 100%": [5, 6, 7], "earlier=none": [0]}
    assert {g.name: g.seeds for g in compare([extended, straight], games=4).groups} == expected
    as_version_3(extended / "seed-5")
    assert seeds_by_group(extended, straight) == [[5, 6, 7], [0]]


def test_earlier_runs_with_code_are_pooled_only_as_the_seeds_of_one_command(study, tmp_path):
    runs = shutil.copytree(study[0], tmp_path / "old")
    for run in runs.glob("seed-*"):
        as_version_3(run, loss="<partial>")
    assert seeds_by_group(runs, (runs / "seed-7").rename(tmp_path / "alone")) == [[5, 6], [7]]


def test_runs_that_cannot_be_compared_are_refused(study, tmp_path):
    with pytest.raises(ValueError, match="same seed"):
        compare([study[0], shutil.copytree(study[0] / "seed-5", tmp_path / "copy")])
    with pytest.raises(ValueError, match="different games"):
        compare([study[0], train("parks", out=tmp_path / "parks", **TINY | {"steps": 1})])
    with pytest.raises(ValueError, match="does not exist"):
        compare([tmp_path / "nothing"])
