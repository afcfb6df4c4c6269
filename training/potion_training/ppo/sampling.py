"""Drawing moves from logits, in one compiled pass that skips the illegal ones."""

import math

import numpy as np

from potion_envs.engine.compiled import kernel
from potion_envs.engine.structs import Array
from potion_envs.util.checks import InputError


class DivergedError(InputError):
    """The network is no longer worth saving."""

    def __init__(self, sign: str = "the network's numbers are no longer finite") -> None:
        super().__init__(f"training diverged, as {sign}: lower the learning rate or the rewards")


def sample(logits: Array, masks: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """A legal action for each row, and its log-probability."""
    actions, log_probs = np.empty(len(masks), np.int64), np.empty(len(masks), np.float32)
    legal, cumulative = np.empty(masks.shape[1], np.int64), np.empty(masks.shape[1])
    draws = rng.random(len(masks))
    _draw(np.ascontiguousarray(logits), masks, draws, legal, cumulative, actions, log_probs)
    if not np.isfinite(log_probs).all():
        raise DivergedError
    return actions, log_probs


@kernel
def _draw(
    logits: Array,
    masks: Array,
    draws: Array,
    legal: Array,  # this and the next are room for one row
    cumulative: Array,
    actions: Array,
    log_probs: Array,
) -> None:
    for row in range(len(masks)):
        count, highest, total = 0, -math.inf, 0.0
        for move in range(masks.shape[1]):
            legal[count] = move
            count += masks[row, move] != 0
        for place in range(count):
            highest = max(highest, logits[row, legal[place]])
        for place in range(count):
            total += math.exp(logits[row, legal[place]] - highest)
            cumulative[place] = total
        chosen = 0
        for place in range(count - 1):
            chosen += cumulative[place] <= draws[row] * total
        actions[row] = legal[chosen]
        log_probs[row] = logits[row, legal[chosen]] - highest - math.log(total)
