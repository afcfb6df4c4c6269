"""A rollout buffer whose returns follow each seat, not each game."""

from collections.abc import Generator
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples

from potion_envs.engine.structs import Array
from potion_training.returns import per_seat_advantages
from potion_training.vec_env import PotionVecEnv


class PerSeatBuffer(MaskableRolloutBuffer):
    """Pass it as `rollout_buffer_class`, with `rollout_buffer_kwargs={"env": env}`."""

    def __init__(
        self, *args: Any, env: PotionVecEnv, seed: int | None = None, **kwargs: Any
    ) -> None:
        self._env = env
        self._rng = np.random.default_rng(seed)
        super().__init__(*args, **kwargs)
        super().reset()
        shape = (self.buffer_size, self.n_envs)
        self.action_masks = np.zeros((*shape, self.mask_dims), np.int8)
        self.seats = np.zeros(shape, np.int64)
        self.seat_rewards = np.zeros((*shape, env.players), np.float32)
        self.dones = np.zeros(shape, np.bool_)
        self.finished = np.zeros(shape, np.bool_)

    def reset(self) -> None:
        # Every entry is overwritten, and allocating the arrays again would be slow.
        self.pos, self.full = 0, False

    def add(self, *args: Any, action_masks: Array | None = None, **kwargs: Any) -> None:
        self.seats[self.pos], self.seat_rewards[self.pos], self.dones[self.pos] = (
            self._env.last_step
        )
        super().add(*args, action_masks=action_masks, **kwargs)

    def compute_returns_and_advantage(self, last_values: torch.Tensor, dones: Array) -> None:
        self.advantages, self.finished = per_seat_advantages(
            self.seats,
            self.seat_rewards,
            self.dones,
            self.values,
            self._env.seats,
            last_values.cpu().numpy().flatten(),
            self.gamma,
            self.gae_lambda,
        )
        self.returns = self.advantages + self.values

    def get(  # type: ignore[override]
        self, batch_size: int | None = None
    ) -> Generator[MaskableRolloutBufferSamples, None, None]:
        order = self._rng.permutation(np.flatnonzero(self.finished))
        # Parts of even size, as a last one of a few samples would give a wild gradient.
        for part in np.array_split(order, max(1, round(len(order) / (batch_size or len(order))))):
            self.latest = part  # the minibatch's places in the flattened rollout
            arrays = (
                self.observations,
                self.actions,
                self.values,
                self.log_probs,
                self.advantages,
                self.returns,
                self.action_masks,
            )
            picked = (array.reshape(-1, *array.shape[2:]).take(part, axis=0) for array in arrays)
            yield MaskableRolloutBufferSamples(*(self.to_torch(a, copy=False) for a in picked))
