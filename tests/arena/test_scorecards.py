"""Scorecards side by side, with `potions compare`."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from typer.testing import CliRunner

from benchmarks.shipped import from_the_page
from potion_agents import benchmark
from potion_agents.reports import plots
from potion_agents.studies.benchmark.comparison import REFERENCE
from potion_agents.studies.benchmark.suite import TASKS
from potion_cli.main import app

SAMPLES = Path(__file__).parents[1] / "samples"


def potions(words):
    return CliRunner().invoke(app, ["compare", *words.split()], catch_exceptions=False)


@pytest.fixture(autouse=True)
def cards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for version in (1, 2):
        shutil.copy(SAMPLES / f"scorecard-v{version}.json", f"v{version}.json")


def test_a_sweeps_cards_differ_on_the_deals_that_both_played():
    tasks = {}
    for agent, share in (("greedy", 0.004), ("heuristic", 0.003)):
        card = benchmark(agent, tasks=["solo"], share=share)
        Path("sweep", agent).mkdir(parents=True)
        Path("sweep", agent, "scorecard.json").write_text(card.to_json(), encoding="utf-16")
        (tasks[agent],) = card.tasks
    assert np.mean(tasks["greedy"].by_deal) == tasks["greedy"].mean
    (leads,) = json.loads(potions("sweep --json").stdout)["differences"].values()
    zero, hundred = TASKS["solo"].anchors
    test = stats.ttest_rel(tasks["heuristic"].by_deal, tasks["greedy"].by_deal[:6])
    expected = 100 * np.array(test.confidence_interval()) / (hundred - zero)
    assert (list(leads), leads["solo"]["score_ci"]) == (["solo"], pytest.approx(expected))
    assert leads["solo"]["score"] == pytest.approx(expected.mean())


def test_version_1_is_compared_unpaired():
    shutil.copy("v2.json", "copy.json")
    data = json.loads(potions("v2.json copy.json v1.json --json").stdout)
    paired, unpaired = (each["suite"] for each in data["differences"].values())
    assert paired == {"score": 0, "score_ci": [0, 0], "unpaired": False}
    low, high = data["scores"]["v1.json, partial"]["suite"]["score_ci"]
    reach = (high - low) / 2**0.5
    assert unpaired["score_ci"] == pytest.approx([-reach, reach])
    assert "* Unpaired" in potions("v2.json v1.json").stdout
    assert "*" not in potions("v2.json copy.json").stdout


def test_the_plot_has_the_reference_results(monkeypatch):
    drawn, forest = [], plots.forest
    monkeypatch.setattr(plots, "forest", lambda *each: drawn.append(each[0]) or forest(*each))
    data = json.loads(Path("v2.json").read_text())
    Path("v2.json").write_text(json.dumps(data | {"tasks": data["tasks"][:1]}))
    printed = json.loads(potions("v2.json v2.json --json --out out").stdout)
    assert json.loads(Path("out/comparison.json").read_text()) == printed
    assert Path("out/scorecards.png").read_bytes().startswith(b"\x89PNG")
    (lines,) = drawn[0].values()
    assert [name for name, *_, is_own in lines if is_own] == ["v2.json, partial"]
    assert {"champion", "greedy"} < {name for name, *_ in lines}


def test_the_sample_of_the_format_is_what_is_written():
    fresh, sample = (
        json.loads(text, parse_float=lambda number: round(float(number), 6))
        for text in (
            potions("v2.json v1.json --json").stdout,
            (SAMPLES / "scorecard-comparison-v1.json").read_text(),
        )
    )
    assert fresh == sample


def test_the_shipped_reference_results_are_the_manuals():
    shipped = json.loads(REFERENCE.read_text())
    assert shipped == from_the_page(), "run python -m benchmarks.shipped"
    assert all(len(agents) >= 4 for agents in shipped.values())


@pytest.mark.slow
def test_it_needs_no_torch():
    code = "import sys; sys.modules['torch'] = None; from potion_cli.main import main; main()"
    shown = subprocess.check_output([sys.executable, "-c", code, "compare", "v1.json", "v2.json"])
    assert b"The lead on the same deals over v1.json" in shown


@pytest.mark.parametrize(
    ("words", "old", "new", "cause"),
    [
        ("v2.json", '"version": 2', '"version": 3', "reads versions 1 to 2"),
        ("v2.json", '"scorecard"', '"tournament"', "its format must be"),
        ("v2.json", '"v1"', '"v2"', "its suite must be"),
        ("v2.json", '"solo"', '"sole"', "a task must be"),
        ("v2.json", '"by_deal": [', '"by_deal": ["x", ', "got `str`"),
        ("v2.json", '"by_deal": [', '"by_deal": [NaN, ', "v2.json is refused"),
        ("v2.json --games 5", "", "", "are for runs"),
        ("v2.json run", "", "", "runs or scorecards, not both"),
        ("run nothing", "", "", "there is no run or scorecard in nothing"),
    ],
)
def test_bad_input_gets_a_message(words, old, new, cause):
    shutil.copytree(SAMPLES / "run-v3", "run")
    Path("v2.json").write_text(Path("v2.json").read_text().replace(old, new))
    done = potions(words)
    assert done.exit_code == 2 and cause in done.stderr
