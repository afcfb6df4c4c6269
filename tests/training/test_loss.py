"""The terms of `ppo_loss`."""

import pytest
import torch

from potion_training import Minibatch, ppo_loss
from potion_training.ppo.loss import Coefficients


def gradient_of_logits(entropy=0.0, log_barrier=0.0):
    """In one decision with a sure move, one that has died out, and an illegal one."""
    logits = torch.tensor([[0.0, -20.0, 0.0]], requires_grad=True)
    masks, zeros = torch.tensor([[True, True, False]] * 2), torch.zeros(2)
    batch = Minibatch(
        log_probs=logits.masked_fill(~masks, -1e9).log_softmax(1),
        action_masks=masks,
        actions=zeros.long(),
        coefficients=Coefficients(0.2, 0, 0, entropy, 0, log_barrier),
        **dict.fromkeys(("values", "old_log_probs", "old_values", "advantages", "returns"), zeros),
        **dict.fromkeys(("observations", "teacher_actions", "network")),
    )
    ppo_loss(batch).backward()
    return logits.grad[0].tolist()


def test_the_log_barrier_revives_a_legal_move_that_the_entropy_bonus_has_let_die():
    assert gradient_of_logits(entropy=1) == pytest.approx([0, 0, 0], abs=1e-6)
    assert gradient_of_logits(log_barrier=1) == pytest.approx([0.5, -0.5, 0], abs=1e-6)
