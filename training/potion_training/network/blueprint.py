"""How a recipe describes its network, and the untrained arrays that follow from that."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from potion_agents.neural.architecture import SCALE_BY, SCALED, TRUNK_LAYERS, Arrays
from potion_envs.engine.structs import Array
from potion_envs.game import Game

# Small first outputs make the first policy nearly uniform.
_OUTPUT_GAIN = 0.01
_HIDDEN_GAIN = 2**0.5


@dataclass(frozen=True)
class Group:
    """Like things that share weights."""

    inputs: Sequence[Array]  # for each item, its places in the observation
    roles: Sequence[Sequence[Sequence[str]]]  # for each item and output, the moves that it adds to
    width: float = 1.0  # as a share of the item width


@dataclass(frozen=True)
class Scale:
    inputs: Array  # the places in the observation that are divided
    by: Array  # by the largest at these places, if it is above 1


@dataclass(frozen=True)
class Blueprint:
    inputs: Array  # the places in the observation that the trunk reads directly
    roles: Sequence[Sequence[str]]  # for each output of the trunk, the moves that it adds to
    groups: dict[str, Group]
    scale: Scale | None = None


@dataclass(frozen=True)
class Permutation:
    """A change of names that leaves the rules alone, as a permutation of each thing's places."""

    observation: Array
    moves: Array
    units: Array  # for a block of hidden units, which each layer repeats


def places(game: Game) -> dict[str, Array]:
    """Each observation field's places, in the field's shape."""
    return game.layout.unpack(np.arange(game.layout.size))


def together(*parts: Array) -> Array:
    return np.concatenate([np.ravel(part) for part in parts])


def untrained_arrays(
    blueprint: Blueprint, game: Game, width: int, item_width: int, rng: np.random.Generator
) -> Arrays:
    arrays: Arrays = {"plain.inputs": blueprint.inputs.astype(np.int64)}

    def add_layer(name: str, inputs: int, outputs: int, gain: float = _HIDDEN_GAIN) -> None:
        weight = rng.normal(0, gain / inputs**0.5, (inputs, outputs))
        arrays[f"{name}.weight"] = weight.astype(np.float32)
        arrays[f"{name}.bias"] = np.zeros(outputs, np.float32)

    roles = list(blueprint.roles)
    trunk_inputs = len(blueprint.inputs)
    for name, group in sorted(blueprint.groups.items()):
        units = round(item_width * group.width)
        items = arrays[f"{name}.items"] = np.array(group.inputs, np.int64)
        add_layer(f"{name}.embed", items.shape[1], units)
        add_layer(f"{name}.refine", units, units, _HIDDEN_GAIN / len(items) ** 0.5)
        add_layer(f"{name}.own", units, units)
        add_layer(f"{name}.context", width, units, 1)
        add_layer(f"{name}.out", units, len(group.roles[0]), _OUTPUT_GAIN)
        roles += [role for item in group.roles for role in item]
        trunk_inputs += units
    for layer, sizes in enumerate(pairwise([trunk_inputs] + [width] * TRUNK_LAYERS)):
        add_layer(f"trunk.{layer}", *sizes)
    add_layer("plain.out", width, len(blueprint.roles), _OUTPUT_GAIN)
    add_layer("value", width, 1, 0.1)
    arrays["roles"] = np.zeros((len(roles), len(game.moves)), np.float32)
    for output, moves in enumerate(roles):
        for move in moves:
            arrays["roles"][output, game.moves.index(move)] += 1
    return arrays | _scale_arrays(blueprint, game)


def _scale_arrays(blueprint: Blueprint, game: Game) -> Arrays:
    if blueprint.scale is None:
        return {}
    flags = np.isin(np.arange(game.layout.size), blueprint.scale.inputs)
    return {SCALED: flags, SCALE_BY: blueprint.scale.by.astype(np.int64)}


def extended(arrays: Arrays, blueprint: Blueprint, game: Game) -> Arrays:
    """An older network with the scale, and the inputs that the blueprint has since gained.

    Their weights are zero, so it plays as before wherever the scale is 1.
    """
    wanted = {"plain.inputs": ("trunk.0.weight", blueprint.inputs)} | {
        f"{name}.items": (f"{name}.embed.weight", np.array(group.inputs))
        for name, group in blueprint.groups.items()
    }
    arrays = arrays | _scale_arrays(blueprint, game)
    for name, (layer, places) in wanted.items():
        if name in arrays and np.array_equal(arrays[name], places[..., : arrays[name].shape[-1]]):
            known = arrays[name].shape[-1]
            arrays[layer] = np.insert(arrays[layer], [known] * (places.shape[-1] - known), 0, 0)
            arrays[name] = places.astype(np.int64)
    return arrays
