"""Any ONNX model with the inputs and outputs of docs/apps.md, as a policy's network."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from potion_envs.engine.structs import Array
from potion_envs.util.checks import InputError
from potion_envs.util.extras import require
from potion_envs.util.files import check_readable

FORMAT_VERSION = 1
INPUTS = ("observation", "action_mask")
PLAYS = "plays"  # a third input, for a model that wants it
OUTPUTS = ("logits", "probabilities", "value")
_USED_OUTPUTS = ("logits", "value")
_MASK_TYPES = {"tensor(float)": "float32", "tensor(double)": "float64"}
_FATAL_ONLY = 4  # errors come as exceptions too


class OnnxNetwork:
    def __init__(self, model: bytes, name: str) -> None:
        require("onnx", "onnxruntime")
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # read on import
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        self.model, self.name = model, name
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, _FATAL_ONLY
        with _as_input_error(name, "is not a model that onnxruntime can run"):
            self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        inputs = {each.name: each for each in self._session.get_inputs()}
        outputs = [each.name for each in self._session.get_outputs()]
        if set(inputs) - {PLAYS} != set(INPUTS) or not set(_USED_OUTPUTS) <= set(outputs):
            raise InputError(
                f"{name} must take {' and '.join(INPUTS)}, and give {' and '.join(_USED_OUTPUTS)}; "
                f"it takes {', '.join(inputs)}, and gives {', '.join(outputs)}"
            )
        self.reads_plays = PLAYS in inputs
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map
        rows, *_, self.observation_size = [*inputs["observation"].shape, None, None][:2]
        self._fixed_rows = rows if isinstance(rows, int) and rows > 0 else None
        kind = inputs["action_mask"].type
        self._mask_type = _MASK_TYPES.get(kind, kind.removeprefix("tensor(").removesuffix(")"))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.model, self.name)

    def __call__(self, observations: Array, masks: Array, *plays: Array) -> tuple[Array, Array]:
        """Logits and values. A model for a fixed number of rows gets them padded, in chunks."""
        count = len(observations)
        size = self._fixed_rows or count
        chunks = [np.arange(start, start + size) % count for start in range(0, count, size)]
        inputs = observations, masks, *plays
        results = [self._run(*(each[rows] for each in inputs)) for rows in chunks]
        logits, values = (np.concatenate(each)[:count] for each in zip(*results, strict=True))
        if not np.isfinite(logits[masks != 0]).all():
            raise InputError(f"{self.name} gave a legal move a logit that is not finite")
        return logits, values

    def _run(self, observations: Array, masks: Array, *plays: Array) -> tuple[Array, Array]:
        with _as_input_error(self.name, f"fails on observations of shape {observations.shape}"):
            inputs = observations, masks.astype(self._mask_type), *plays
            given = dict(zip((*INPUTS, PLAYS), inputs, strict=False))
            logits, values = map(np.asarray, self._session.run(_USED_OUTPUTS, given))
        if logits.shape != masks.shape or values.size != len(masks):
            raise InputError(
                f"{self.name} must give logits and value of shapes {masks.shape} and "
                f"({len(masks)},), not {logits.shape} and {values.shape}"
            )
        return logits, values.ravel()


def read_onnx(file: Path, limit: int) -> OnnxNetwork:
    """With any weights that the model keeps in files beside it, as torch's exporter does."""
    require("onnx", "onnx")
    import onnx

    check_readable(file, limit, "the policy")
    with _as_input_error(str(file), "is damaged, or is not an ONNX model"):
        model = onnx.load(file, load_external_data=False)
        tensors = filter(onnx.external_data_helper.uses_external_data, model.graph.initializer)
        places = {onnx.external_data_helper.ExternalDataInfo(each).location for each in tensors}
    for place in places:
        check_readable(file.parent / place, limit, "the policy's weights file")
    with _as_input_error(str(file), "is damaged, or is not an ONNX model"):
        onnx.load_external_data_for_model(model, str(file.parent))
        data = model.SerializeToString()
    return OnnxNetwork(data, str(file))


@contextmanager
def _as_input_error(name: str, fault: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the libraries' errors have no narrower base
        raise InputError(f"{name} {fault}: {' '.join(str(error).split())}") from None
