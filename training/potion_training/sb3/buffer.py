"""A rollout buffer whose returns follow each seat, not each game."""

from collections.abc import Generator
from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.buffers import MaskableRolloutBuffer, MaskableRolloutBufferSamples

from potion_envs.engine.structs import Array
from potion_envs.util.checks import InputError
from potion_training.sb3.returns import per_seat_advantages
from potion_training.sb3.vec_env import PotionVecEnv, SeatStep


def minibatch_count(samples: int, size: int | None) -> int:
    """They are even, as a small one would give a wild step, and one sample alone has no spread."""
    return max(1, min(round(samples / (size or max(1, samples))), samples // 2))


class PerSeatBuffer(MaskableRolloutBuffer):
    """Pass it as `rollout_buffer_class`. It follows whichever `PotionVecEnv` the model steps.

    `env` is needed only behind a wrapper that builds its rewards anew. Without `seed`, minibatches
    are shuffled by the games' seed, which SB3's `seed=` sets.
    """

    def __init__(
        self, *args: Any, env: PotionVecEnv | None = None, seed: int | None = None, **kwargs: Any
    ) -> None:
        self._env = env
        self._rng = None if seed is None else np.random.default_rng(seed)
        super().__init__(*args, **kwargs)
        super().reset()
        shape = (self.buffer_size, self.n_envs)
        self.action_masks = np.zeros((*shape, self.mask_dims), np.int8)
        self.seats = np.zeros(shape, np.int64)
        self.seat_rewards = np.zeros((*shape, 0), np.float32)
        self.dones = np.zeros(shape, np.bool_)
        self.finished = np.zeros(shape, np.bool_)

    def reset(self) -> None:
        # Every entry is overwritten, and allocating the arrays again would be slow.
        self.pos, self.full = 0, False

    def add(  # type: ignore[override]
        self,
        obs: Array,
        action: Array,
        reward: Array,
        episode_start: Array,
        value: torch.Tensor,
        log_prob: torch.Tensor,
        action_masks: Array | None = None,
    ) -> None:
        step = self._step_of(reward)
        if self.seat_rewards.shape[1:] != step.rewards.shape:
            self.seat_rewards = np.zeros((self.buffer_size, *step.rewards.shape), np.float32)
        if self._rng is None:
            self._rng = np.random.default_rng(step.seed)
        at, self._next_seats, step.is_stored = self.pos, step.next_seats, True
        self.rewards[at], self.episode_starts[at] = reward, episode_start
        self.observations[at], self.actions[at, :, 0] = obs, action.ravel()
        self.action_masks[at] = 1 if action_masks is None else action_masks
        self.values[at], self.log_probs[at] = value.cpu().numpy().ravel(), log_prob.cpu().numpy()
        self.seats[at], self.seat_rewards[at], self.dones[at] = step.seats, step.rewards, step.dones
        self.pos += 1
        self.full = self.pos == self.buffer_size

    def _step_of(self, reward: Array) -> SeatStep:
        """SB3 tells a buffer nothing of `load` or `set_env`, so the rewards say whose they are."""
        step = getattr(reward, "step", None) or getattr(self._env, "last_step", None)
        if step is None or step.is_stored:
            raise InputError(
                "PerSeatBuffer cannot find the PotionVecEnv that is being stepped. Behind a "
                "wrapper that builds its rewards anew, pass rollout_buffer_kwargs={'env': games}, "
                "to MaskablePPO.load as well"
            )
        if not np.allclose(reward, step.movers_rewards()):
            raise InputError(
                "a wrapper changes the rewards, but it sees only the mover's, and PerSeatBuffer "
                "needs every seat's. Override PotionVecEnv.rewards_for instead, and give "
                "VecNormalize norm_reward=False"
            )
        return step

    def compute_returns_and_advantage(self, last_values: torch.Tensor, dones: Array) -> None:
        self.advantages, self.finished = per_seat_advantages(
            self.seats,
            self.seat_rewards,
            self.dones,
            self.values,
            self._next_seats,
            last_values.cpu().numpy().flatten(),
            self.gamma,
            self.gae_lambda,
        )
        self.returns = self.advantages + self.values

    def get(  # type: ignore[override]
        self, batch_size: int | None = None
    ) -> Generator[MaskableRolloutBufferSamples, None, None]:
        assert self._rng is not None, "the rollout is empty"
        rows = self._rng.permutation(np.flatnonzero(self.finished))
        yield from map(self._samples, np.array_split(rows, minibatch_count(len(rows), batch_size)))

    def _samples(self, rows: Array) -> MaskableRolloutBufferSamples:
        arrays = (
            self.observations,
            self.actions,
            self.values,
            self.log_probs,
            self.advantages,
            self.returns,
            self.action_masks,
        )
        picked = (array.reshape(-1, *array.shape[2:]).take(rows, axis=0) for array in arrays)
        return MaskableRolloutBufferSamples(*(self.to_torch(each, copy=False) for each in picked))
