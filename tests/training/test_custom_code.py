"""A user's own network, shaping and loss."""

import json
import pickle
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch
from torch import nn
from typer.testing import CliRunner

from potion_agents import evaluate, load_agent
from potion_agents.bots.code import Code
from potion_cli.main import app
from potion_envs import poison_v0
from potion_training import compare, ppo_loss, resume, train
from potion_training.network.mlp import Mlp
from tests.training.runs import TINY, checkpoint, metrics, stop_halfway

# In one worker, so that the fixtures train once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("custom code")]

SOURCE = """
import torch
from torch import nn

class Net(nn.Module):
    def __init__(self, layout, moves):
        super().__init__()
        self.layout, self.scale = layout, nn.Parameter(torch.tensor(1.0))
        self.embed, self.unused = nn.Linear(7, 8), nn.Linear(2, 2)
        self.attend = nn.TransformerEncoderLayer(8, 2, 8, dropout=0.1, batch_first=True)
        self.norm, self.out = nn.BatchNorm1d(24), nn.Linear(24, len(moves) + 1)

    def forward(self, observations):
        colours = self.attend(self.embed(self.layout.unpack(observations)["hand"]))
        out = self.scale * self.out(self.norm(colours.reshape(len(observations), -1)))
        return out[:, 1:], out[:, 0]
"""


@pytest.fixture(autouse=True)
def own_search_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.fixture(scope="module")
def own_run(tmp_path_factory):
    """With a league and a teacher, stopped and resumed. Then its source is taken away."""
    folder = tmp_path_factory.mktemp("own")
    (folder / "net.py").write_text(SOURCE)
    options = TINY | {"league": 0.5, "imitate": "greedy", "guidance": 0.1, "out": folder / "run"}
    before = torch.get_rng_state()
    with pytest.raises(KeyboardInterrupt):
        train("poison", network=f"{folder}/net.py:Net", on_progress=stop_halfway(), **options)
    run = resume(folder / "run", network=f"{folder}/net.py:Net")
    assert torch.equal(torch.get_rng_state(), before)
    network = Code(f"{folder}/net.py", "Net").load()
    (folder / "net.py").unlink()
    return run, network


def test_the_policy_is_the_trained_module(own_run):
    run, network = own_run
    state, batch = checkpoint(run), poison_v0.batch(5, seed=0)
    assert (state.steps, len(state.pool)) == (1024, 2)
    assert all(row["imitation_loss"] for row in metrics(run))
    step = batch.reset()
    for name, weights in (("policy.onnx", state.best), ("final.onnx", state.network)):
        module = network(batch.layout, batch.moves).eval()
        module.load_state_dict({key: torch.tensor(array) for key, array in weights.items()})
        logits, values = (t.detach() for t in module(torch.tensor(step.observation)))
        agent = load_agent(run / name, "poison", temperature=2)
        for row in range(5):
            expected = (logits[row, step.action_mask[row] == 1] / 2).softmax(0).tolist()
            view = batch.view(row)
            assert list(agent.probabilities(view).values()) == pytest.approx(expected, abs=1e-4)
            assert agent.value(view) == pytest.approx(5 * values[row].item(), abs=1e-3)
    assert str(run.parent).encode() not in (run / "policy.onnx").read_bytes()


def test_it_plays_without_torch_its_source_or_unpickling(own_run):
    program = f"""
import pickle, sys
sys.modules.update(torch=None)
from potion_agents import evaluate, load_agent
load, pickle.load, pickle.loads = (pickle.load, pickle.loads), None, None
agent = load_agent({str(own_run[0])!r}, "poison")
pickle.load, pickle.loads = load
print(evaluate(agent, "poison", games=8, rounds=1).score)
"""
    score = float(subprocess.check_output([sys.executable, "-c", program]))
    sent_to_a_worker = pickle.loads(pickle.dumps(load_agent(own_run[0], "poison")))
    assert score == evaluate(sent_to_a_worker, "poison", games=8, rounds=1).score


def test_exporting_and_comparing_need_no_source_but_resuming_does(own_run, tmp_path):
    run = own_run[0]
    done = CliRunner().invoke(app, ["export", str(run), "--onnx", str(tmp_path / "a.onnx")])
    assert done.exit_code == 0
    assert (tmp_path / "a.onnx").read_bytes() == (run / "policy.onnx").read_bytes()
    final = evaluate(run / "final.onnx", "poison", games=8)
    assert compare([run], games=8).groups[0].score.mean == final.score
    with pytest.raises(ValueError, match=r"the network's file .*net\.py does not exist"):
        resume(run, network=f"{run.parent}/net.py:Net")
    with pytest.raises(ValueError, match="doesn't fit the stored weights"):
        resume(shutil.copytree(run, tmp_path / "copy"), network=Mlp)


def test_fine_tuning_starts_from_its_best_weights(own_run, tmp_path):
    run, network = own_run
    train("poison", out=tmp_path, start_from=run, network=network, learning_rate=1e-9, **TINY)
    tuned, parent = checkpoint(tmp_path).network, checkpoint(run).best
    assert tuned["out.weight"] == pytest.approx(parent["out.weight"], abs=1e-6)


@pytest.mark.long
def test_mlp_learns(tmp_path):
    options = {"steps": 40_000, "batch_games": 64, "rollout": 16, "minibatch": 256, "width": 32}
    options |= {"imitate": "greedy", "imitate_share": 1, "evaluations": 1, "eval_games": 2}
    train("poison", out=tmp_path, network="mlp", optimiser="adam", rounds=1, **options)
    losses = [float(row["imitation_loss"]) for row in metrics(tmp_path)]
    assert losses[-1] < 0.8 * losses[0]
    assert evaluate(tmp_path, "poison", games=4).games == 4


def test_shaping_is_what_each_seat_learns_from(tmp_path):
    def for_poison(step):
        rewards = np.zeros_like(step.rewards)
        is_poison = np.char.startswith(np.array(step.moves)[step.actions], "poison")
        rewards[np.arange(len(rewards)), step.seats] = is_poison
        held = step.layout.unpack(step.observations)["hand_poison"]
        assert (held[is_poison] > 0).all()
        assert (step.next_seats == (step.seats + 1) % 4)[~step.dones].all()
        return rewards

    options = TINY | {"steps": 8192, "minibatch": 64, "gamma": 0, "rounds": 1}
    agent = load_agent(train("poison", out=tmp_path, shaping=for_poison, **options), "poison")
    batch = poison_v0.batch(100, seed=0)
    could = batch.layout.unpack(batch.reset().observation)["hand_poison"] > 0
    final = load_agent(tmp_path / "final.safetensors", agent.game)
    assert all(batch.moves[move].startswith("poison") for move in final.act(batch)[could])


def test_a_shaping_may_change_its_arrays_in_place(tmp_path):
    def scribbling(step):
        for array in (step.seats, step.dones, step.next_seats, step.next_observations):
            array[:] = 0
        return step.rewards

    plain, scribbled = (
        checkpoint(train("poison", out=tmp_path / name, shaping=shaping, rounds=1, **TINY)).network
        for name, shaping in (("plain", None), ("scribbled", scribbling))
    )
    np.testing.assert_equal(scribbled, plain)


def test_our_loss_wrapped_is_our_loss_and_another_is_used(tmp_path):
    losses = {"ours": None, "wrapped": lambda b: ppo_loss(b), "value": lambda b: b.values.mean()}
    ours, wrapped, value = (
        checkpoint(train("poison", out=tmp_path / name, loss=loss, **TINY)).network
        for name, loss in losses.items()
    )
    np.testing.assert_equal(wrapped, ours)
    assert ours["plain.out.bias"].any()
    assert not value["plain.out.bias"].any()
    assert value["value.bias"] < 0


def test_code_that_is_in_no_file_is_given_again(tmp_path):
    shaping = lambda step: step.rewards  # noqa: E731
    with pytest.raises(KeyboardInterrupt):
        train("poison", out=tmp_path, shaping=shaping, on_progress=stop_halfway(), **TINY)
    with pytest.raises(ValueError, match="pass it again, as shaping="):
        resume(tmp_path)
    assert checkpoint(resume(tmp_path, shaping=shaping)).steps == 1024


def test_a_file_that_trains_on_import_is_stopped(tmp_path):
    folder = train("poison", out=tmp_path / "run", **TINY)
    (tmp_path / "mine.py").write_text("import potion_training\npotion_training.train('poison')")
    stored = json.loads((folder / "settings.json").read_text())
    stored["settings"]["loss"] = f"{tmp_path}/mine.py:loss"
    (folder / "settings.json").write_text(json.dumps(stored))
    with pytest.raises(ValueError, match="trains when it is imported"):
        resume(folder, loss=f"{tmp_path}/mine.py:loss")


class Columnar(Mlp):
    def forward(self, observations):
        logits, values = super().forward(observations)
        return logits, values[:, None]


class Branching(Mlp):
    def forward(self, observations):
        return super().forward(observations if observations.sum() > 0 else -observations)


class Noisy(Mlp):
    def forward(self, observations):
        return super().forward(observations + torch.rand_like(observations))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ({"network": Columnar}, r"shapes \(8, 66\) and \(8,\), not \(8, 66\) and \(8, 1\)"),
        ({"network": nn.Linear(203, 66)}, "must return logits and values"),
        ({"network": lambda: None}, "the network raised TypeError"),
        ({"network": Branching}, "cannot be exported to ONNX"),
        ({"network": Noisy}, "plays otherwise as ONNX"),
        ({"shaping": lambda step: step.dones}, r"of shape \(16, 4\), not \(16,\)"),
        ({"shaping": lambda step: step.rewards + np.nan}, "not finite"),
        (
            {"shaping": lambda step: step.bonus},
            r"raised AttributeError.*test_custom_code\.py, line",
        ),
        ({"loss": lambda batch: batch.values}, "a tensor of one number"),
        ({"loss": lambda batch: ppo_loss(batch) * np.nan}, "the loss returned nan"),
    ],
)
def test_faulty_code_is_named_and_leaves_the_folder_free(tmp_path, code, cause):
    with pytest.raises(ValueError, match=cause):
        train("poison", out=tmp_path, **code, **TINY)
    assert not list(tmp_path.glob("[!.]*"))
