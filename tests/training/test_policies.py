"""Policy files, and the numpy network beside the torch one."""

import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from potion_agents import load_agent
from potion_agents.kit.objective import Objective
from potion_agents.neural.architecture import forward
from potion_agents.neural.array_file import read_arrays, write_arrays
from potion_agents.neural.network import Network
from potion_agents.neural.policy import Policy, load_policy
from potion_envs import poison_v0
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game
from potion_training.network.blueprint import untrained_arrays
from potion_training.network.deep_sets import DeepSets
from potion_training.recipes.catalogue import recipe_for
from tests.card_sets import alike_set

SAMPLE = Path(__file__).parents[1] / "samples" / "run-v1" / "policy.safetensors"
VARIANTS = [("poison", {"edition": edition}) for edition in ("zaubertraenke", "classic")] + [
    ("parks", {"mode": mode}) for mode in ("base", "solo", "coop")
]
VARIANTS += [("parks", {"mode": "draft", "cards": alike_set(30, 9, "red any", 3)})]  # rescaled


@pytest.mark.parametrize(("name", "options"), VARIANTS)
def test_a_saved_policy_agrees_with_torch(tmp_path, name, options):
    game, rng = make_game(name, **options), np.random.default_rng(0)
    model = DeepSets(untrained_arrays(recipe_for(game).blueprint, game, 16, 8, rng))
    for weights in model.parameters():
        weights.data += torch.tensor(rng.normal(0, 0.1, weights.shape), dtype=torch.float32)
    Policy(name, game.options, Network(model.to_arrays())).save(tmp_path / "p")
    batch = Batch(game, 64, seed=0)
    step = batch.reset()
    for _ in range(40):
        step = batch.step(batch.random_actions())
    logits, values = load_policy(tmp_path / "p", name).network(step.observation)
    expected_logits, expected_values = model(torch.tensor(step.observation))
    assert logits == pytest.approx(expected_logits.detach().numpy(), abs=1e-4)
    assert values == pytest.approx(expected_values.detach().numpy(), abs=1e-4)
    # The backward pass that is written out for the CPU, beside autograd's, which a GPU runs.
    plain_logits, plain_values = forward(model, model.groups, torch.tensor(step.observation))
    pulls = [torch.tensor(rng.normal(size=t.shape), dtype=torch.float32) for t in (logits, values)]
    found, wanted = (
        torch.autograd.grad(outputs, list(model.parameters()), pulls)
        for outputs in ((expected_logits, expected_values), (plain_logits, plain_values[:, 0]))
    )
    torch.testing.assert_close(found, wanted, atol=1e-3, rtol=1e-3)
    # Every move that this mode can offer has an output behind it.
    assert model.to_arrays()["roles"].any(axis=0)[step.action_mask.any(axis=0)].all()


def test_the_stored_samples_say_how_they_were_trained():
    first, second = load_policy(SAMPLE), load_policy(SAMPLE.parents[1] / "policy-v2.safetensors")
    assert (first.objective, first.trained_on) == (Objective("margin"), (first.options,))
    assert second.objective == Objective("score", 2)
    assert [options["mode"] for options in second.trained_on] == ["base", "draft"]
    batch = Batch(make_game("parks", cards=alike_set(30, 9, "red any", 3)), 1, seed=0)
    assert second.network(batch.reset().observation)[1] == pytest.approx(-0.003940, abs=1e-5)


def test_another_games_policy_is_refused():
    with pytest.raises(ValueError, match="potions/poison-v0, not on potions/parks-v0"):
        load_agent(SAMPLE, "parks")


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:-3] + bytes([data[-3] ^ 1]) + data[-2:],
        lambda data: data.replace(b"value_unit", b"value_unix"),
        lambda data: pickle.dumps({"weights": 1}),
    ],
)
def test_a_damaged_policy_is_refused_by_name(tmp_path, damage):
    (tmp_path / "mine.safetensors").write_bytes(damage(SAMPLE.read_bytes()))
    with pytest.raises(ValueError, match=r"mine\.safetensors is damaged"):
        load_agent(tmp_path / "mine.safetensors", "poison")


@pytest.mark.parametrize(
    ("version", "facts", "arrays", "cause"),
    [
        (3, {}, {}, "format version 3"),
        (2, {"training": {"objective": {"reward": "luck"}, "mix": []}}, {}, "how it was trained"),
        (1, {"layout": [["hand", 4]]}, {}, "another observation layout"),
        (1, {}, {"plain.inputs": np.array([10**6])}, "don't make a network"),
        (1, {}, {"value.bias": np.array([np.nan], np.float32)}, "don't make a network"),
    ],
)
def test_a_policy_that_does_not_fit_is_refused(tmp_path, version, facts, arrays, cause):
    old_arrays, old_facts = read_arrays(SAMPLE, "policy", 1, 10**6)
    del old_facts["version"]
    write_arrays(tmp_path / "p", "policy", version, old_arrays | arrays, old_facts | facts)
    with pytest.raises(ValueError, match=cause):
        load_agent(tmp_path / "p", "poison")


def test_sampling_follows_the_probabilities():
    env = poison_v0.env()
    env.reset(seed=1)
    view, agent = env.view(env.agent_selection), load_agent("champion", "poison", temperature=3)
    chances = agent.probabilities(view)
    assert list(chances) == view["legal"]
    batch = poison_v0.batch(4000)
    batch.load(np.repeat(env.states, 4000))
    batch.states["number"] = np.arange(4000)
    counts = np.bincount(agent.act(batch), minlength=len(env.moves))
    for move, chance in chances.items():
        assert counts[env.moves.index(move)] / 4000 == pytest.approx(chance, abs=0.03)
    assert load_agent("champion", "poison").choose(view) == max(chances, key=chances.get)


@pytest.mark.slow
def test_without_torch_a_policy_plays_and_training_says_what_to_install():
    program = f"""
import sys
sys.modules.update(torch=None, sb3_contrib=None, stable_baselines3=None, matplotlib=None)
from potion_agents import evaluate
print(evaluate({str(SAMPLE)!r}, "poison", games=4).games)
sys.argv = ["potions", "train", "poison"]
from potion_cli.main import main
main()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert int(done.stdout) >= 4
    assert 'pip install ".[train]"' in done.stderr
    assert "Traceback" not in done.stderr
