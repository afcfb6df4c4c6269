"""MaskablePPO with our rollout and update, one of each at a time."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import fields
from typing import Any

import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import explained_variance, update_learning_rate
from torch import Tensor

from potion_agents.agent import Agent
from potion_agents.bots.code import errors_named
from potion_agents.loading import load_agent
from potion_agents.neural.architecture import ILLEGAL_LOGIT
from potion_envs.copies import as_bytes
from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_training.network.inputs import reader
from potion_training.ppo.demonstrations import Demonstrations
from potion_training.ppo.figures import figures_of, loss_and_terms
from potion_training.ppo.league import League
from potion_training.ppo.loss import Coefficients, Minibatch, ppo_loss
from potion_training.ppo.optimisers import OPTIMISERS, joined_gradients
from potion_training.ppo.policy import TorchPolicy
from potion_training.ppo.precision import cpu_products
from potion_training.ppo.rollout import Rollout
from potion_training.ppo.sampling import DivergedError, sample
from potion_training.ppo.workers import Workers
from potion_training.sb3.buffer import minibatch_count
from potion_training.sb3.returns import per_seat_advantages
from potion_training.settings import BONUS_SHARE, RunSettings

# What the learning rate, and the bonuses and guidance, fall to as shares of the first.
_FINAL_RATE, _FINAL_BONUS = 0.02, 0.1
# The figures of an update come from one minibatch in so many, as they cost time.
_MEASURED = 4
_CERTAIN = 0.95  # the probability of the move made
# A minibatch gets its rows of each array in the rollout that has one of these names.
_SAMPLED = {each.name for each in fields(Minibatch)}


class Learner(MaskablePPO):
    policy: TorchPolicy
    rollout_buffer: Any

    def __init__(
        self,
        league: League,
        largest: Game,
        network: torch.nn.Module,
        settings: RunSettings,
        custom: Mapping[str, Any],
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
            vf_coef=settings.value_coefficient,
            rollout_buffer_class=Rollout,  # type: ignore[arg-type]
            policy_kwargs={
                "network": network,
                "is_users": "network" in custom,
                "bfloat16": settings.bfloat16,
            },
            device=workers.device(settings.device),
        )
        self.set_logger(Logger(None, []))
        self.league, self._settings, self._workers = league, settings, workers
        self.rollout: Rollout = self.rollout_buffer
        self._largest, self._own_loss = largest, custom.get("loss")
        self._shuffler, self._rng = map(np.random.default_rng, seeds)
        game, name = league.batch.game.env_id, settings.imitate
        self._teacher = load_agent(custom.get(name, name), game) if name else None
        # The engine's states are kept if any input may have to be worked out from them.
        wants = self.policy.wants
        self._keeps_games = bool(wants.forward or wants.critic) or "loss" in custom
        weights = [each for each in network.parameters() if each.requires_grad]
        self.policy.optimizer = OPTIMISERS[settings.optimiser](weights, settings.learning_rate)
        self._gradients = joined_gradients(weights)

    def improve(
        self, progress: float, imitating: bool, demonstrations: Demonstrations | None = None
    ) -> dict[str, float]:
        """One rollout and update, by PPO or by imitation. `progress` runs from 0 to 1."""
        settings, self._games = self._settings, demonstrations or self.league
        annealed = progress if settings.anneal else 0.0
        rate = settings.learning_rate * (1 - annealed * (1 - _FINAL_RATE))
        update_learning_rate(self.policy.optimizer, rate)
        fading = 1 - annealed * (1 - _FINAL_BONUS)
        self.league.asset_bonus = settings.asset_bonus * max(0, 1 - progress / BONUS_SHARE)
        share = settings.guidance_share
        guided = fading if share is None else max(0, 1 - progress / share)
        self._coefficients = Coefficients(
            clip_range=settings.clip_range,
            policy=0.0 if imitating else 1.0,
            value=self.vf_coef,
            entropy=0.0 if imitating else settings.entropy * fading,
            imitation=1.0 if imitating else settings.guidance * guided,
            log_barrier=0.0 if imitating else settings.log_barrier * fading,
        )
        self.learn(self.n_steps * self.n_envs, log_interval=None, reset_num_timesteps=False)  # type: ignore[arg-type]
        if returns := self.league.returns:
            self._figures["mean_return"] = float(np.mean(returns))
            returns.clear()
        return {"learning_rate": rate, **self._figures}

    @torch.no_grad()
    def collect_rollouts(self, *_: Any, **__: Any) -> bool:
        """SB3's own would spend a tenth of the run on infos and masks, game by game."""
        games, rollout = self._games, self.rollout
        self.policy.set_training_mode(False)
        with cpu_products(self._settings.bfloat16):
            for step in range(self.n_steps):
                logits, values = self._assess(games)
                choices = self._choices(games, logits)
                seen = {"observations": games.observations, "action_masks": games.action_masks()}
                rollout.put(step, **seen, **choices, old_values=values, seats=games.seats)
                if self._keeps_games:
                    rollout.put(step, games=as_bytes(games.batch.states))
                games.play(choices["actions"])
                rollout.put(step, rewards=games.last_step.rewards, dones=games.last_step.dones)
            last_values = self._assess(games)[1]
        played = rollout["seats"], rollout["rewards"], rollout["dones"], rollout["old_values"]
        rollout["advantages"], finished = per_seat_advantages(
            *played, games.seats, last_values, self.gamma, self.gae_lambda
        )
        rollout["returns"] = rollout["advantages"] + rollout["old_values"]
        rollout["usable"] &= finished
        self.num_timesteps += self.n_steps * self.n_envs
        return True

    def _assess(self, games: League) -> tuple[Array, Array]:
        read = reader(self._largest, games.batch.states, np.arange(self.n_envs), self.device)
        observations = torch.as_tensor(games.observations, device=self.device)
        logits, values, _ = self.policy.assess(observations, read)
        return logits.cpu().numpy(), values.cpu().numpy()

    def _choices(self, games: League, logits: Array) -> dict[str, Array]:
        """The moves to make, the moves to imitate, and which decisions to learn from."""
        masks = games.action_masks()
        if isinstance(games, Demonstrations):
            actions, usable = games.recorded()
            every_move = _log_probs(torch.from_numpy(logits), torch.from_numpy(masks)).numpy()
            labels, log_probs = actions, every_move[np.arange(len(actions)), actions]
        else:
            actions, log_probs = sample(logits, masks, self._rng)
            labels, usable = actions, np.ones(len(actions), np.bool_)
            if self._teacher is not None and self._coefficients.imitation:
                labels = self._labels(self._teacher, actions)
        made = {"actions": actions, "old_log_probs": log_probs}
        return made | {"teacher_actions": labels, "usable": usable}

    def _labels(self, teacher: Agent, actions: Array) -> Array:
        """DAgger: the teacher labels the positions that the learner's own play reaches.

        An untaught decision has the learner's own action for a label, which teaches nothing.
        """
        taught = self._rng.random(self.n_envs) < self.league.taught
        return np.where(taught, teacher.act(self.league.batch, taught), actions)

    def _leave_out_certain(self) -> None:
        """Such decisions cost as much as any, and have next to no gradient but the value's."""
        rollout = self.rollout
        certain = rollout["old_log_probs"] > np.log(_CERTAIN)
        certain &= rollout["teacher_actions"] == rollout["actions"]
        skipped = certain & (self._rng.random(certain.shape) < self._settings.skip_certain)
        if (kept := rollout["usable"] & ~skipped).sum() >= 2:  # fewer have no spread
            rollout["usable"] = kept

    def train(self) -> None:
        """The update. `ppo_loss` holds all the terms of the loss."""
        self.policy.set_training_mode(True)
        if self._settings.skip_certain:
            self._leave_out_certain()
        measured = defaultdict(list)
        for to_come, rows in self._minibatches():
            self._gradients.zero_()
            with cpu_products(self._settings.bfloat16):
                batch = self._minibatch(rows)
                loss, figures = self._loss(batch)
                loss.backward()
            self._step()
            if to_come % _MEASURED == 0:
                figures |= figures_of(batch)
            for name, figure in figures.items():
                measured[name].append(figure)
        self._figures = {name: float(np.mean(figures)) for name, figures in measured.items()}
        if not all(weights.isfinite().all() for weights in self.policy.parameters()):
            raise DivergedError
        if not math.isfinite(self._figures.get("value_loss", 0)):
            raise DivergedError("the value loss is not finite")
        for buffer in self.policy.buffers():  # such as BatchNorm's statistics
            self._workers.copy_leaders(buffer)
        if measured:
            rollout, usable = self.rollout, self.rollout["usable"]
            values, returns = rollout["old_values"][usable], rollout["returns"][usable]
            self._figures["explained_variance"] = explained_variance(values, returns)

    def _step(self) -> None:
        self._workers.average(self._gradients)
        if not (norm := self._gradients.norm()).isfinite():
            raise DivergedError("the loss's gradient is not finite")
        self._gradients *= (self.max_grad_norm / (norm + 1e-6)).clamp(max=1)
        self.policy.optimizer.step()

    def _minibatches(self) -> Iterator[tuple[int, Array]]:
        """Each one's rows of the rollout, and how many follow. All workers take equally many."""
        usable = np.flatnonzero(self.rollout["usable"])
        # A demonstrator may have made hardly a move in a small rollout.
        own_count = minibatch_count(len(usable), self.batch_size) if len(usable) >= 2 else 0
        count = int(-self._workers.maximum(-own_count))
        for epoch in reversed(range(self.n_epochs if count else 0)):
            minibatches = np.array_split(self._shuffler.permutation(usable), count)
            for place, rows in enumerate(minibatches, 1):
                yield (epoch + 1) * count - place, rows

    def _minibatch(self, rows: Array) -> Minibatch:
        sampled: dict[str, Any] = {
            name: torch.as_tensor(self.rollout.flat(name).take(rows, axis=0), device=self.device)
            for name in _SAMPLED & self.rollout.keys()
        }
        if not self._coefficients.imitation:
            sampled["teacher_actions"] = None
        games = self.rollout.flat("games") if self._keeps_games else np.empty(0, np.uint8)
        read = reader(self._largest, games.view(self._largest.dtype), rows, self.device)
        logits, values, policy_values = self.policy.assess(sampled["observations"], read)
        return Minibatch(
            _log_probs(logits, sampled["action_masks"]),
            values,
            **sampled,
            coefficients=self._coefficients,
            network=self.policy.network,
            policy_values=policy_values,
            _read=read,
        )

    def _loss(self, batch: Minibatch) -> tuple[Tensor, dict[str, float]]:
        if self._own_loss is None:
            return ppo_loss(batch), {}
        with errors_named("loss"):
            returned = self._own_loss(batch)
        loss, terms = loss_and_terms(returned)
        if not loss.isfinite():
            raise DivergedError(f"the loss returned {loss.item()}")
        return loss, terms


def _log_probs(logits: Tensor, masks: Tensor) -> Tensor:
    return logits.add((1 - masks).float(), alpha=ILLEGAL_LOGIT).log_softmax(dim=1)
