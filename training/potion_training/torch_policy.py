"""The network on torch, as the policy that MaskablePPO trains."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor

from potion_agents.neural.network import Arrays, forward, groups_of
from potion_training.optimisers import OPTIMISERS

_ILLEGAL = -1e9


class TorchNetwork(torch.nn.Module):
    def __init__(self, arrays: Arrays) -> None:
        super().__init__()
        self.names = sorted(arrays)
        self.groups = groups_of(arrays)
        for name in self.names:
            tensor = torch.tensor(arrays[name])
            if name.endswith((".weight", ".bias")):
                self.register_parameter(_attribute(name), torch.nn.Parameter(tensor))
            else:
                self.register_buffer(_attribute(name), tensor)

    def __getitem__(self, name: str) -> Tensor:
        return getattr(self, _attribute(name))

    def to_arrays(self) -> Arrays:
        return {name: self[name].detach().cpu().numpy().copy() for name in self.names}

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        return forward(self, self.groups, observations)

    def take(self, observations: Tensor, name: str) -> Tensor:
        index = self[name]
        flat = index.view(1, -1).expand(len(observations), -1)
        return observations.gather(1, flat).view(-1, *index.shape)

    def linear(self, x: Tensor, name: str) -> Tensor:
        return (x @ self[f"{name}.weight"]).add_(self[f"{name}.bias"])

    def relu(self, x: Tensor) -> Tensor:
        return x.relu_()

    def pool(self, items: Tensor) -> Tensor:
        return items.sum(dim=1)

    def spread(self, items: Tensor, context: Tensor) -> Tensor:
        return items.add_(context[:, None])

    def join(self, parts: Sequence[Tensor]) -> Tensor:
        return torch.cat([part.flatten(1) for part in parts], dim=1)

    def product(self, x: Tensor, name: str) -> Tensor:
        return x @ self[name]


def _attribute(name: str) -> str:
    return name.replace(".", "_")


class TorchPolicy(MaskableActorCriticPolicy):
    """It samples with a generator of its own, and skips torch's slow distribution objects."""

    def __init__(
        self, *args: Any, arrays: Arrays, seed: int, optimiser: str = "adam", **kwargs: Any
    ) -> None:
        self._first_arrays = arrays
        self._make_optimiser = OPTIMISERS[optimiser]
        self._rng = np.random.default_rng(seed)
        self.on_minibatch: Callable[[Tensor], None] = lambda log_chances: None
        super().__init__(*args, **kwargs)

    def _build(self, lr_schedule: Schedule) -> None:
        self.network = TorchNetwork(self._first_arrays)
        self.optimizer = self._make_optimiser(self.parameters(), lr_schedule(1))

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_chances, values = self.assess(obs, action_masks)
        if deterministic:
            actions = log_chances.argmax(dim=1, keepdim=True)
        else:
            cumulative = log_chances.softmax(dim=1).cumsum(dim=1)
            draws = torch.as_tensor(self._rng.random((len(obs), 1), np.float32), device=obs.device)
            actions = torch.searchsorted(cumulative, draws * cumulative[:, -1:], right=True)
        return actions[:, 0], values, log_chances.gather(1, actions)[:, 0]

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Tensor | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_chances, values = self.assess(obs, action_masks)
        self.on_minibatch(log_chances)
        entropy = -(log_chances.softmax(dim=1) * log_chances).sum(dim=1)
        return values, log_chances.gather(1, actions[:, None])[:, 0], entropy

    def predict_values(self, obs: Any) -> Tensor:
        return self.network(obs)[1]

    def _predict(
        self, observation: Any, deterministic: bool = False, action_masks: Any = None
    ) -> Tensor:
        return self.forward(observation, deterministic, action_masks)[0]

    def assess(self, obs: Tensor, action_masks: Any) -> tuple[Tensor, Tensor]:
        """The log-probability of each move, and the value."""
        logits, values = self.network(obs)
        if action_masks is not None:
            illegal = 1 - torch.as_tensor(action_masks, device=obs.device).to(logits.dtype)
            logits = logits.add_(illegal, alpha=_ILLEGAL)
        return logits.log_softmax(dim=1), values
