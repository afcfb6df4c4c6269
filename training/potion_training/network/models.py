"""A network in training: its module, its weights as arrays, and the policy that they make."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor, nn

from potion_agents.bots.code import errors_named
from potion_agents.neural.architecture import Arrays
from potion_agents.neural.network import Network
from potion_agents.neural.policy import Policy
from potion_envs.batch import Batch
from potion_envs.game import Game
from potion_envs.util.checks import InputError
from potion_envs.util.extras import require
from potion_training.network.deep_sets import DeepSets
from potion_training.network.inputs import Reader, Wants, call, reader
from potion_training.network.origin import Origin

if TYPE_CHECKING:
    from potion_training.network.export import Export

_EXAMPLES = 61  # positions on which a network is checked
_CHECKED = 8  # of them, for the shapes of its outputs


class DeepSetsModel:
    def __init__(self, origin: Origin, arrays: Arrays) -> None:
        self._origin = origin
        self.module = DeepSets(arrays)

    def arrays(self) -> Arrays:
        """A copy of the module's weights as they are now."""
        return self.module.to_arrays()

    def policy(self, arrays: Arrays) -> Policy:
        """What plays by such weights, without torch."""
        return self._origin.policy(Network(arrays))

    def snapshot(self) -> tuple[Arrays, Policy]:
        """Both, for the module as it is now."""
        return (arrays := self.arrays()), self.policy(arrays)


class OwnModel:
    """Any other module. It plays as ONNX, which needs neither torch nor its source."""

    def __init__(
        self, origin: Origin, largest: Game, network: Any, seed: int, arrays: Arrays | None
    ) -> None:
        require("train", "onnx", "onnxscript", "onnxruntime")
        self._origin, batch = origin, _positions(largest)
        self._examples = [torch.as_tensor(each) for each in batch.observe()[:2]]
        with own_generator(seed):
            self.module = _built(network, largest)
            wants, every_row = Wants(self.module), np.arange(batch.size)
            self._examples += map(reader(largest, batch.states, every_row, "cpu"), wants.forward)
            self._check_outputs(wants, reader(largest, batch.states, every_row[:_CHECKED], "cpu"))
        if arrays is not None:
            self._load(arrays)

    def arrays(self) -> Arrays:
        return {name: t.cpu().numpy().copy() for name, t in self._tensors().items()}

    def policy(self, arrays: Arrays) -> Policy:
        return self._origin.policy(self._export.with_weights(arrays))

    def snapshot(self) -> tuple[Arrays, Policy]:
        exported = self._export.with_weights(arrays := self.arrays())
        if not self._export.agrees(exported, self.module):
            raise InputError(
                "the network no longer plays as its ONNX export does. Whatever changes in "
                "training, such as a running mean, must be a parameter or a registered buffer"
            )
        return arrays, self._origin.policy(exported)

    def _tensors(self) -> dict[str, Tensor]:
        """With the buffers that `state_dict` leaves out."""
        buffers = self.module.named_buffers(remove_duplicate=False)
        return {name: each.detach() for name, each in buffers} | self.module.state_dict()

    @cached_property
    def _export(self) -> "Export":
        from potion_training.network.export import Export  # slow to import

        with own_generator(0):
            return Export(self.module, self._origin, self._examples)

    @torch.no_grad()
    def _check_outputs(self, wants: Wants, read: Reader) -> None:
        observations, moves = self._examples[0][:_CHECKED], len(self._origin.game.moves)
        with errors_named("network"):
            outputs = call(self.module.eval(), observations, wants.forward, read)
        _check_shapes(outputs, "network", "logits and values", (_CHECKED, moves), (_CHECKED,))
        if wants.critic:
            with errors_named("network's critic"):
                values = call(self.module.critic, observations, wants.critic, read)
            _check_shapes(values, "network's critic", "values", (_CHECKED,))
        if not any(each.requires_grad for each in self.module.parameters()):
            raise InputError("the network has no parameters to train")

    def _load(self, arrays: Arrays) -> None:
        # Earlier releases stored only the `state_dict`.
        wanted = self.module.state_dict().keys() | arrays.keys()
        state = {name: tensor for name, tensor in self._tensors().items() if name in wanted}
        # A file of arrays stores a single number as a row of one.
        own = {name: tuple(tensor.shape) or (1,) for name, tensor in state.items()}
        stored = {name: array.shape or (1,) for name, array in arrays.items()}
        for name in sorted(own | stored):
            if own.get(name) != stored.get(name):
                raise InputError(
                    f"the network doesn't fit the stored weights: {name} has the shape "
                    f"{own.get(name)} in it, and {stored.get(name)} in them"
                )
        for name, tensor in state.items():
            tensor.copy_(torch.tensor(arrays[name]).view_as(tensor))


def _positions(game: Game) -> Batch:
    """Games after 0, 1, 2 and more random moves."""
    batch = Batch(game, _EXAMPLES, seed=0)
    batch.reset()
    for moves in range(_EXAMPLES):
        batch.advance(batch.random_actions(), np.arange(_EXAMPLES) > moves)
    return batch


def _check_shapes(outputs: Any, whose: str, what: str, *wanted: tuple[int, ...]) -> None:
    returned = outputs if isinstance(outputs, tuple | list) else [outputs]
    shapes = [tuple(t.shape) if isinstance(t, Tensor) else type(t).__name__ for t in returned]
    if shapes != list(wanted):
        raise InputError(
            f"for {_CHECKED} observations the {whose} must return {what} of shapes "
            f"{' and '.join(map(str, wanted))}, not {' and '.join(map(str, shapes))}"
        )


def _built(network: Any, game: Game) -> nn.Module:
    with errors_named("network"):
        is_made = isinstance(network, nn.Module)
        module = copy.deepcopy(network) if is_made else network(game.layout, game.moves)
    if not isinstance(module, nn.Module):
        raise InputError(f"the network must be a torch.nn.Module, not a {type(module).__name__}")
    return module.cpu()


@contextmanager
def own_generator(seed: int) -> Iterator[None]:
    """First weights and dropout draw from torch's global generator, so seed it and put it back."""
    with torch.random.fork_rng(range(torch.cuda.device_count() * torch.cuda.is_initialized())):
        torch.default_generator.manual_seed(seed)
        if torch.cuda.is_initialized():
            torch.cuda.manual_seed_all(seed)
        yield
