"""Any network, as the policy that MaskablePPO holds."""

from contextlib import nullcontext
from typing import Any

import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor

from potion_agents.bots.code import blamed
from potion_training.ppo.precision import autocast


class TorchPolicy(MaskableActorCriticPolicy):
    """It has none of SB3's layers, nor torch's slow distribution objects."""

    def __init__(
        self, *args: Any, network: torch.nn.Module, is_users: bool, bfloat16: bool, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.network, self._is_users, self._bfloat16 = network, is_users, bfloat16

    def _build(self, lr_schedule: Schedule) -> None:
        """The network comes ready made, and the learner makes the optimiser."""

    def logits_and_values(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        blame = blamed("network") if self._is_users else nullcontext()
        with blame, autocast(observations.device, self._bfloat16):
            logits, values = self.network(observations)
        return logits.float(), values.float()
