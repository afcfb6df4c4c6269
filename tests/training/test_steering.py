"""Watching a run, ending it, lengthening it, and what it logs."""

import inspect
import sys

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from typer.testing import CliRunner

from potion_agents import exploitability
from potion_cli.main import app
from potion_training import ppo_loss, resume, train
from potion_training.run.folder import read_plan
from potion_training.run.machine import usable_cores
from potion_training.run.plan import SETTINGS, make_plan
from potion_training.run.standing import standing
from tests.training.runs import TINY, TINY_FLAGS, checkpoint, metrics

QUICK = TINY | {"rounds": 1, "eval_games": 2}
MINI = {"edition": "mini", "deck": "red 7 x3; blue 7; poison"}


@pytest.fixture(autouse=True)
def no_picture(monkeypatch):
    """It would take most of the time of these runs."""
    monkeypatch.setattr("potion_training.run.loop.learning_curve", lambda *_: b"")


def column(run, name):
    return [float(row[name]) for row in metrics(run)]


@pytest.mark.filterwarnings("error")  # such as the default judge's, of rules that it never saw
def test_the_live_policy_is_the_one_of_that_moment(tmp_path):
    agents = []

    def watch(share, figures, agent):
        agents.append(agent)
        if len(agents) == 3:
            raise StopIteration

    run = train("poison", out=tmp_path, on_progress=watch, **TINY | MINI | {"judge": None})
    assert checkpoint(run).steps == 768
    curve = [exploitability(each, "poison", temperature=1, **MINI).nash_conv for each in agents]
    saved = exploitability(run / "final.safetensors", "poison", temperature=1, **MINI)
    assert len(set(curve)) == 3 and curve[-1] == saved.nash_conv
    assert agents[0].temperature == 0
    assert checkpoint(resume(run)).steps == 1024


def test_the_figures_have_the_seed_the_teacher_and_the_mean_return(tmp_path):
    rows, paid = [], []

    def shaping(step):
        paid.extend(step.final_scores[step.dones].mean(axis=1))
        return step.final_scores

    def watch(share, figures):
        rows.append(figures)
        assert figures.get("mean_return") == (pytest.approx(np.mean(paid)) if paid else None)
        paid.clear()

    options = {"seeds": 2, "seed": 5, "imitate": "easy", "shaping": shaping, "on_progress": watch}
    train("poison", out=tmp_path, **QUICK | options)
    assert [(row["seed"], row["teacher"]) for row in rows[::4]] == [(5, "easy"), (6, "easy")]
    assert float(metrics(tmp_path / "seed-6")[-1]["mean_return"]) == rows[-1]["mean_return"] < 0


@pytest.mark.parametrize(
    ("game", "options", "agent", "place"),
    [
        ("poison", {}, "random", "below `easy`"),
        ("poison", {}, "mix:medium,hard", "between `medium` and `hard`"),
        ("parks", {"mode": "solo"}, "medium", "on a par with `medium`"),
        ("parks", {"mode": "coop"}, "greedy", "below `easy`"),
    ],
)
def test_an_agent_is_placed_among_the_levels(game, options, agent, place):
    assert standing(agent, make_plan(game, options), 200) == place


def test_the_command_names_its_teacher_its_place_and_a_next_step_that_works(tmp_path):
    words = ["train", "poison", "--rounds=1", "--imitate=easy", *TINY_FLAGS, f"--out={tmp_path}"]
    shown = CliRunner().invoke(app, words, env={"COLUMNS": "300"}).output
    assert shown.count("It has a teacher: easy") == 1
    assert "Its play is below `easy`. Its teacher was easy." in shown
    next_step = shown.partition("To make it stronger: potions ")[2]
    assert CliRunner().invoke(app, next_step.split()).exit_code == 0
    assert checkpoint(tmp_path).steps == 4096


def test_stop_iteration_ends_one_seed_and_the_next_begins(tmp_path):
    train("poison", out=tmp_path, seeds=2, on_progress=lambda *_: next(iter(())), **QUICK)
    assert [checkpoint(tmp_path / f"seed-{seed}").steps for seed in (0, 1)] == [256, 256]


@pytest.mark.parametrize(
    ("hook", "error", "raised"),
    [
        *(("on_progress", each, each) for each in (KeyError, SystemExit, KeyboardInterrupt)),
        ("loss", KeyError, ValueError),
    ],
)
def test_an_exception_saves_before_it_passes_on(tmp_path, hook, error, raised):
    calls = []

    def failing(*arguments):
        calls.append(None)
        if len(calls) == (2 if hook == "on_progress" else 3):
            raise error("pruned")
        return ppo_loss(*arguments) if hook == "loss" else None

    with pytest.raises(raised, match="pruned"):
        train("poison", out=tmp_path, **{hook: failing}, **QUICK)
    assert checkpoint(tmp_path).steps == column(tmp_path, "steps")[-1] == 512


@pytest.mark.parametrize("loss", [None, lambda batch: -batch.log_probs_of(batch.actions).mean()])
def test_an_infinite_value_loss_is_no_success(tmp_path, loss):
    with pytest.raises(ValueError, match="training diverged"):
        train("poison", out=tmp_path, shaping=lambda s: s.rewards + 1e30, loss=loss, **QUICK)


@pytest.mark.slow
def test_a_finished_run_goes_on_to_a_larger_budget(tmp_path):
    run = train("poison", out=tmp_path, imitate="greedy", imitate_share=0.5, **QUICK)
    with pytest.raises(ValueError, match=r"already trained for 1,024 decisions.*larger total"):
        resume(run, steps=512)
    assert read_plan(run).settings.steps == 1024
    rows = metrics(resume(run, steps=4096))
    assert [int(row["steps"]) for row in rows] == list(range(256, 4097, 256))
    assert [bool(row["imitation_loss"]) for row in rows] == [True] * 2 + [False] * 14
    assert [int(row["steps"]) for row in rows if row["eval_score"]] == [512, 1024, 2048, 4096]
    rates = column(run, "learning_rate")
    assert rates[3] < rates[4] > rates[5] > rates[-1]
    minutes = checkpoint(run).seconds / 60 + 0.001
    assert checkpoint(resume(run, minutes=minutes)).steps > 4096
    assert (read_plan(run).settings.minutes, read_plan(run).settings.steps) == (minutes, None)


def test_a_loss_logs_its_terms_and_sees_schedules_that_stand_still(tmp_path):
    def loss(batch):
        weights = batch.coefficients
        return ppo_loss(batch), {"bonus": weights.entropy, "weight": torch.tensor(weights.value)}

    options = {"anneal": False, "value_coefficient": 2, "entropy": 0.25, "learning_rate": 0.125}
    run = train("poison", out=tmp_path, loss=loss, tensorboard=True, **options, **QUICK)
    for name, figure in {"bonus": 0.25, "weight": 2, "learning_rate": 0.125}.items():
        assert column(run, name) == [figure] * 4
    board = EventAccumulator(str(run / "tensorboard")).Reload()
    assert [event.value for event in board.Scalars("bonus")] == [0.25] * 4


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"entropy": 1}, "none of the trainer's own figures"),
        ({"=1+1": 1}, "needs a name of letters"),
        ({"hands": np.ones(2)}, "must be one number"),
        ([1], "a dict of terms"),
    ],
)
def test_bad_terms_are_refused(tmp_path, terms, cause):
    with pytest.raises(ValueError, match=cause):
        train("poison", out=tmp_path, loss=lambda batch: (ppo_loss(batch), terms), **QUICK)


@pytest.mark.parametrize(
    ("device", "platform", "cause", "usable"),
    [
        ("mps", "darwin", "cannot average gradients on mps", 1),
        ("cuda", "linux", "3 workers need a GPU each, and cuda has 2", 2),
        ("cuda:1", "linux", "cuda:1 has 1", 1),
        ("cpu", "win32", "torch under 2.11 has no gloo on Windows", 1),
    ],
)
def test_workers_that_cannot_work_are_refused(
    tmp_path, monkeypatch, device, platform, cause, usable
):
    monkeypatch.setattr("loky.cpu_count", lambda **_: 4)
    monkeypatch.setattr("potion_training.run.machine._BYTES_A_WORKER", 1)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch, "__version__", "2.9.1")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        with pytest.raises(ValueError, match=cause):
            train("poison", out=tmp_path / "run", workers=3, device=device, **QUICK)
        assert usable_cores(device) == usable
    assert not (tmp_path / "run").exists()


def test_help_has_the_everyday_options_first():
    shown = CliRunner().invoke(app, ["train", "--help"], env={"COLUMNS": "200"}).output
    order = ["─ Everyday", "--minutes", "─ Imitation", "─ PPO", "--no-anneal"]
    order += ["─ For the champions' recipes", "--preset", "--mixed-seats", "--fine"]
    assert sorted(order, key=shown.rindex) == order


def test_help_on_train_lists_each_setting_with_its_meaning_and_defaults():
    shown = inspect.signature(train).parameters
    assert {"game", "out", "learning_rate", "start_from", "options"} <= set(shown)
    assert "- gae_lambda: GAE's lambda. Default: poison 0.35, parks 0.85" in train.__doc__
    unset = {name: each.default for name, each in shown.items() if name in SETTINGS}
    assert len(unset) == len(SETTINGS)
    assert make_plan("poison", unset).settings == make_plan("poison", {}).settings
