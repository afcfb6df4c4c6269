"""Whole runs: learning, repeating, refusing, stopping and resuming."""

import errno
import gc
import itertools
import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from matplotlib.figure import Figure

from potion_agents import evaluate, load_agent
from potion_agents.neural.policy import load_policy
from potion_envs.catalogue import make_game
from potion_training import resume, train
from potion_training.ppo.optimisers import state_arrays
from potion_training.ppo.rollout import Rollout
from potion_training.ppo.workers import Workers
from potion_training.run.folder import read_plan, sole_use
from potion_training.run.loop import Run
from potion_training.run.plan import make_plan
from tests.training.runs import ROOT, TINY, checkpoint, metrics, stop_halfway


@pytest.mark.long
def test_a_short_run_improves(tmp_path):
    folder = train("poison", out=tmp_path, steps=250_000, batch_games=128, rounds=1, evaluations=4)
    margins = [float(row["eval_margin"]) for row in metrics(folder) if row["eval_margin"]]
    assert margins[-1] > margins[0] + 1
    trained, unskilled = (evaluate(agent, "poison", rounds=1) for agent in (folder, "random"))
    assert trained.win_rate_ci[0] > unskilled.win_rate_ci[1]
    assert checkpoint(folder).best_result == pytest.approx(max(margins))
    assert (folder / "curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.filterwarnings("error:constrained_layout")
def test_a_long_judges_name_leaves_room_for_the_curve(tmp_path):
    judge = "mix:" + ",".join(["random=3,greedy=2,heuristic=2"] * 9)
    folder = train("poison", out=tmp_path, rounds=1, **TINY | {"judge": judge})
    assert (folder / "curve.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.long
def test_imitation_learns_the_teachers_moves(tmp_path):
    options = {"steps": 30_000, "batch_games": 64, "rollout": 16, "minibatch": 256}
    folder = train("poison", out=tmp_path, imitate="greedy", imitate_share=1, **options)
    losses = [float(row["imitation_loss"]) for row in metrics(folder)]
    assert losses[-1] < losses[0] / 3


@pytest.mark.slow
def test_guidance_pulls_ppo_towards_the_teacher(tmp_path):
    options = {"steps": 30_000, "batch_games": 64, "rollout": 16, "minibatch": 256}
    options |= {"imitate": "greedy", "imitate_share": 0, "evaluations": 1, "eval_games": 2}
    faint, firm = (
        metrics(train("poison", out=tmp_path / str(pull), guidance=pull, **options))[-1]
        for pull in (1e-6, 3)
    )
    assert float(firm["imitation_loss"]) < float(faint["imitation_loss"]) / 2
    assert float(firm["approx_kl"]) > 0


@pytest.mark.slow
@pytest.mark.parametrize("method", [{}, {"optimiser": "soap", "bfloat16": True}])
def test_a_seed_repeats_a_run_and_leaves_global_generators_alone(tmp_path, method):
    def generators():
        return random.getstate(), np.random.get_state()[1].tolist(), torch.get_rng_state().tolist()  # noqa: NPY002

    before = generators()
    options = TINY | {"league": 0.3, "against": "random", "self_play": 0.3, "mixed_tables": True}
    options |= method
    runs = [train("poison", out=tmp_path / str(n), seed=n // 2, **options) for n in range(3)]
    first, again, other = [(run / "policy.safetensors").read_bytes() for run in runs]
    assert first == again != other
    assert generators() == before


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{"mode": "coop"}, {"mode": "draft", "against": "greedy"}, {"challenge": "biome-bias"}, {}],
)
def test_each_parks_recipe_runs(tmp_path, options):
    policy = load_policy(train("parks", out=tmp_path, **TINY, **options), "parks")
    assert all(policy.options[key] == options[key] for key in options if key != "against")
    assert metrics(tmp_path)[-1]["steps"] == "1024"


def test_fine_tuning_starts_from_the_policy(tmp_path):
    parent = ROOT / "tests/samples/run-v1"
    options = TINY | {"start_from": parent, "learning_rate": 1e-8, "tensorboard": True}
    tuned = load_policy(train("poison", out=tmp_path, **options)).network.arrays
    for name, array in load_policy(parent).network.arrays.items():
        assert tuned[name] == pytest.approx(array, abs=1e-5)
    assert any((tmp_path / "tensorboard").iterdir())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"minutes": 1, "steps": 1}, "not both"),
        ({"minutes": float("nan")}, "minutes must be"),
        ({"steps": 1.5}, "steps must be a whole number"),
        ({"players": 9}, "players must be"),
        ({"mode": "solo"}, "not 'mode'"),
        ({"against": "nobody"}, "nobody"),
        ({"start_from": "greedy"}, "no network"),
        ({"league": 0.7, "self_play": 0.7}, "at most 1"),
        ({"device": "abacus"}, "abacus"),
        ({"batch_games": 2**16, "rollout": 2**12}, "at most 1,048,576"),
        ({"optimiser": "sgd"}, "optimiser must be"),
        ({"guidance": 0.1}, "needs an agent to imitate"),
        ({"demonstrator": "greedy"}, "needs demonstrations"),
        ({"symmetry": 1}, "nothing to tie"),
        ({"reward": "glory"}, "reward must be"),
        ({"seeds": 0}, "seeds must be"),
        ({"network": "resnet"}, "network must be deep-sets, mlp, FILE.py:name"),
        ({"loss": "nowhere.py:loss"}, "the loss's file .*nowhere.py does not exist"),
        ({"shaping": 3}, "shaping must be a class, a function or"),
        ({"start_from": "champion", "network": "mlp"}, "another network than mlp"),
        ({"preset": "best"}, "preset must be"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_written(tmp_path, options, cause):
    with pytest.raises(ValueError, match=cause):
        train("poison", out=tmp_path / "run", **options)
    assert not (tmp_path / "run").exists()


def test_a_run_is_never_overwritten(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = train("poison", **TINY), train("poison", **TINY)
    assert first != second
    with pytest.raises(ValueError, match="in use"):
        train("poison", out=first, **TINY)
    with sole_use(first), pytest.raises(ValueError, match="another process"):
        resume(first)


@pytest.mark.parametrize(
    ("optimiser", "number"), [("adam", signal.SIGINT), ("soap", signal.SIGTERM)]
)
def test_a_signal_saves_and_resuming_restores_everything(tmp_path, optimiser, number):
    interrupt = stop_halfway(number)

    with pytest.raises(KeyboardInterrupt):
        options = TINY | {"league": 0.5, "optimiser": optimiser}
        train("poison", out=tmp_path, on_progress=interrupt, **options)
    stopped = checkpoint(tmp_path)
    assert (stopped.steps, len(stopped.pool)) == (512, 1)
    learner = Run(read_plan(tmp_path), checkpoint(tmp_path), {}, Workers()).learner
    assert stopped.optimiser
    np.testing.assert_equal(state_arrays(learner.policy.optimizer), stopped.optimiser)
    stopped.starts = 0
    first_deals = Run(read_plan(tmp_path), stopped, {}, Workers()).learner.league.batch.states[
        "key"
    ]
    assert not set(first_deals) & set(learner.league.batch.states["key"])
    rates = [float(row["learning_rate"]) for row in metrics(resume(tmp_path))]
    assert len(rates) == 4
    assert rates == sorted(set(rates), reverse=True)
    assert len(checkpoint(tmp_path).pool) == 2


@pytest.mark.long
def test_a_killed_run_goes_on(tmp_path):
    """A checkpoint after every update makes it likely that the kill lands in the writing."""
    folder = tmp_path / "run"
    program = (
        "import potion_training.run.loop as run; run.CHECKPOINT_SECONDS = 0\n"
        f"import potion_training; potion_training.train('poison', out={str(folder)!r}, "
        f"**{TINY | {'steps': 2_560, 'league': 0.5}})"
    )
    with subprocess.Popen([sys.executable, "-c", program]) as trainer:
        while not (folder / "metrics.csv").exists() or len(metrics(folder)) < 3:
            assert trainer.poll() is None
            time.sleep(0.02)
        trainer.kill()
    before = checkpoint(folder)
    assert 0 < before.steps < 2_560
    script = [sys.executable, ROOT / "training/train_poison.py", "--resume", folder]
    done = subprocess.run(script, capture_output=True, text=True, check=True)
    assert "heuristic" in done.stdout
    after = checkpoint(folder)
    assert (after.steps, after.starts) == (2_560, 2)
    assert after.metrics[: len(before.metrics)] == before.metrics
    assert not [name for name in os.listdir(folder) if name.endswith(".tmp")]  # noqa: PTH208


@pytest.mark.parametrize("version", [1, 2, 3, 4])
def test_the_stored_sample_run_resumes(tmp_path, version):
    folder = shutil.copytree(ROOT / f"tests/samples/run-v{version}", tmp_path / "run")
    assert read_plan(folder).settings.reward == "margin"
    assert checkpoint(folder).steps == 512
    assert checkpoint(resume(folder)).steps == 1024


def test_edited_settings_are_refused_by_name(tmp_path):
    folder = shutil.copytree(ROOT / "tests/samples/run-v1", tmp_path / "run")
    stored = json.loads((folder / "settings.json").read_text())
    stored["settings"]["rollout"] = "long"
    (folder / "settings.json").write_text(json.dumps(stored))
    with pytest.raises(ValueError, match=r"settings\.json cannot be used: rollout"):
        resume(folder)


@pytest.mark.parametrize(
    ("game", "options", "script", "judge"),
    [
        ("poison", {}, {}, "champion-v1"),
        ("poison", {"against": "greedy"}, {}, "greedy"),
        ("poison", {"against": ["easy", "hard", "hard"]}, {}, "hard"),
        ("poison", {"against": "greedy", "judge": "easy"}, {}, "easy"),
        ("poison", {"against": "greedy"}, {"judge": "easy"}, "easy"),
        ("poison", {}, {"against": "easy", "judge": None}, "easy"),
        ("parks", {"mode": "coop", "against": "heuristic"}, {}, "heuristic"),
        ("parks", {"preset": "champion", "against": "easy"}, {}, "easy"),
    ],
)
def test_the_judge_is_the_main_opponent_unless_one_is_named(game, options, script, judge):
    assert make_plan(game, options, script).settings.judge == judge


def test_minutes_replace_a_presets_steps():
    settings = make_plan("poison", {"preset": "champion", "minutes": 3}).settings
    assert (settings.minutes, settings.steps, settings.mixed_tables) == (3, None, True)


def test_saving_leaves_no_figure_in_memory(tmp_path):
    def figures():
        return sum(type(thing) is Figure for thing in gc.get_objects())

    gc.collect()
    before = figures()
    gc.disable()
    try:
        train("poison", out=tmp_path, **TINY)
        assert figures() == before
    finally:
        gc.enable()


@pytest.mark.long
def test_fine_tuning_keeps_a_champions_strength(tmp_path):
    """With the default shape of an update, where a beginner's settings took 41 points to 0.5."""
    train("parks", out=tmp_path, start_from="champion", steps=32_768, eval_games=90)
    before, after = (float(row["eval_score"]) for row in metrics(tmp_path))
    assert after > before - 2 > 35


def test_the_starting_policy_is_the_first_candidate_for_best(tmp_path):
    train("poison", out=tmp_path, start_from="champion", learning_rate=0.1, **TINY)
    start = load_agent("champion", "poison").policy_for(make_game("poison")).network.arrays
    np.testing.assert_equal(load_policy(tmp_path).network.arrays, start)
    final = load_policy(tmp_path / "final.safetensors").network.arrays
    np.testing.assert_equal(final, checkpoint(tmp_path).network)
    assert not np.array_equal(final["value.weight"], start["value.weight"])


def test_a_run_without_its_checkpoint_is_left_alone(tmp_path):
    policy = (train("poison", out=tmp_path, **TINY) / "policy.safetensors").read_bytes()
    (tmp_path / "checkpoint.safetensors").unlink()
    with pytest.raises(ValueError, match=r"has lost its checkpoint.*--from"):
        resume(tmp_path)
    assert (tmp_path / "policy.safetensors").read_bytes() == policy


@pytest.mark.slow
@pytest.mark.parametrize(("written", "seeds"), [(0, 1), (1, 1), (2, 1), (0, 2), (1, 2)])
def test_a_kill_in_any_first_write_leaves_a_folder_to_resume_or_reuse(
    tmp_path, monkeypatch, written, seeds
):
    replace, writes = Path.replace, itertools.count()

    def killed(draft, file):
        if next(writes) < written:
            return replace(draft, file)
        shutil.copytree(tmp_path / "run", tmp_path / "as it was")
        raise SystemExit

    options = TINY | {"steps": 256, "seeds": seeds}
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(Path, "replace", killed)
        train("poison", out=tmp_path / "run", **options)
    folder = tmp_path / "as it was"
    resume(folder) if written else train("poison", out=folder, **options)
    assert checkpoint(folder / "seed-0" if seeds > 1 else folder).steps == 256


def test_files_that_are_open_elsewhere_do_not_end_the_run(tmp_path, monkeypatch):
    replace = Path.replace

    def refused(draft, file):
        if file.name in ("metrics.csv", "curve.png"):
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, file)

    with monkeypatch.context() as patch, pytest.warns(UserWarning, match="out of date") as told:
        patch.setattr(Path, "replace", refused)
        train("poison", out=tmp_path, **TINY)
    assert (len(told), checkpoint(tmp_path).steps) == (2, 1024)
    assert metrics(resume(tmp_path))[-1]["steps"] == "1024"


def test_no_minibatch_is_a_single_sample(tmp_path):
    options = TINY | {"batch_games": 1, "rollout": 10, "minibatch": 2, "steps": 100}
    assert checkpoint(train("poison", out=tmp_path, **options)).steps == 100


def test_a_rollout_too_big_for_the_memory_is_named(tmp_path, monkeypatch):
    with pytest.raises(ValueError, match=r"the rollout needs [\d.]+ GB"):
        train("parks", out=tmp_path, batch_games=2**14, workers=1000)
    monkeypatch.setattr(Rollout, "put", lambda *_, **__: np.zeros(2**50))
    with pytest.raises(ValueError, match="too big for the memory: lower batch_games"):
        train("poison", out=tmp_path, **TINY)
    assert not list(tmp_path.glob("[!.]*"))
