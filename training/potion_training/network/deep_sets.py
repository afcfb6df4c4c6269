"""Our Deep Sets network on torch."""

from collections.abc import Sequence

import torch
from torch import Tensor

from potion_agents.neural.architecture import SCALE_BY, SCALED, Arrays, forward, groups_of
from potion_training.network.cpu_pass import CpuPass, SparseMatrix, forward_on_cpu


class DeepSets(torch.nn.Module):
    def __init__(self, arrays: Arrays) -> None:
        super().__init__()
        self.names = sorted(arrays)
        self.groups = groups_of(arrays)
        self._sparse_roles = SparseMatrix.of(arrays["roles"])
        for name in self.names:
            tensor = torch.tensor(arrays[name])
            if name.endswith((".weight", ".bias")):
                self.register_parameter(_attribute(name), torch.nn.Parameter(tensor))
            else:
                self.register_buffer(_attribute(name), tensor)
        self._on_cpu = {name: self[name] for name in self.names}

    def __getitem__(self, name: str) -> Tensor:
        return getattr(self, _attribute(name))

    def to_arrays(self) -> Arrays:
        return {name: self[name].detach().cpu().numpy().copy() for name in self.names}

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        if observations.is_cpu:
            return forward_on_cpu(
                CpuPass(self._on_cpu, self.groups, self._sparse_roles), observations
            )
        logits, values = forward(self, self.groups, observations)
        return logits, values[:, 0]

    def rescale(self, observations: Tensor) -> Tensor:
        if SCALE_BY not in self.names:
            return observations
        scale = self.take(observations, SCALE_BY).amax(dim=1, keepdim=True).clamp(min=1)
        return torch.where(self[SCALED], observations / scale, observations)

    def take(self, observations: Tensor, name: str) -> Tensor:
        return observations[:, self[name]]

    def linear(self, x: Tensor, name: str) -> Tensor:
        return x @ self[f"{name}.weight"] + self[f"{name}.bias"]

    def relu(self, x: Tensor) -> Tensor:
        return x.relu()

    def pool(self, items: Tensor) -> Tensor:
        return items.sum(dim=1)

    def spread(self, items: Tensor, context: Tensor) -> Tensor:
        return items + context[:, None]

    def join(self, parts: Sequence[Tensor]) -> Tensor:
        return torch.cat([part.flatten(1) for part in parts], dim=1)

    def product(self, x: Tensor, name: str) -> Tensor:
        return x @ self[name]


def _attribute(name: str) -> str:
    return name.replace(".", "_")
