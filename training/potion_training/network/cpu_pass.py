"""Our network on the CPU, with its backward pass written out.

Training there is bound by memory traffic. Autograd makes a new tensor for each step back, where
this works in place, and torch is slow to pick columns, which two compiled loops do here. The tests
hold the gradients to autograd's.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import torch
from torch import Tensor

from potion_agents.neural.architecture import SCALE_BY, SCALED, TRUNK_LAYERS, forward, rescaled
from potion_envs.engine.structs import Array
from potion_training.network.columns import add_columns, take_columns

_SCALE = {SCALED, SCALE_BY}
_FEW_COLUMNS = 12  # MKL can take six times as long over such a product as over its transpose


class SparseMatrix(NamedTuple):
    rows: Array
    columns: Array
    values: Array
    shape: tuple[int, int]

    @classmethod
    def of(cls, matrix: Array) -> Self:
        rows, columns = (places.astype(np.uint32) for places in np.nonzero(matrix))
        return cls(rows, columns, matrix[rows, columns].astype(np.float32), matrix.shape)

    def transposed(self) -> "SparseMatrix":
        return SparseMatrix(self.columns, self.rows, self.values, self.shape[::-1])

    def after(self, x: Tensor) -> Tensor:
        """x @ self"""
        product = x.new_empty(len(x), self.shape[1])
        add_columns(x.contiguous().numpy(), self.rows, self.columns, self.values, product.numpy())
        return product


class CpuPass:
    """The network's `Ops` for one batch. A group's items are rows: (n * items, width)."""

    def __init__(
        self, tensors: Mapping[str, Tensor], groups: Sequence[str], roles: SparseMatrix
    ) -> None:
        self.tensors, self._groups, self._roles = tensors, groups, roles
        self._inputs: dict[str, Tensor] = {}  # of each layer
        self._joined: list[list[int]] = []  # the widths of the parts of each join
        self.gradients: dict[str, Tensor] = {}

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        self._count = len(observations)
        logits, values = forward(self, self._groups, observations.contiguous())
        return logits, values[:, 0]

    def rescale(self, observations: Tensor) -> Tensor:
        scale = {name: self.tensors[name].numpy() for name in self.tensors.keys() & _SCALE}
        return torch.from_numpy(rescaled(observations.numpy(), scale))

    def take(self, observations: Tensor, name: str) -> Tensor:
        places = self.tensors[name].numpy()
        taken = observations.new_empty(self._count, places.size)
        take_columns(observations.numpy(), places.ravel().astype(np.uint32), taken.numpy())
        return taken.view(-1, places.shape[-1])

    def linear(self, x: Tensor, name: str) -> Tensor:
        self._inputs[name] = x
        return torch.addmm(self.tensors[f"{name}.bias"], x, self.tensors[f"{name}.weight"])

    def relu(self, x: Tensor) -> Tensor:
        return x.relu_()

    def pool(self, items: Tensor) -> Tensor:
        return items.view(self._count, -1, items.shape[1]).sum(dim=1)

    def spread(self, items: Tensor, context: Tensor) -> Tensor:
        items.view(self._count, -1, items.shape[1]).add_(context[:, None])
        return items

    def join(self, parts: Sequence[Tensor]) -> Tensor:
        flat = [part.view(self._count, -1) for part in parts]
        self._joined.append([part.shape[1] for part in flat])
        return torch.cat(flat, dim=1)

    def product(self, x: Tensor, name: str) -> Tensor:
        return self._roles.after(x)

    def backward(self, logits: Tensor, values: Tensor) -> None:
        """`forward` from its last line to its first. Each variable holds a gradient."""
        trunk_inputs, outputs = self._joined
        plain, *by_group = self._roles.transposed().after(logits).split(outputs, dim=1)
        trunk = self._back(plain, "plain.out", add_to=self._back(values[:, None], "value"))
        encoded = {}
        for group, output in zip(self._groups, by_group, strict=True):
            layer = f"{group}.out"
            rows = output.reshape(len(self._inputs[layer]), -1)
            hidden = self._back_through_relu(self._back(rows, layer), layer)
            self._back(self.pool(hidden), f"{group}.context", add_to=trunk)
            encoded[group] = self._back(hidden, f"{group}.own")
        follower = "value"
        for layer in (f"trunk.{number}" for number in reversed(range(TRUNK_LAYERS))):
            trunk, follower = self._back(self._back_through_relu(trunk, follower), layer), layer
        for group, pooled in zip(self._groups, trunk.split(trunk_inputs, dim=1)[1:], strict=True):
            items = self._back_through_relu(self.spread(encoded[group], pooled), f"{group}.own")
            items = self._back_through_relu(self._back(items, f"{group}.refine"), f"{group}.refine")
            self._note_gradients(items, f"{group}.embed")

    def _back(self, gradient: Tensor, layer: str, add_to: Tensor | None = None) -> Tensor:
        """From the gradient of a layer's output to that of its input."""
        self._note_gradients(gradient, layer)
        weight = self.tensors[f"{layer}.weight"].T
        return gradient @ weight if add_to is None else add_to.addmm_(gradient, weight)

    def _note_gradients(self, gradient: Tensor, layer: str) -> None:
        x, is_narrow = self._inputs[layer], gradient.shape[1] < _FEW_COLUMNS
        self.gradients[f"{layer}.weight"] = (gradient.T @ x).T if is_narrow else x.T @ gradient
        self.gradients[f"{layer}.bias"] = gradient.sum(dim=0)

    def _back_through_relu(self, gradient: Tensor, follower: str) -> Tensor:
        """The ReLU's output is the input of the layer that follows it."""
        zero_where_off = torch.ops.aten.threshold_backward.grad_input
        return zero_where_off(gradient, self._inputs[follower], 0, grad_input=gradient)


class _Function(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, run: CpuPass, observations: Tensor, *_: Tensor) -> tuple[Tensor, Tensor]:
        ctx.run = run
        return run.forward(observations.detach())

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(ctx: Any, logits: Tensor, values: Tensor) -> tuple[Tensor | None, ...]:
        ctx.run.backward(logits, values)
        return None, None, *map(ctx.run.gradients.get, ctx.run.tensors)


def forward_on_cpu(run: CpuPass, observations: Tensor) -> tuple[Tensor, Tensor]:
    return _Function.apply(run, observations, *run.tensors.values())
