"""The games that the learner trains in: who it meets, and what it is paid."""

import numpy as np

from potion_agents.loading import AgentSpec
from potion_agents.neural.policy import Policy
from potion_agents.neural.trained import Trained
from potion_envs.batch import Batch, Outcome
from potion_envs.engine.structs import Array
from potion_training.plan import Plan
from potion_training.vec_env import PotionVecEnv


class League(PotionVecEnv):
    def __init__(self, plan: Plan, first_snapshot: Policy, seed: int) -> None:
        settings = plan.settings
        self._recipe, self._win_bonus = plan.recipe, settings.win_bonus
        self.snapshot = Trained("snapshot", first_snapshot, seed, temperature=1)
        self_play = settings.self_play if settings.against else 1 - settings.league
        entries: list[tuple[AgentSpec | None, float]] = [(None, self_play)]
        if settings.league:
            entries.append((self.snapshot, settings.league))
        for agent in settings.against:
            entries.append((agent, max(0, 1 - self_play - settings.league) / len(settings.against)))
        batch = Batch(plan.tables, settings.batch_games, seed=seed, reward=plan.recipe.reward)
        super().__init__(batch, [agent for agent, _ in entries], [share for _, share in entries])
        self._progress = self._measure_progress()

    def rewards_for(self, outcome: Outcome) -> Array:
        before, self._progress = self._progress, self._measure_progress()
        shaping = np.where(outcome.done, 0, self._progress - before)[:, None]
        return (outcome.reward + self._win_bonus * outcome.wins + shaping) / self._recipe.value_unit

    def _measure_progress(self) -> Array:
        shaping = self._recipe.shaping
        return np.zeros(self.num_envs) if shaping is None else shaping(self.batch.states)
