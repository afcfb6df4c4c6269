"""ONNX models from any trainer, in the arena."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from potion_agents import evaluate, load_agent
from potion_agents.neural.onnx_export import onnx_model
from potion_agents.neural.policy import load_policy
from potion_envs import poison_v0
from tests.release.pin import SAMPLES

WEIGHTS = np.random.default_rng(0).normal(size=(203, 66)).astype(np.float32)


def linear_model(file, weights=WEIGHTS, rows="n", mask=TensorProto.INT8, output="logits", **more):
    """It leaves illegal moves unmasked."""
    graph = helper.make_graph(
        [
            helper.make_node("MatMul", ["observation", "weights"], [output]),
            helper.make_node("ReduceMax", [output], ["value"], axes=[1]),
        ],
        "linear",
        [
            helper.make_tensor_value_info("observation", TensorProto.FLOAT, [rows, len(weights)]),
            helper.make_tensor_value_info("action_mask", mask, [rows, None]),
        ],
        [helper.make_tensor_value_info(n, TensorProto.FLOAT, None) for n in (output, "value")],
        [numpy_helper.from_array(weights, "weights")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=7)
    helper.set_model_props(model, more.pop("metadata", {}))
    onnx.save(model, file, **more)
    return file


@pytest.mark.parametrize(
    "form",
    [
        {},
        {"rows": 1},
        {"rows": 4, "mask": TensorProto.BOOL},
        {"mask": TensorProto.FLOAT, "save_as_external_data": True, "location": "a.onnx.data"},
    ],
)
def test_a_strangers_model_plays_its_best_legal_move(tmp_path, form):
    file, batch = linear_model(tmp_path / "a.onnx", **form), poison_v0.batch(7, seed=0)
    step = batch.reset()
    expected = np.where(step.action_mask, step.observation @ WEIGHTS, -np.inf).argmax(axis=1)
    assert load_agent(file, "poison").act(batch).tolist() == expected.tolist()
    assert load_policy(file).game == "potions/poison-v0"


def test_our_exports_play_as_their_policies(tmp_path):
    onnx.save(onnx_model(load_policy(SAMPLES / "run-v1")), tmp_path / "a.onnx")
    exported, own = (
        evaluate(a, "poison", games=8) for a in (tmp_path / "a.onnx", SAMPLES / "run-v1")
    )
    assert exported == own
    assert evaluate(SAMPLES / "policy-v1.onnx", "poison", games=8).games == 8


@pytest.mark.parametrize(
    ("form", "cause"),
    [
        ({"output": "scores"}, "must take observation and action_mask, and give logits and value"),
        ({"weights": WEIGHTS[:100]}, r"fails on observations of shape \(2, 203\)"),
        ({"weights": WEIGHTS[:, :60]}, r"shapes \(2, 66\) and \(2,\), not \(2, 60\)"),
        ({"weights": WEIGHTS * np.nan}, "not finite"),
        ({"metadata": {"env_id": "potions/parks-v0"}}, "not on potions/poison-v0"),
        ({"metadata": {"format_version": "2"}}, "format version 2"),
        ({"metadata": {"options": "["}}, "options are no JSON object"),
    ],
)
def test_a_model_that_does_not_fit_is_refused_by_name(tmp_path, form, cause):
    with pytest.raises(ValueError, match=rf"a\.onnx .*{cause}"):
        evaluate(linear_model(tmp_path / "a.onnx", **form), "poison", games=4)


@pytest.mark.parametrize("content", [b"", b"not a model", b"\x08\x07"])
def test_a_damaged_file_is_refused_by_name(tmp_path, content):
    (tmp_path / "a.onnx").write_bytes(content)
    with pytest.raises(ValueError, match=r"a\.onnx is"):
        load_agent(tmp_path / "a.onnx", "poison")
