"""The figures of an update, which are the columns of metrics.csv."""

import re
from collections.abc import Mapping
from numbers import Real
from typing import Any

import torch
from torch import Tensor

from potion_envs.util.checks import InputError
from potion_training.ppo.loss import Minibatch

METRICS = (
    "steps",
    "seconds",
    "samples_per_second",
    "learning_rate",
    "entropy",
    "value_loss",
    "approx_kl",
    "clip_fraction",
    "explained_variance",
    "imitation_loss",
    "eval_score",
    "eval_margin",
    "eval_healed",
    "eval_win_rate",
    "mean_return",
)
_TAKEN = (*METRICS, "seed", "judge", "teacher")  # `on_progress` is given these too
_TERM = re.compile(r"\w[\w ./-]*")


@torch.no_grad()
def figures_of(batch: Minibatch) -> dict[str, float]:
    log_ratio = batch.log_probs_of(batch.actions) - batch.old_log_probs
    excess = log_ratio.exp() - 1
    figures = {
        "entropy": -(batch.log_probs.softmax(dim=1) * batch.log_probs).sum(dim=1),
        "value_loss": (batch.values - batch.returns).square(),
        "approx_kl": excess - log_ratio,
        "clip_fraction": (excess.abs() > batch.coefficients.clip_range).float(),
    }
    if batch.teacher_actions is not None:
        figures["imitation_loss"] = -batch.log_probs_of(batch.teacher_actions)
    return {name: each.mean().item() for name, each in figures.items()}


def loss_and_terms(returned: Any) -> tuple[Tensor, dict[str, float]]:
    """What a user's loss returned, checked."""
    is_pair = isinstance(returned, tuple) and len(returned) == 2
    loss, terms = returned if is_pair else (returned, {})
    is_loss = isinstance(loss, Tensor) and loss.numel() == 1 and loss.requires_grad
    if not is_loss or not isinstance(terms, Mapping):
        raise InputError(
            "the loss must return a tensor of one number, which has a gradient, "
            "or that and a dict of terms to log"
        )
    return loss, {name: _term(name, term) for name, term in terms.items()}


def _term(name: Any, term: Any) -> float:
    if not isinstance(name, str) or not _TERM.fullmatch(name) or name in _TAKEN:
        raise InputError(
            f"the loss's term {name!r} needs a name of letters, digits and _ . / - "
            "that none of the trainer's own figures has"
        )
    if isinstance(term, Tensor) and term.numel() == 1:
        return float(term.detach())
    if not isinstance(term, Real):
        raise InputError(f"the loss's term {name!r} must be one number")
    return float(term)
