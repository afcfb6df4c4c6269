"""Any network, as the policy that MaskablePPO holds."""

from contextlib import nullcontext
from typing import Any

import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.type_aliases import Schedule
from torch import Tensor

from potion_agents.bots.code import errors_named
from potion_training.network.inputs import Reader, Wants, call
from potion_training.ppo.precision import autocast


class TorchPolicy(MaskableActorCriticPolicy):
    """It has none of SB3's layers, nor torch's slow distribution objects."""

    def __init__(
        self, *args: Any, network: torch.nn.Module, is_users: bool, bfloat16: bool, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        self.network, self.wants = network, Wants(network)
        self._is_users, self._bfloat16 = is_users, bfloat16

    def _build(self, lr_schedule: Schedule) -> None:
        """The network comes ready made, and the learner makes the optimiser."""

    def assess(self, observations: Tensor, read: Reader) -> tuple[Tensor, Tensor, Tensor | None]:
        """Logits, the values that training uses and, if those are a critic's, the policy's own."""
        naming = errors_named("network") if self._is_users else nullcontext()
        with naming, autocast(observations.device, self._bfloat16):
            logits, values = call(self.network, observations, self.wants.forward, read)
            if not self.wants.critic:
                return logits.float(), values.float(), None
            critics = call(self.network.critic, observations, self.wants.critic, read)
        return logits.float(), critics.float(), values.float()
