"""MaskablePPO with our network and buffer, one rollout and update at a time."""

from typing import Any, cast

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger

from potion_agents.agent import Agent
from potion_agents.neural.network import Arrays
from potion_envs.engine.structs import Array
from potion_training.buffer import PerSeatBuffer
from potion_training.league import League
from potion_training.precision import products
from potion_training.torch_policy import TorchNetwork, TorchPolicy

# What the learning rate, and the entropy bonus and guidance, fall to as shares of the first.
_FINAL_RATE, _FINAL_BONUS = 0.02, 0.1
_FIGURES = ("value_loss", "approx_kl", "clip_fraction", "explained_variance", "imitation_loss")


class Learner(MaskablePPO):
    def __init__(
        self, env: League, arrays: Arrays, settings: Any, teacher: Agent | None, seeds: list[int]
    ) -> None:
        super().__init__(
            TorchPolicy,
            env,
            n_steps=settings.rollout,
            batch_size=settings.minibatch,
            n_epochs=settings.epochs,
            gamma=settings.gamma,
            gae_lambda=settings.gae_lambda,
            clip_range=settings.clip_range,
            rollout_buffer_class=PerSeatBuffer,
            rollout_buffer_kwargs={"env": env, "seed": seeds[0]},
            policy_kwargs={"arrays": arrays, "seed": seeds[1], "optimiser": settings.optimiser},
            device=settings.device,
        )
        self.set_logger(Logger(None, []))
        self.league = env
        self._settings = settings
        self._teacher = teacher
        self._imitating, self._guidance = False, 0.0
        self._lessons: list[Array] = []
        cast(TorchPolicy, self.policy).on_minibatch = self._guide

    @property
    def network(self) -> TorchNetwork:
        return cast(TorchPolicy, self.policy).network

    def improve(self, progress: float, imitating: bool) -> dict[str, float]:
        """One rollout and update, by PPO or by imitation. `progress` runs from 0 to 1."""
        rate = self._settings.learning_rate * (1 - progress * (1 - _FINAL_RATE))
        self.lr_schedule = lambda _: rate
        fading = 1 - progress * (1 - _FINAL_BONUS)
        self.ent_coef = self._settings.entropy * fading
        self._imitating, self._guidance = imitating, self._settings.guidance * fading
        self.logger.dump()
        samples = self.n_steps * self.n_envs
        with products(self.policy.optimizer, self._settings.bfloat16):
            self.learn(samples, self._ask_teacher, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
        logged = {key.partition("/")[2]: float(v) for key, v in self.logger.name_to_value.items()}
        figures = {name: logged[name] for name in _FIGURES if name in logged}
        if "entropy_loss" in logged:
            figures["entropy"] = -logged["entropy_loss"]
        return {"learning_rate": rate, **figures}

    def collect_rollouts(self, *args: Any, **kwargs: Any) -> bool:
        self._lessons = []
        self._ask_teacher()
        return super().collect_rollouts(*args, **kwargs)

    def _ask_teacher(self, *_: Any) -> bool:
        """The learner plays its own moves, so it is taught in the positions that it gets into."""
        if self._teacher is not None and (self._imitating or self._guidance):
            self._lessons.append(self._teacher.act(self.league.batch))
        return True

    def train(self) -> None:
        if self._imitating:
            self._imitate()
        else:
            super().train()
        if not all(weights.isfinite().all() for weights in self.policy.parameters()):
            raise ValueError("training diverged: try a lower learning rate")

    def _guide(self, log_chances: torch.Tensor) -> None:
        """Add the imitation loss's gradient to PPO's, whose own loss has no place for it."""
        if self._lessons:
            lessons = np.concatenate(self._lessons)[cast(PerSeatBuffer, self.rollout_buffer).latest]
            pull = torch.zeros_like(log_chances)
            pull[np.arange(len(lessons)), lessons] = self._guidance / len(lessons)
            log_chances.register_hook(lambda gradient: gradient - pull)
            loss = -log_chances.detach()[np.arange(len(lessons)), lessons].mean()
            self.logger.record_mean("train/imitation_loss", loss.item())

    def _imitate(self) -> None:
        policy, buffer = cast(TorchPolicy, self.policy), self.rollout_buffer
        buffer.actions[..., 0] = self._lessons[: self.n_steps]
        self._update_learning_rate(policy.optimizer)
        losses = []
        for _ in range(self.n_epochs):
            for samples in buffer.get(self.batch_size):
                log_chances, values = policy.assess(samples.observations, samples.action_masks)
                imitation = torch.nn.functional.nll_loss(log_chances, samples.actions.long()[:, 0])
                value_loss = torch.nn.functional.mse_loss(values[:, 0], samples.returns)
                policy.optimizer.zero_grad()
                (imitation + self.vf_coef * value_loss).backward()
                torch.nn.utils.clip_grad_norm_(policy.parameters(), self.max_grad_norm)
                policy.optimizer.step()
                losses.append((imitation.item(), value_loss.item()))
        for name, mean in zip(("imitation_loss", "value_loss"), np.mean(losses, 0), strict=True):
            self.logger.record(f"train/{name}", mean)
