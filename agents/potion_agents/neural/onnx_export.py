"""A trained policy as an ONNX model, for apps in other languages."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from potion_agents.kit.objective import Training
from potion_agents.neural.architecture import ILLEGAL_LOGIT, SCALE_BY, SCALED, Arrays, forward
from potion_agents.neural.onnx_network import FORMAT_VERSION, OnnxNetwork
from potion_agents.neural.policy import Policy
from potion_envs.catalogue import game_class
from potion_envs.engine.structs import Array
from potion_envs.game import Game

# Old enough for the runtimes of phones and game engines.
_OPSET, _IR_VERSION = 13, 7


def onnx_model(policy: Policy) -> onnx.ModelProto:
    if isinstance(policy.network, OnnxNetwork):
        return onnx.load_from_string(policy.network.model)
    game = game_class(policy.game)
    graph = _Graph(policy.network.arrays)
    logits, values = forward(graph, policy.network.groups, "observation")
    legal = graph.node("Cast", "action_mask", to=TensorProto.BOOL)
    illegal_logit = graph.constant("illegal_logit", np.array(ILLEGAL_LOGIT, np.float32))
    graph.node("Where", legal, logits, illegal_logit, output="logits")
    graph.node("Softmax", "logits", output="probabilities", axis=1)
    unit = graph.constant("value_unit", np.array(policy.value_unit, np.float32))
    graph.node("Mul", graph.node("Squeeze", values, graph.axis_1), unit, output="value")

    moves = len(game.moves)
    inputs = [
        _rows("observation", game.layout.size),
        _rows("action_mask", moves, kind=TensorProto.INT8),
    ]
    outputs = [_rows("logits", moves), _rows("probabilities", moves), _rows("value")]
    model = helper.make_model(
        helper.make_graph(graph.nodes, game.env_id, inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
        producer_name="potion-zoo",
    )
    describe_model(model, game.env_id, policy.options, policy.training)
    onnx.checker.check_model(model, full_check=True)
    return model


def _rows(name: str, *shape: int, kind: int = TensorProto.FLOAT) -> onnx.ValueInfoProto:
    return helper.make_tensor_value_info(name, kind, ["batch", *shape])


def describe_model(
    model: onnx.ModelProto, env_id: str, options: dict[str, Any], training: Training | None
) -> None:
    game = game_class(env_id)
    metadata = {
        "format_version": str(FORMAT_VERSION),
        "env_id": game.env_id,
        "options": json.dumps(options),
        "moves": json.dumps(game.moves),
        "layout": json.dumps(named_layout(game)),
    }
    if training is not None:
        metadata["training"] = json.dumps(asdict(training))
    helper.set_model_props(model, metadata)


def named_layout(game: type[Game]) -> dict[str, Any]:
    return {
        name: {"start": game.layout[name].start, "shape": field.shape, "meaning": field.meaning}
        for name, field in game.layout.fields.items()
    }


class _Graph:
    """The network's `Ops` on the names of tensors: each adds nodes instead of computing."""

    def __init__(self, arrays: Arrays) -> None:
        self._arrays = arrays
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []
        self.axis_1 = self.constant("axis_1", np.array([1], np.int64))

    def constant(self, name: str, array: Array) -> str:
        self.constants.append(numpy_helper.from_array(array, name))
        return name

    def node(self, kind: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{kind}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def rescale(self, observations: str) -> str:
        if SCALE_BY not in self._arrays:
            return observations
        largest = self.node("ReduceMax", self.take(observations, SCALE_BY), axes=[1])
        scale = self.node("Max", largest, self.constant("one", np.array(1, np.float32)))
        scaled = self.node("Div", observations, scale)
        return self.node("Where", self.constant(SCALED, self._arrays[SCALED]), scaled, observations)

    def take(self, observations: str, name: str) -> str:
        return self.node("Gather", observations, self.constant(name, self._arrays[name]), axis=1)

    def linear(self, x: str, name: str) -> str:
        return self.node("Add", self.product(x, f"{name}.weight"), self._weights(f"{name}.bias"))

    def relu(self, x: str) -> str:
        return self.node("Relu", x)

    def pool(self, items: str) -> str:
        return self.node("ReduceSum", items, self.axis_1, keepdims=0)

    def spread(self, items: str, context: str) -> str:
        return self.node("Add", items, self.node("Unsqueeze", context, self.axis_1))

    def join(self, parts: Sequence[str]) -> str:
        return self.node("Concat", *(self.node("Flatten", part, axis=1) for part in parts), axis=1)

    def product(self, x: str, name: str) -> str:
        return self.node("MatMul", x, self._weights(name))

    def _weights(self, name: str) -> str:
        return self.constant(name, self._arrays[name].astype(np.float32))
