"""A user's module as ONNX. Exporting takes seconds, so it is done once, and weights are put in."""

import copy
import io
import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from potion_agents.bots.code import errors_named
from potion_agents.neural.architecture import ILLEGAL_LOGIT, Arrays
from potion_agents.neural.onnx_export import describe_model
from potion_agents.neural.onnx_network import INPUTS, OUTPUTS, PLAYS, OnnxNetwork
from potion_envs.util.checks import InputError
from potion_training.network.origin import Origin

_OPSET = 18  # the oldest that torch's exporter writes
_PREFIX = "network."
_FIXED_ROWS = 8
_TOLERANCE, _TOLERANCE_ON_A_GPU = 1e-3, 5e-2  # which may round its products


class _Masked(nn.Module):
    """The inputs and outputs that docs/apps.md gives."""

    def __init__(self, network: nn.Module, value_unit: float) -> None:
        super().__init__()
        self.network, self.value_unit = network, value_unit

    def forward(
        self, observation: Tensor, action_mask: Tensor, plays: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        logits, values = self.network(observation, **({} if plays is None else {PLAYS: plays}))
        logits = torch.where(action_mask.bool(), logits.float(), ILLEGAL_LOGIT)
        return logits, logits.softmax(dim=1), values.float() * self.value_unit


class Export:
    """`examples` are the model's inputs in some positions."""

    def __init__(self, network: nn.Module, origin: Origin, examples: Sequence[Tensor]) -> None:
        game, self._value_unit, training = origin
        self._examples, own = examples, copy.deepcopy(network).cpu()
        masked = _Masked(own, self._value_unit).eval()
        # The exporter takes `len(observations)` for a constant, and doesn't say so. Such a
        # network gets a model for a fixed number of rows.
        for rows in (torch.export.Dim.AUTO, torch.export.Dim.STATIC):
            self._model = _exported(masked, rows, *(each[:_FIXED_ROWS] for each in examples))
            describe_model(self._model, game.env_id, game.options, training)
            if self.agrees(self.with_weights({}), own):
                return
        raise InputError(
            "the network plays otherwise as ONNX: in eval mode, each row's outputs must follow "
            "from that row alone, with no chance and no memory"
        )

    def with_weights(self, arrays: Arrays) -> OnnxNetwork:
        for tensor in self._model.graph.initializer:
            if (name := tensor.name.removeprefix(_PREFIX)) in arrays:
                weights = arrays[name].reshape(tensor.dims)
                tensor.CopyFrom(onnx.numpy_helper.from_array(weights, tensor.name))
        return OnnxNetwork(self._model.SerializeToString(), "the network")

    @torch.no_grad()
    def agrees(self, exported: OnnxNetwork, network: nn.Module) -> bool:
        device = next(network.parameters()).device
        with errors_named("network"):
            masked = _Masked(network, self._value_unit).eval()
            logits, _, values = masked(*(each.to(device) for each in self._examples))
        try:
            played = exported(*(each.numpy() for each in self._examples))
        except ValueError:
            return False
        pairs = zip(played, (logits.cpu().numpy(), values.cpu().numpy()), strict=True)
        tolerance = _TOLERANCE if device.type == "cpu" else _TOLERANCE_ON_A_GPU
        return all(np.allclose(*pair, tolerance, tolerance) for pair in pairs)


def _exported(masked: _Masked, rows: Any, *examples: Tensor) -> onnx.ModelProto:
    try:
        with _quietly():
            program = torch.onnx.export(
                masked,
                examples,
                input_names=(*INPUTS, PLAYS)[: len(examples)],
                output_names=OUTPUTS,
                opset_version=_OPSET,
                dynamic_shapes=[{0: rows}] * len(examples),
                dynamo=True,
                optimize=False,  # which would fold the weights into other constants
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        cause = str(error.__cause__ or error).strip().splitlines()[0]
        raise InputError(f"the network cannot be exported to ONNX: {cause}") from error
    model: onnx.ModelProto = program.model_proto  # type: ignore[union-attr]
    graph = model.graph
    # These hold stack traces, with the paths of the user's files.
    for each in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info):
        each.ClearField("metadata_props")
    return model


@contextmanager
def _quietly() -> Iterator[None]:
    """The exporter warns of torch's own deprecations, and prints graphs when it fails."""
    before = logging.root.manager.disable
    logging.disable(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
            yield
    finally:
        logging.disable(before)
