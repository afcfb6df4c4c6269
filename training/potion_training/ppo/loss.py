"""The loss. Copy or wrap `ppo_loss`, and pass yours to `train` as `loss=`."""

from collections.abc import Callable
from dataclasses import dataclass, field

import torch
from torch import Tensor


@dataclass(frozen=True)
class Coefficients:
    """Where the schedules stand. While the run imitates, only `value` and `imitation` count."""

    clip_range: float
    policy: float
    value: float
    entropy: float
    imitation: float
    log_barrier: float = 0.0


@dataclass(frozen=True)
class Minibatch:
    """Decisions of a rollout, a row each. Gradients flow through `log_probs` and `values`."""

    log_probs: Tensor  # (n, moves) from the network as it is now; about -1e9 for illegal moves
    values: Tensor  # (n,), the same; the critic's, if the network has one
    observations: Tensor  # (n, layout.size)
    action_masks: Tensor  # (n, moves)
    actions: Tensor  # (n,)
    old_log_probs: Tensor  # (n,), of those actions when they were played
    old_values: Tensor  # (n,)
    advantages: Tensor  # (n,), by GAE along each seat's own decisions
    returns: Tensor  # (n,), the value's targets
    teacher_actions: Tensor | None  # (n,), if the imitation coefficient is above 0
    coefficients: Coefficients
    network: torch.nn.Module  # for further heads, or a penalty on the weights
    policy_values: Tensor | None = None  # (n,), beside a critic: the ones that are saved
    _read: Callable[[str], Tensor] = field(default=dict[str, Tensor]().__getitem__, repr=False)

    @property
    def plays(self) -> Tensor:
        """(n, most plays, 2), with seats counted from the mover. Worked out on first use."""
        return self._read("plays")

    @property
    def states(self) -> Tensor:
        """(n, seats, layout.size): every seat's observation, the mover's first. The same."""
        return self._read("states")

    def log_probs_of(self, actions: Tensor) -> Tensor:
        return self.log_probs.gather(1, actions[:, None])[:, 0]


def ppo_loss(batch: Minibatch) -> Tensor:
    """PPO's clipped policy loss, with value, entropy, log-barrier and imitation terms."""
    weights = batch.coefficients
    advantages = (batch.advantages - batch.advantages.mean()) / (batch.advantages.std() + 1e-8)
    ratio = (batch.log_probs_of(batch.actions) - batch.old_log_probs).exp()
    clipped = ratio.clamp(1 - weights.clip_range, 1 + weights.clip_range)

    policy_loss = -torch.min(advantages * ratio, advantages * clipped).mean()
    value_loss = (batch.values - batch.returns).square().mean()
    if batch.policy_values is not None:  # `master` and `agent.value` have no critic to ask
        value_loss = value_loss + (batch.policy_values - batch.returns).square().mean()
    entropy = -(batch.log_probs.softmax(dim=1) * batch.log_probs).sum(dim=1).mean()
    loss = weights.policy * policy_loss + weights.value * value_loss - weights.entropy * entropy

    if weights.log_barrier:  # unlike the entropy's, its gradient lasts when a move grows rare
        legal = batch.action_masks.float()
        loss = loss - weights.log_barrier * ((batch.log_probs * legal).sum(1) / legal.sum(1)).mean()
    if batch.teacher_actions is not None:
        imitation_loss = -batch.log_probs_of(batch.teacher_actions).mean()
        loss = loss + weights.imitation * imitation_loss
    return loss
