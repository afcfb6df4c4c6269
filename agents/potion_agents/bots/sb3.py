"""A model that sb3-contrib trained, as a bot. We are handed the object, and never load its file."""

import inspect
from typing import Any

from potion_envs.engine.structs import Array
from potion_envs.util.checks import InputError


class SB3Bot:
    """Plays a `MaskablePPO` model's likeliest legal move, wherever an agent is taken.

    `normaliser` is the `VecNormalize` that the model was trained behind, if it no longer has it.
    """

    def __init__(self, model: Any, normaliser: Any = None, name: str = "sb3") -> None:
        predict = getattr(model, "predict", None)
        if not callable(predict) or "action_masks" not in inspect.signature(predict).parameters:
            raise InputError(
                "SB3Bot needs a model whose predict takes action_masks, such as a MaskablePPO; "
                f"not a {type(model).__name__}"
            )
        if normaliser is None and getattr(model, "_last_original_obs", None) is not None:
            normaliser = model.get_vec_normalize_env()
            if normaliser is None:
                raise InputError(
                    "the model was trained behind VecNormalize, which its zip doesn't hold: "
                    "pass that too, as SB3Bot(model, normaliser)"
                )
        self.name = name
        # Workers are sent the network, without the model's environment and buffers.
        self._policy = getattr(model, "policy", model)
        self._normaliser = normaliser

    def act(self, observations: Array, masks: Array) -> Array:
        if self._normaliser is not None:
            observations = self._normaliser.normalize_obs(observations)
        return self._policy.predict(observations, action_masks=masks, deterministic=True)[0]
