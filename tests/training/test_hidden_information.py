"""Networks that read the plays, critics that see every hand, and what is saved of them."""

import os

import numpy as np
import onnx
import pytest
import torch
from torch import nn

from potion_agents import evaluate, exploitability, load_agent
from potion_agents.kit.plays import plays_from_mover
from potion_agents.neural.evaluator import Evaluator
from potion_agents.neural.policy import load_policy
from potion_agents.neural.sidecar import sidecar
from potion_cli.service.roster import Roster
from potion_envs import poison_v0
from potion_training import ppo_loss, resume, train
from potion_training.network import inputs
from potion_training.network.mlp import Mlp
from tests.training.runs import TINY, checkpoint

# In one worker, so that the fixtures train once.
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("hidden information")]


class Historian(nn.Module):
    def __init__(self, layout, moves):
        super().__init__()
        self.register_buffer("mean", torch.zeros(layout.size), persistent=False)
        self.norm, self.order = nn.BatchNorm1d(layout.size), nn.Linear(100, len(moves) + 1)
        self.out, self.seer = nn.Linear(layout.size, len(moves) + 1), nn.Linear(6 * layout.size, 1)

    def forward(self, observations, plays):
        if self.training:
            self.mean.lerp_(observations.mean(dim=0), 0.5)
        out = self.out(self.norm(observations) - self.mean) + self.order(plays.flatten(1) / 30)
        return out[:, 1:], out[:, 0]

    def critic(self, observations, states):
        return self.seer(states.flatten(1))[:, 0]


def stop(share, figures):
    raise StopIteration


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Half by two workers, who write their buffers down, and half by one after resuming."""
    folder = tmp_path_factory.mktemp("historian")

    def loss(batch):
        seen = batch.network.critic(batch.observations, batch.states)
        assert torch.equal(batch.values, seen) and not torch.equal(batch.policy_values, seen)
        return ppo_loss(batch)

    def watched(layout, moves):
        def note(network, _):
            if not network.training and not torch.compiler.is_exporting():
                (folder / f"{os.getpid()}.log").write_text(str(network.norm.running_mean.tolist()))

        (network := Historian(layout, moves)).register_forward_pre_hook(note)
        return network

    options = TINY | {"league": 0.5, "mixed_tables": True, "loss": loss, "out": folder / "run"}
    train("poison", network=watched, workers=2, on_progress=stop, **options)
    assert checkpoint(folder / "run").steps == 512
    return resume(folder / "run", network=Historian, loss=loss, workers=1)


def midgame(size=6, **options):
    batch = poison_v0.batch(size, seed=4, **options)
    batch.reset()
    for moves in range(9):
        batch.advance(batch.random_actions(), np.arange(size) + 3 >= moves)
    return batch


def test_workers_share_their_statistics(run):
    one, other = (log.read_text() for log in run.parent.glob("*.log"))
    assert one == other != str([0.0] * poison_v0.batch(1).layout.size)


def test_a_view_a_batch_and_the_service_play_as_the_trained_module(run):
    batch, weights = midgame(), checkpoint(run).network
    module = Historian(batch.layout, batch.moves).eval()
    for name, tensor in (dict(module.named_buffers()) | module.state_dict()).items():
        tensor.copy_(torch.tensor(weights[name]).view_as(tensor))
    assert module.mean.any()
    observations, masks, _ = map(torch.tensor, batch.observe())
    with torch.no_grad():
        logits, values = module(observations, torch.tensor(plays_from_mover(batch, np.arange(6))))
    expected = logits.masked_fill(masks == 0, -1e9).softmax(dim=1).numpy()
    agent = load_agent(run / "final.onnx", "poison")
    np.testing.assert_allclose(agent.assess(batch)[0], expected, atol=1e-4)
    np.testing.assert_allclose(agent.assess(batch)[1], 5 * values, atol=1e-3)
    roster = Roster(["poison"], [f"mine={run}/final.onnx"])
    for row, move in enumerate(expected.argmax(axis=1)):
        served = roster.question({"agent": "mine", "view": batch.view(row)}).answer()
        assert agent.choose(batch.view(row)) == served["move"] == batch.moves[move]


def test_nothing_hidden_reaches_the_saved_policy(run):
    graph = onnx.load(run / "final.onnx").graph
    assert [each.name for each in graph.input] == ["observation", "action_mask", "plays"]
    assert checkpoint(run).network["seer.weight"].tobytes() not in graph.SerializeToString()
    agent, batch = load_agent(run, "poison"), midgame()
    (redrawn := batch.copy()).redraw(seed=1)
    assert not np.array_equal(redrawn.state(), batch.state())
    np.testing.assert_equal(agent.assess(redrawn), agent.assess(batch))


@pytest.mark.filterwarnings("ignore:.*was trained")
def test_it_searches_is_exploited_and_gives_test_vectors(run):
    view = midgame(rounds=1).view(0)
    assert load_agent(f"master:4:{run}", "poison").choose(view) in view["legal"]
    assert evaluate(run, "poison", games=4, rounds=1).games == 4
    small = {"edition": "mini", "deck": "red 7 x3; blue 7; poison"}
    assert exploitability(run, "poison", temperature=1, **small).nash_conv > 0
    vector = sidecar(load_policy(run))["test_vectors"][1]
    given = [np.array([vector[name]]) for name in ("observation", "action_mask", "plays")]
    logits, _ = load_policy(run).network(given[0].astype(np.float32), *given[1:])
    assert logits[0].tolist() == pytest.approx(vector["logits"])


def test_search_tells_two_orders_of_play_apart(run):
    batch = midgame().copy([5, 5])
    batch.states["plays"][1, :2] = batch.states["plays"][0, 1::-1]
    _, values = Evaluator(load_policy(run)).moves_and_values(batch, np.arange(2))
    assert values[0] != values[1]
    assert values == pytest.approx(load_agent(run, "poison").assess(batch)[1])


@pytest.mark.parametrize("prefix", ["", "master:4:"])
def test_a_view_without_plays_is_refused(run, prefix):
    view = midgame().view(0)
    del view["plays"]
    with pytest.raises(ValueError, match="reads the round's plays, but the view has no `plays`"):
        load_agent(f"{prefix}{run}", "poison").choose(view)


def test_a_game_without_plays_is_refused(tmp_path):
    with pytest.raises(ValueError, match=r"^Parks & Potions keeps no list of plays"):
        train("parks", network=Historian, out=tmp_path / "run", **TINY)
    assert not (tmp_path / "run").exists()


def test_a_loss_is_given_each_decisions_plays_and_states(tmp_path):
    layout, sizes = poison_v0.batch(1).layout, set()

    def loss(batch):
        assert torch.equal(batch.states[:, 0], batch.observations)
        own, every = layout.unpack(batch.observations), layout.unpack(batch.states)
        held = 2 * every["hand"].sum(dim=(2, 3)) + 4 * every["hand_poison"]
        assert torch.equal(held, 16 * own["hand_sizes"])
        seats, players = batch.plays[..., 0], own["seated"].sum(dim=1).long()
        played = (seats >= 0).sum(dim=1)
        assert torch.equal(played, 50 - held.sum(dim=1))
        assert torch.equal(
            seats[range(len(seats)), played - 1][played > 0], players[played > 0] - 1
        )
        sizes.update(players.tolist())
        return ppo_loss(batch)

    train("poison", out=tmp_path, loss=loss, mixed_tables=True, against="greedy", **TINY)
    assert sizes == {3, 4, 5, 6}


def test_inputs_that_nobody_reads_are_never_worked_out(tmp_path, monkeypatch):
    monkeypatch.setattr(inputs, "INPUTS", dict.fromkeys(inputs.INPUTS))
    assert checkpoint(train("poison", out=tmp_path, loss=ppo_loss, **TINY)).steps == 1024


def test_a_value_head_that_is_called_critic_is_no_critic():
    network = nn.Sequential()
    network.critic = nn.Linear(8, 1)
    assert not inputs.Wants(network).critic


class Drifting(Mlp):
    shift = 0.0

    def forward(self, observations):
        if self.training:
            self.shift = observations.mean().item()
        return super().forward(observations - self.shift)


def test_a_network_that_drifts_from_its_export_is_refused(tmp_path):
    with pytest.raises(ValueError, match="must be a parameter or a registered buffer"):
        train("poison", network=Drifting, out=tmp_path, **TINY)
    assert not list(tmp_path.glob("[!.]*"))
