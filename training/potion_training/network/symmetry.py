"""Weights tied so that what a network learns in one position holds for each permutation of it.

Hidden units are renamed along with the inputs and the moves: a unit about red has twins about blue
and yellow. Weights that a permutation carries onto each other start equal and take the same
steps. The network is still a plain one, so nothing that plays it needs to know.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import cast

import numpy as np
import torch
from torch import Tensor
from torch.optim import Optimizer

from potion_agents.neural.architecture import TRUNK_LAYERS, Arrays, groups_of
from potion_envs.engine.structs import Array
from potion_training.network.blueprint import Permutation
from potion_training.network.deep_sets import DeepSets


def tied_sets(arrays: Arrays, permutations: Sequence[Permutation]) -> Arrays:
    """For each weight of each flattened array, the first weight that it is tied to."""
    moved = [_weight_permutations(arrays, permutation) for permutation in permutations]
    firsts = {}
    for name in moved[0] if moved else ():
        first, before = np.arange(arrays[name].size), None
        while not np.array_equal(first, before):  # type: ignore[arg-type]
            before = first
            first = np.min([first, *(first[each[name]] for each in moved)], axis=0)
        firsts[name] = first
    return firsts


def symmetric_start(arrays: Arrays, permutations: Sequence[Permutation]) -> Arrays:
    """Copy within each set, as averaging would shrink random weights."""
    return arrays | {
        name: arrays[name].ravel()[first].reshape(arrays[name].shape)
        for name, first in tied_sets(arrays, permutations).items()
    }


@contextmanager
def tied_steps(optimiser: Optimizer, network: torch.nn.Module, sets: Arrays) -> Iterator[None]:
    """Tied weights share each gradient. SOAP's steps differ even so, and are evened out after."""
    ties = [_Tie(cast(DeepSets, network)[name], firsts) for name, firsts in sets.items()]
    with ExitStack() as stack:
        for tie in ties:
            stack.enter_context(optimiser.register_step_pre_hook(tie.share_gradient))
            stack.callback(tie.share_steps)
        yield


class _Tie:
    def __init__(self, weights: Tensor, firsts: Array) -> None:
        self._weights, self._before = weights, weights.data.clone()
        self._firsts = torch.as_tensor(firsts, device=weights.device)
        self._sizes = torch.bincount(self._firsts)

    def share_gradient(self, *_: object) -> None:
        gradient = cast(Tensor, self._weights.grad)
        gradient.copy_(self._means(gradient))

    def share_steps(self) -> None:
        self._weights.data.copy_(self._before + self._means(self._weights.data - self._before))

    def _means(self, tensor: Tensor) -> Tensor:
        sums = tensor.new_zeros(len(self._sizes)).scatter_add_(0, self._firsts, tensor.flatten())
        return (sums / self._sizes).index_select(0, self._firsts).view_as(tensor)


def _weight_permutations(arrays: Arrays, permutation: Permutation) -> Arrays:
    moved = {}
    for layer, (inputs, outputs) in _layer_permutations(arrays, permutation).items():
        moved[f"{layer}.weight"] = (inputs[:, None] * len(outputs) + outputs).ravel()
        moved[f"{layer}.bias"] = outputs
    return moved


def _layer_permutations(arrays: Arrays, permutation: Permutation) -> dict[str, tuple[Array, Array]]:
    """Where each layer's inputs and outputs go."""

    def size(layer: str) -> int:
        return len(arrays[f"{layer}.bias"])

    def inputs(places: Array) -> Array:
        return _matches(permutation.observation[places], places)

    def outputs(first: int, layer: str) -> Array:
        roles = arrays["roles"][first : first + size(layer)]
        return _matches(roles, roles[:, permutation.moves])

    trunk = _repeated(permutation.units, size("trunk.0"))
    layers = {"plain.out": (trunk, outputs(0, "plain.out")), "value": (trunk, np.arange(1))}
    joined, first_role = inputs(arrays["plain.inputs"]), size("plain.out")
    for group in groups_of(arrays):
        items = arrays[f"{group}.items"]
        units = _repeated(permutation.units, size(f"{group}.embed"))
        layers[f"{group}.embed"] = inputs(items[0]), units
        layers[f"{group}.refine"] = layers[f"{group}.own"] = units, units
        layers[f"{group}.context"] = trunk, units
        layers[f"{group}.out"] = units, outputs(first_role, f"{group}.out")
        joined = np.concatenate([joined, len(joined) + units])
        first_role += len(items) * size(f"{group}.out")
    return layers | {f"trunk.{n}": (trunk if n else joined, trunk) for n in range(TRUNK_LAYERS)}


def _repeated(block: Array, units: int) -> Array:
    """Units beyond the last whole block stay where they are."""
    places = np.arange(units)
    whole = units - units % len(block)
    places[:whole] = places[:whole].reshape(-1, len(block))[:, block].ravel()
    return places


def _matches(wanted: Array, among: Array) -> Array:
    """The place of each wanted row: its own, if that will do."""
    rows = among.tolist()
    return np.array(
        [n if rows[n] == row else rows.index(row) for n, row in enumerate(wanted.tolist())]
    )
