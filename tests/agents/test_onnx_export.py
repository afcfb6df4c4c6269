import json
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from typer.testing import CliRunner

from potion_agents import load_agent
from potion_agents.agent import batch_on_turn
from potion_agents.neural.architecture import ILLEGAL_LOGIT
from potion_agents.neural.network import Network
from potion_agents.neural.policy import Policy
from potion_cli.main import app
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game
from potion_training.network.blueprint import untrained_arrays
from potion_training.recipes.catalogue import recipe_for
from tests.card_sets import alike_set

POLICY_FILE = "policy.safetensors"
SAMPLE = Path(__file__).parents[1] / "samples" / "policy-v1.onnx"
TABLES = [
    ("poison", {"edition": "zaubertraenke"}),
    ("poison", {"edition": "classic"}),
    ("parks", {"mode": "solo"}),
    ("parks", {"mode": "draft", "cards": alike_set(30, 9, "red any", 3)}),  # which is rescaled
]


def save_small_policy(game, path):
    rng = np.random.default_rng(0)
    arrays = untrained_arrays(recipe_for(game).blueprint, game, 8, 4, rng)
    for name, array in arrays.items():
        # Untrained biases are 0 and outputs tiny, which would hide a mistake.
        if name.endswith((".bias", ".out.weight")):
            array += rng.normal(0, 0.3, array.shape)
    Policy(game.name, game.options, Network(arrays), 5.0).save(path)
    return path


@pytest.fixture
def run_folder(tmp_path):
    return save_small_policy(make_game("poison"), tmp_path / POLICY_FILE).parent


def export(*arguments):
    return CliRunner().invoke(app, ["export", *map(str, arguments)])


def session_for(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def check_plays_like(session, agent, game):
    batch = Batch(game, 8, seed=0)
    batch.reset()
    for turn in range(40):
        step = batch.step(batch.random_actions(), np.arange(8) * 5 >= turn)
    logits, chances, values = session.run(
        ["logits", "probabilities", "value"],
        {"observation": step.observation, "action_mask": step.action_mask},
    )
    illegal = step.action_mask == 0
    assert (logits[illegal] == ILLEGAL_LOGIT).all()
    assert (chances[illegal] == 0).all()
    assert logits.argmax(axis=1).tolist() == agent.act(batch).tolist()
    for row in range(batch.size):
        view = batch.view(row)
        expected = list(agent.probabilities(view).values())
        assert chances[row, ~illegal[row]] == pytest.approx(expected, abs=1e-4)
        assert values[row] == pytest.approx(agent.value(view), abs=1e-3)


@pytest.mark.parametrize(("name", "options"), TABLES)
def test_onnxruntime_agrees_with_the_agent(tmp_path, name, options):
    game = make_game(name, **options)
    policy = save_small_policy(game, tmp_path / "small.safetensors")
    assert export(policy, "--onnx", tmp_path / "a.onnx").exit_code == 0
    session = session_for(tmp_path / "a.onnx")
    check_plays_like(session, load_agent(policy, name), game)
    facts = session.get_modelmeta().custom_metadata_map
    assert (facts["format_version"], facts["env_id"]) == ("1", game.env_id)
    assert json.loads(facts["moves"]) == list(game.moves)
    assert {
        field: slice(place["start"], place["start"] + np.prod(place["shape"], dtype=int))
        for field, place in json.loads(facts["layout"]).items()
    } == dict(game.layout)


def test_champion_is_the_one_for_the_edition(tmp_path):
    target = tmp_path / "a.onnx"
    result = export("champion", "--game", "poison", "--edition", "classic", "--onnx", target)
    assert result.exit_code == 0, result.output
    game = make_game("poison", edition="classic")
    check_plays_like(session_for(target), load_agent("champion", "poison"), game)


def test_the_interface_is_that_of_the_kept_sample(run_folder):
    def interface(path):
        session = session_for(path)
        tensors = (*session.get_inputs(), *session.get_outputs())
        facts = session.get_modelmeta().custom_metadata_map
        starts = {name: field["start"] for name, field in json.loads(facts.pop("layout")).items()}
        return [(each.name, each.type, each.shape) for each in tensors], facts, starts

    export(run_folder, "--onnx", run_folder / "a.onnx")
    assert interface(run_folder / "a.onnx") == interface(SAMPLE)


@pytest.mark.parametrize("source", ["{run}", "champion --game parks --mode solo"])
def test_the_json_beside_a_model_holds_its_metadata_and_vectors_that_it_passes(run_folder, source):
    export(*source.format(run=run_folder).split(), "--onnx", run_folder / "a.onnx")
    session, facts = (
        session_for(run_folder / "a.onnx"),
        json.loads((run_folder / "a.onnx.json").read_text()),
    )
    kept = json.loads(SAMPLE.with_name("export-v1.json").read_text())
    assert (list(facts), list(facts["test_vectors"][0])) == (
        list(kept),
        list(kept["test_vectors"][0]),
    )
    for key in ("moves", "layout"):
        assert facts[key] == json.loads(session.get_modelmeta().custom_metadata_map[key])
    assert len(facts["test_vectors"]) == 8
    for vector in facts["test_vectors"]:
        observations, masks, _ = batch_on_turn(vector["view"]).observe()
        assert [observations[0].tolist(), masks[0].tolist()] == [
            vector["observation"],
            vector["action_mask"],
        ]
        outputs = session.run(None, {"observation": observations, "action_mask": masks})
        for name, output in zip(("logits", "probabilities", "value"), outputs, strict=True):
            np.testing.assert_allclose(output[0], vector[name], atol=1e-3)
        assert facts["moves"][outputs[0].argmax()] == vector["move"]


def test_only_an_exports_own_json_is_replaced(run_folder):
    target, beside = run_folder / "a.onnx", run_folder / "a.onnx.json"
    beside.write_text('{"mine": 1}')
    assert export(run_folder, "--onnx", target, "--force").exit_code == 2
    assert (beside.read_text(), target.exists()) == ('{"mine": 1}', False)
    beside.write_bytes(SAMPLE.with_name("export-v1.json").read_bytes())
    assert export(run_folder, "--onnx", target).exit_code == 0


def test_only_force_replaces_a_file_and_never_the_policy(run_folder):
    target, policy = run_folder / "a.onnx", run_folder / POLICY_FILE
    target.write_text("mine")
    result = export(run_folder, "--onnx", target)
    assert (result.exit_code, target.read_text()) == (2, "mine")
    assert "--force" in result.output
    assert export(run_folder, "--onnx", target, "--force").exit_code == 0
    assert session_for(target).get_inputs()[0].name == "observation"
    before = policy.read_bytes()
    assert export(run_folder, "--onnx", policy, "--force").exit_code == 2
    assert policy.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("champion --onnx a.onnx", "needs --game poison or --game parks"),
        ("champion --game poison --mode solo --onnx a.onnx", "no option 'mode'"),
        ("search:8 --onnx a.onnx", "has no network"),
        ("nowhere --onnx a.onnx", "nowhere does not exist"),
        (". --game parks --onnx a.onnx", "not on potions/parks-v0"),
        (". --edition classic --onnx a.onnx", "--edition picks a champion"),
        (". --onnx .", "is a folder"),
        (". --onnx nowhere/a.onnx", "the folder nowhere does not exist"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(run_folder, monkeypatch, arguments, cause):
    monkeypatch.chdir(run_folder)
    result = export(*arguments.split())
    assert result.exit_code == 2
    assert cause in result.output
    assert [file.name for file in run_folder.iterdir()] == [POLICY_FILE]
