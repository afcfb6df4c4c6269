"""The optimisers that a run can choose, and their state as plain arrays."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.optim import Optimizer

from potion_agents.neural.architecture import Arrays
from potion_envs.util.checks import InputError

# SOAP counts its steps once for all weights, where Adam counts them for each.
_STEP = "step"


def _adam(weights: Iterable[Tensor], rate: float) -> Optimizer:
    return torch.optim.Adam(weights, rate, eps=1e-5, fused=True)


def _soap(weights: Iterable[Tensor], rate: float) -> Optimizer:
    from pytorch_optimizer import SOAP  # slow to import

    return SOAP(weights, rate, (0.9, 0.99), weight_decay=0, precondition_frequency=32, eps=1e-7)


OPTIMISERS: dict[str, Callable[[Iterable[Tensor], float], Optimizer]] = {
    "adam": _adam,
    "soap": _soap,
}


def joined_gradients(weights: Sequence[Tensor]) -> Tensor:
    """One tensor that holds all their gradients, to be zeroed, averaged and clipped at once."""
    sizes = [each.numel() for each in weights]
    joined = weights[0].new_zeros(sum(sizes))
    for each, part in zip(weights, joined.split(sizes), strict=True):
        # Fused Adam walks through the memory of both, so they must lie alike, and without gaps.
        if (strides := torch.empty_like(each).stride()) != each.stride():
            each.data = each.data.clone()
        each.grad = part.as_strided(each.shape, strides)
    return joined


def state_arrays(optimiser: Optimizer) -> Arrays:
    (group,) = optimiser.param_groups
    arrays = {name: np.array(t.cpu().numpy(), ndmin=1) for name, t in _named_tensors(optimiser)}
    if _STEP in group:
        arrays[_STEP] = np.array([group[_STEP]])
    return arrays


def restore_state(optimiser: Optimizer, arrays: Arrays) -> None:
    """Give a new optimiser, whose weights have gradients, what `state_arrays` took from another."""
    if not arrays:
        return
    (group,) = optimiser.param_groups
    # A first step with zero gradients lays the state out and moves nothing.
    optimiser.zero_grad(set_to_none=False)
    optimiser.step()
    tensors = dict(_named_tensors(optimiser))
    if tensors.keys() != arrays.keys() - {_STEP}:
        raise InputError("the checkpoint was made with another optimiser than the settings name")
    for name, tensor in tensors.items():
        tensor.copy_(torch.tensor(arrays[name]).view_as(tensor))
    if _STEP in group:
        group[_STEP] = int(arrays[_STEP][0])


def _named_tensors(optimiser: Optimizer) -> Iterator[tuple[str, Tensor]]:
    for number, state in optimiser.state_dict()["state"].items():
        for name, held in state.items():
            if isinstance(held, Tensor):
                yield f"{number}.{name}", held
            elif isinstance(held, list):
                for axis, part in enumerate(held):
                    if isinstance(part, Tensor):
                        yield f"{number}.{name}.{axis}", part
