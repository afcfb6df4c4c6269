"""The command, the two scripts and the one-file PPO."""

import json
import runpy

import numpy as np
import pytest
import torch
import typer
from typer.testing import CliRunner

from potion_agents import evaluate
from potion_cli.main import app
from potion_training import command
from potion_training.run.plan import make_plan
from potion_training.sb3.returns import per_seat_advantages
from tests.training.runs import ROOT, TINY_FLAGS, checkpoint


def script(name):
    return runpy.run_path(str(ROOT / "training" / name))


def run(main, *words):
    (own := typer.Typer()).command()(main)
    return CliRunner().invoke(own, list(map(str, words)))


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("poison", {}),
        ("poison", {"preset": "champion", "edition": "classic"}),
        ("poison", {"start_from": "champion"}),
        ("poison", {"against": "easy"}),
        ("parks", {"against": "easy"}),
        ("parks", {}),
        ("parks", {"players": 1}),
        ("parks", {"challenge": "biome-bias"}),
        ("parks", {"mode": "coop"}),
        ("parks", {"mode": "coop", "imitate": "heuristic"}),
        ("parks", {"start_from": "champion"}),
    ],
)
def test_a_script_shows_the_commands_defaults(monkeypatch, game, options):
    def start(name, chosen, defaults, *_):
        plans.append(make_plan(name, chosen, defaults | {"shaping": None, "loss": None}))

    plans = []
    monkeypatch.setattr("potion_training.run.launch.start", start)
    monkeypatch.setattr(command, "print_results", lambda *_: None)
    flags = [f"--{name.replace('start_', '')}={value}" for name, value in options.items()]
    assert run(script(f"train_{game}.py")["main"], *flags).exit_code == 0
    usual = make_plan(game, options)
    assert (plans[0].settings, plans[0].game.options) == (usual.settings, usual.game.options)


@pytest.mark.slow
def test_an_edited_copy_of_the_parks_script_trains_its_own_network(tmp_path):
    source = (ROOT / "training/train_parks.py").read_text()
    source = source.replace('"network": "deep-sets"', '"network": Net').replace(
        "None, 1000", "None, 3"
    )
    (copy := tmp_path / "mine.py").write_text(source)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ended:
        patch.setattr("sys.argv", [str(copy), *TINY_FLAGS, "--mode=coop", f"--out={tmp_path}/run"])
        runpy.run_path(str(copy), run_name="__main__")
    assert ended.value.code == 0
    settings = json.loads((tmp_path / "run/settings.json").read_text())["settings"]
    assert (settings["network"], settings["loss"]) == (f"{copy}:Net", f"{copy}:loss")
    assert "trunk.1.weight" in checkpoint(tmp_path / "run").network


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("poison --epochs 0", "epochs must be a whole number from 1 to 100"),
        ("poison --minutes 1 --steps 5", "not both"),
        ("parks --batch-games 16384 --workers 1000", "GB of memory"),
        ("poison --seeds 0", "seeds must be"),
        ("--resume run --seeds 2", "drop seeds"),
    ],
)
def test_bad_flags_get_a_message(tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    done = CliRunner().invoke(app, ["train", *words.split()])
    assert (done.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert cause in done.output


def test_help_shows_each_games_defaults():
    shown = CliRunner().invoke(app, ["train", "--help"], env={"COLUMNS": "200"}).output
    shown = " ".join(shown.replace("│", " ").split())
    assert "Default: poison 2.0, parks 5.0." in shown
    assert "Default: parks challenge heuristic." in shown


@pytest.fixture
def ppo():
    with torch.random.fork_rng():
        yield script("ppo.py")


@pytest.mark.long
def test_the_one_file_ppo_learns(ppo):
    agent = ppo["train"](ppo["Args"](steps=150_000, num_envs=64, minibatch=256, width=64))
    trained, unskilled = (evaluate(each, "poison", games=200) for each in (agent, "random"))
    assert trained.margin_ci[0] > unskilled.margin_ci[1]


def test_its_central_critic_runs_in_parks(ppo):
    flags = "--game parks --players 2 --central-critic --steps 128 --num-envs 2 --eval-games 2"
    assert "Wins against greedy" in run(ppo["main"], *flags.split()).output


def test_its_advantages_are_the_trainers(ppo):
    rng = np.random.default_rng(0)
    rollout = {
        "seats": rng.integers(3, size=(30, 5)),
        "rewards": rng.random((30, 5, 3), np.float32),
        "dones": rng.random((30, 5)) < 0.1,
        "values": rng.random((30, 5), np.float32),
    }
    last = rng.integers(3, size=5), rng.random(5, np.float32)
    tensors = {name: torch.tensor(array) for name, array in rollout.items()}
    args = ppo["Args"](gamma=0.9, gae_lambda=0.8)
    advantages, usable = ppo["advantages_by_seat"](tensors, *map(torch.tensor, last), args)
    expected, finished = per_seat_advantages(*rollout.values(), *last, 0.9, 0.8)
    assert advantages.numpy() == pytest.approx(expected, abs=1e-5)
    assert usable.tolist() == finished.tolist()
