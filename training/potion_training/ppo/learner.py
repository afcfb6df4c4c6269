"""MaskablePPO with our rollout and update, one of each at a time."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import explained_variance, update_learning_rate
from torch import Tensor

from potion_agents.agent import Agent
from potion_agents.bots.code import blamed
from potion_agents.loading import load_agent
from potion_agents.neural.architecture import ILLEGAL_LOGIT
from potion_envs.engine.structs import Array
from potion_training.ppo.league import League
from potion_training.ppo.loss import Coefficients, Minibatch, ppo_loss
from potion_training.ppo.optimisers import OPTIMISERS, joined_gradients
from potion_training.ppo.policy import TorchPolicy
from potion_training.ppo.precision import cpu_products
from potion_training.ppo.sampling import sample
from potion_training.ppo.workers import Workers
from potion_training.sb3.buffer import PerSeatBuffer
from potion_training.settings import RunSettings

# What the learning rate, and the entropy bonus and guidance, fall to as shares of the first.
_FINAL_RATE, _FINAL_BONUS = 0.02, 0.1
# The figures of an update come from one minibatch in so many, as they cost time.
_MEASURED = 4
_CERTAIN = 0.95  # the probability of the move made


class Learner(MaskablePPO):
    policy: TorchPolicy
    rollout_buffer: PerSeatBuffer

    def __init__(
        self,
        league: League,
        network: torch.nn.Module,
        settings: RunSettings,
        parts: Mapping[str, Any],
        workers: Workers,
        seeds: list[int],
    ) -> None:
        super().__init__(
            TorchPolicy,
            league,
            n_steps=settings.rollout,
            batch_size=settings.minibatch,
            n_epochs=settings.epochs,
            gamma=settings.gamma,
            gae_lambda=settings.gae_lambda,
            rollout_buffer_class=PerSeatBuffer,
            rollout_buffer_kwargs={"seed": seeds[0]},
            policy_kwargs={
                "network": network,
                "is_users": "network" in parts,
                "bfloat16": settings.bfloat16,
            },
            device=workers.device(settings.device),
        )
        self.set_logger(Logger(None, []))
        self.league, self._settings, self._workers = league, settings, workers
        self._own_loss = parts.get("loss")
        self._rng = np.random.default_rng(seeds[1])
        game = league.batch.game.env_id
        self._teacher = load_agent(settings.imitate, game) if settings.imitate else None
        self._teacher_actions = np.zeros((self.n_steps, self.n_envs), np.int64)
        weights = [each for each in network.parameters() if each.requires_grad]
        self.policy.optimizer = OPTIMISERS[settings.optimiser](weights, settings.learning_rate)
        self._gradients = joined_gradients(weights)

    def improve(self, progress: float, imitating: bool) -> dict[str, float]:
        """One rollout and update, by PPO or by imitation. `progress` runs from 0 to 1."""
        settings = self._settings
        rate = settings.learning_rate * (1 - progress * (1 - _FINAL_RATE))
        update_learning_rate(self.policy.optimizer, rate)
        fading = 1 - progress * (1 - _FINAL_BONUS)
        share = settings.guidance_share
        guided = fading if share is None else max(0, 1 - progress / share)
        self._coefficients = Coefficients(
            clip_range=settings.clip_range,
            policy=0.0 if imitating else 1.0,
            value=self.vf_coef,
            entropy=0.0 if imitating else settings.entropy * fading,
            imitation=1.0 if imitating else settings.guidance * guided,
        )
        self.learn(self.n_steps * self.n_envs, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
        return {"learning_rate": rate, **self._figures}

    @torch.no_grad()
    def collect_rollouts(self, *_: Any, **__: Any) -> bool:
        """SB3's own would spend a tenth of the run on infos and masks, game by game."""
        league, buffer = self.league, self.rollout_buffer
        self.policy.set_training_mode(False)
        buffer.reset()
        with cpu_products(self._settings.bfloat16):
            for step in range(self.n_steps):
                observations, masks = league.observations, league.action_masks()
                logits, values = (each.numpy() for each in self._assess(observations))
                actions, log_probs = sample(logits, masks, self._rng)
                if self._teacher is not None and self._coefficients.imitation:
                    self._teacher_actions[step] = self._labels(self._teacher, actions)
                league.play(actions)
                buffer.store(observations, masks, actions, values, log_probs, league.last_step)
            last_values = self._assess(league.observations)[1]
        buffer.compute_returns_and_advantage(last_values, league.last_step.dones)
        self.num_timesteps += self.n_steps * self.n_envs
        return True

    def _labels(self, teacher: Agent, actions: Array) -> Array:
        """DAgger: the teacher labels the positions that the learner's own play reaches.

        An untaught decision has the learner's own action for a label, which teaches nothing.
        """
        taught = self._rng.random(self.n_envs) < self.league.taught
        return np.where(taught, teacher.act(self.league.batch, taught), actions)

    def _leave_out_certain(self) -> None:
        """Such decisions cost as much as any, and have next to no gradient but the value's."""
        buffer = self.rollout_buffer
        certain = buffer.log_probs > np.log(_CERTAIN)
        if self._coefficients.imitation:
            certain &= self._teacher_actions == buffer.actions[..., 0]
        kept = buffer.finished & ~(
            certain & (self._rng.random(certain.shape) < self._settings.skip_certain)
        )
        if kept.sum() >= 2:  # fewer have no spread to be normalised by
            buffer.finished = kept

    def train(self) -> None:
        """The update. `ppo_loss` holds the policy, value, entropy and imitation terms."""
        self.policy.set_training_mode(True)
        if self._settings.skip_certain:
            self._leave_out_certain()
        measured = []
        for to_come, rows in self._minibatches():
            self._gradients.zero_()
            with cpu_products(self._settings.bfloat16):
                batch = self._minibatch(rows)
                self._loss(batch).backward()
            self._workers.average(self._gradients)
            self._gradients *= (self.max_grad_norm / (self._gradients.norm() + 1e-6)).clamp(max=1)
            self.policy.optimizer.step()
            if to_come % _MEASURED == 0:
                measured.append(_figures_of(batch))
        if not all(weights.isfinite().all() for weights in self.policy.parameters()):
            raise ValueError("training diverged: try a lower learning rate")
        buffer = self.rollout_buffer
        self._figures = {name: float(np.mean([m[name] for m in measured])) for name in measured[0]}
        self._figures["explained_variance"] = explained_variance(
            buffer.values[buffer.finished], buffer.returns[buffer.finished]
        )

    def _minibatches(self) -> Iterator[tuple[int, Array]]:
        """Each one's rows of the rollout, and how many follow. All workers take equally many."""
        count = int(-self._workers.maximum(-self.rollout_buffer.minibatch_count(self.batch_size)))
        for epoch in reversed(range(self.n_epochs)):
            for place, rows in enumerate(self.rollout_buffer.shuffled(count), 1):
                yield (epoch + 1) * count - place, rows

    def _minibatch(self, rows: Array) -> Minibatch:
        samples = self.rollout_buffer.samples(rows)
        logits, values = self.policy.logits_and_values(samples.observations)
        illegal = (1 - samples.action_masks).float()
        teacher_actions = torch.as_tensor(self._teacher_actions.take(rows), device=self.device)
        return Minibatch(
            logits.add(illegal, alpha=ILLEGAL_LOGIT).log_softmax(dim=1),
            values,
            samples.observations,
            samples.action_masks,
            samples.actions[:, 0].long(),
            samples.old_log_prob,
            samples.old_values,
            samples.advantages,
            samples.returns,
            teacher_actions if self._coefficients.imitation else None,
            self._coefficients,
            self.policy.network,
        )

    def _loss(self, batch: Minibatch) -> Tensor:
        if self._own_loss is None:
            return ppo_loss(batch)
        with blamed("loss"):
            loss = self._own_loss(batch)
        if not isinstance(loss, Tensor) or loss.numel() != 1 or not loss.requires_grad:
            raise ValueError("the loss must return a tensor of one number, which has a gradient")
        if not loss.isfinite():
            raise ValueError(f"the loss returned {loss.item()}")
        return loss

    def _assess(self, observations: Array) -> tuple[Tensor, Tensor]:
        logits, values = self.policy.logits_and_values(
            torch.as_tensor(observations).to(self.device)
        )
        return logits.cpu(), values.cpu()


@torch.no_grad()
def _figures_of(batch: Minibatch) -> dict[str, float]:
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
