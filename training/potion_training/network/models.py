"""A network in training: its module, its weights as arrays, and the policy that they make."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor, nn

from potion_agents.bots.code import blamed
from potion_agents.neural.architecture import Arrays
from potion_agents.neural.network import Network
from potion_agents.neural.policy import Policy
from potion_envs.batch import Batch
from potion_envs.game import Game
from potion_envs.util.extras import require
from potion_training.network.deep_sets import DeepSets
from potion_training.network.origin import Origin

if TYPE_CHECKING:
    from potion_training.network.export import Export

_EXAMPLES = 8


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


class OwnModel:
    """Any other module. It plays as ONNX, which needs neither torch nor its source."""

    def __init__(self, origin: Origin, network: Any, seed: int, arrays: Arrays | None) -> None:
        require("train", "onnx", "onnxscript", "onnxruntime")
        self._origin, game = origin, origin.game
        batch = Batch(game, _EXAMPLES, seed=0)
        self._examples = [torch.as_tensor(each) for each in batch.reset()[:2]]
        with own_generator(seed):
            self.module = _built(network, game)
            self._check_outputs()
        if arrays is not None:
            self._load(arrays)

    def arrays(self) -> Arrays:
        return {name: t.cpu().numpy().copy() for name, t in self.module.state_dict().items()}

    def policy(self, arrays: Arrays) -> Policy:
        return self._origin.policy(self._export.with_weights(arrays))

    @cached_property
    def _export(self) -> "Export":
        from potion_training.network.export import Export  # slow to import

        with own_generator(0):
            return Export(self.module, self._origin, *self._examples)

    def _check_outputs(self) -> None:
        with blamed("network"), torch.no_grad():
            outputs = self.module.eval()(self._examples[0])
        wanted = [(_EXAMPLES, len(self._origin.game.moves)), (_EXAMPLES,)]
        returned = outputs if isinstance(outputs, tuple | list) else [outputs]
        shapes = [tuple(t.shape) if isinstance(t, Tensor) else type(t).__name__ for t in returned]
        if shapes != wanted:
            raise ValueError(
                f"for {_EXAMPLES} observations the network must return logits and values of shapes "
                f"{wanted[0]} and {wanted[1]}, not {' and '.join(map(str, shapes))}"
            )
        if not any(each.requires_grad for each in self.module.parameters()):
            raise ValueError("the network has no parameters to train")

    def _load(self, arrays: Arrays) -> None:
        state = self.module.state_dict()
        # A file of arrays stores a single number as a row of one.
        own = {name: tuple(tensor.shape) or (1,) for name, tensor in state.items()}
        stored = {name: array.shape or (1,) for name, array in arrays.items()}
        for name in sorted(own | stored):
            if own.get(name) != stored.get(name):
                raise ValueError(
                    f"the network doesn't fit the stored weights: {name} has the shape "
                    f"{own.get(name)} in it, and {stored.get(name)} in them"
                )
        self.module.load_state_dict({n: torch.tensor(arrays[n]).view_as(state[n]) for n in state})


def _built(network: Any, game: Game) -> nn.Module:
    with blamed("network"):
        is_made = isinstance(network, nn.Module)
        module = copy.deepcopy(network) if is_made else network(game.layout, game.moves)
    if not isinstance(module, nn.Module):
        raise ValueError(f"the network must be a torch.nn.Module, not a {type(module).__name__}")
    return module.cpu()


@contextmanager
def own_generator(seed: int) -> Iterator[None]:
    """First weights and dropout draw from torch's global generator, so seed it and put it back."""
    with torch.random.fork_rng(range(torch.cuda.device_count() * torch.cuda.is_initialized())):
        torch.default_generator.manual_seed(seed)
        if torch.cuda.is_initialized():
            torch.cuda.manual_seed_all(seed)
        yield
