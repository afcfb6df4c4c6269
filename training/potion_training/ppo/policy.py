"""Any network, as the policy that MaskablePPO trains."""

from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor

from potion_agents.neural.network import ILLEGAL_LOGIT
from potion_training.ppo.precision import autocast


class TorchPolicy(MaskableActorCriticPolicy):
    """It samples with a generator of its own, and skips torch's slow distribution objects."""

    def __init__(
        self, *args: Any, network: torch.nn.Module, seed: int, bfloat16: bool, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.network, self._bfloat16 = network, bfloat16
        self._rng = np.random.default_rng(seed)

    def _build(self, lr_schedule: Schedule) -> None:
        """The network comes ready made, and the learner makes the optimiser."""

    def sample(self, log_probs: Tensor) -> Tensor:
        cumulative = log_probs.softmax(dim=1).cumsum(dim=1)
        if not cumulative[:, -1].isfinite().all():
            raise ValueError("training diverged: try a lower learning rate")
        draws = torch.as_tensor(self._rng.random((len(log_probs), 1), np.float32)).to(cumulative)
        return torch.searchsorted(cumulative, draws * cumulative[:, -1:], right=True)[:, 0]

    def assess(self, obs: Tensor, action_masks: Tensor) -> tuple[Tensor, Tensor]:
        """The log-probability of each move, and the value."""
        with autocast(obs.device, self._bfloat16):
            logits, values = self.network(obs)
        illegal = (1 - action_masks).float()
        return logits.float().add(illegal, alpha=ILLEGAL_LOGIT).log_softmax(dim=1), values.float()
