"""Our Deep Sets network, written once for compiled code, torch and ONNX, which supply `Ops`.

Like things, such as the colours or the cards in a hand, form a group whose items share their
weights. Each item is encoded alone, the encodings are summed into a trunk beside the plain inputs,
and then each item gives outputs in the light of the trunk. The constant matrix `roles` adds
outputs up into the moves' logits.

A network may first rescale: it divides the inputs that `scale.inputs` flags by the largest of those
that `scale.by` names, if that is above 1. Then cards worth 20 points look like cards worth 4.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from potion_envs.engine.structs import Array

Arrays = dict[str, Array]
TRUNK_LAYERS = 2
SCALED, SCALE_BY = "scale.inputs", "scale.by"
# Finite, so that an app can divide by a temperature and subtract without meeting NaN.
ILLEGAL_LOGIT = -1e9


class Ops(Protocol):
    """Each `name` is that of an array or layer of the network."""

    def rescale(self, observations: Any) -> Any: ...
    def take(self, observations: Any, name: str) -> Any:
        """The inputs that an index array names: (n, inputs) to (n, *its shape)."""

    def linear(self, x: Any, name: str) -> Any: ...
    def relu(self, x: Any) -> Any: ...
    def pool(self, items: Any) -> Any:
        """The sum over axis 1."""

    def spread(self, items: Any, context: Any) -> Any:
        """(n, items, width) plus (n, width)."""

    def join(self, parts: Sequence[Any]) -> Any:
        """Each part flattened to (n, -1), side by side."""

    def product(self, x: Any, name: str) -> Any: ...


def groups_of(arrays: Mapping[str, Any]) -> list[str]:
    return sorted(name.removesuffix(".items") for name in arrays if name.endswith(".items"))


def inputs_of(arrays: Arrays) -> Array:
    """The places in an observation that it reads, in order."""
    names = ["plain.inputs", SCALE_BY, *(f"{group}.items" for group in groups_of(arrays))]
    places = [arrays[name].ravel() for name in names if name in arrays]
    return np.unique(np.concatenate(places)).astype(np.int64)


def forward(ops: Ops, groups: Sequence[str], observations: Any) -> tuple[Any, Any]:
    """Unmasked logits (n, moves) and values (n, 1)."""
    observations = ops.rescale(observations)
    encoded = {}
    for group in groups:
        items = ops.relu(ops.linear(ops.take(observations, f"{group}.items"), f"{group}.embed"))
        encoded[group] = ops.relu(ops.linear(items, f"{group}.refine"))
    trunk = ops.join([ops.take(observations, "plain.inputs"), *map(ops.pool, encoded.values())])
    for layer in range(TRUNK_LAYERS):
        trunk = ops.relu(ops.linear(trunk, f"trunk.{layer}"))
    outputs = [ops.linear(trunk, "plain.out")]
    for group, items in encoded.items():
        own, context = ops.linear(items, f"{group}.own"), ops.linear(trunk, f"{group}.context")
        outputs.append(ops.linear(ops.relu(ops.spread(own, context)), f"{group}.out"))
    return ops.product(ops.join(outputs), "roles"), ops.linear(trunk, "value")


def rescaled(observations: Array, arrays: Mapping[str, Array]) -> Array:
    if SCALE_BY not in arrays:
        return observations
    scales = observations.take(arrays[SCALE_BY], axis=1).max(axis=1)
    if not len(rows := np.flatnonzero(scales > 1)):
        return observations
    scaled = observations.copy()
    scaled[np.ix_(rows, np.flatnonzero(arrays[SCALED]))] /= scales[rows, None]
    return scaled
