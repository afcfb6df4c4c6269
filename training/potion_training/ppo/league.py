"""The games that the learner trains in: who it meets, and what it is paid."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from potion_agents.bots.code import errors_named
from potion_agents.catalogue import strategies_of
from potion_agents.kit.objective import Objective
from potion_agents.loading import AgentSpec
from potion_agents.neural.policy import Policy
from potion_agents.neural.reward_tracker import RewardTracker
from potion_agents.neural.trained import Trained
from potion_agents.seating import CALLER
from potion_envs.batch import Batch
from potion_envs.engine.loops import Outcome
from potion_envs.engine.structs import Array
from potion_envs.layout import Layout
from potion_envs.util.checks import InputError
from potion_training.ppo.mix import MixEntry, by_row
from potion_training.sb3.vec_env import PotionVecEnv
from potion_training.settings import RunSettings


@dataclass(frozen=True)
class Transition:
    """One of the learner's decisions in each game, and all that followed until its next."""

    rewards: Array  # (games, players), in points: what the run would pay each seat unshaped
    seats: Array  # (games,), who decided
    observations: Array  # (games, layout.size), what they saw
    actions: Array  # (games,)
    dones: Array  # (games,)
    final_scores: Array  # (games, players), zero unless done
    wins: Array  # (games, players), zero unless done
    next_seats: Array  # (games,); where done, this and the next are a new game's
    next_observations: Array  # (games, layout.size)
    layout: Layout
    moves: tuple[str, ...]


Shaping = Callable[[Transition], ArrayLike]


class League(PotionVecEnv):
    def __init__(
        self,
        settings: RunSettings,
        mix: Sequence[MixEntry],
        value_unit: float,
        seed: int,
        rival: Policy | None = None,
        custom: Mapping[str, Any] = {},
    ) -> None:
        self._objective = Objective(settings.reward, settings.win_bonus)
        self._value_unit, self._shaping = value_unit, custom.get("shaping")
        self._fine, self._stagger = np.float32(settings.fine), settings.stagger
        self.asset_bonus = 0.0  # the learner sets it
        self._memory: dict[Any, Any] = {}
        self.returns: list[float] = []  # the learner's, in points, in each game that has ended
        self_play = settings.self_play if settings.against else 1 - settings.league
        entries: list[tuple[AgentSpec | None, float]] = [(None, self_play)]
        if rival is not None:
            self._snapshot = Trained("snapshot", rival, seed, temperature=1)
            entries.append((self._snapshot, settings.league))
        for name in settings.against:
            share = max(0, 1 - self_play - settings.league) / len(settings.against)
            entries.append((custom.get(name, name), share))
        games, taught = zip(
            *by_row(mix, settings.mixed_tables, settings.batch_games, seed), strict=True
        )
        self.taught = np.array(taught)
        batch = Batch(games, settings.batch_games, seed=seed, reward=settings.reward)
        super().__init__(batch, [agent for agent, _ in entries], [share for _, share in entries])
        self._sizes = batch.table_sizes
        if settings.mixed_seats:
            self._share_seats(np.random.default_rng(seed))
        self.reset()

    def _share_seats(self, rng: np.random.Generator) -> None:
        """Where an agent has several seats, the learner takes from none to all but one of them."""
        for chairs, players in zip(self.seating.chairs, self._sizes, strict=True):
            theirs = rng.permutation(np.flatnonzero(chairs[:players] != CALLER))
            chairs[theirs[1 + rng.integers(max(1, len(theirs))) :]] = CALLER

    def reset(self) -> Array:
        """Games that began together would show each update only one stage of the game."""
        super().reset()
        head_starts = self._rows * self._stagger // self.num_envs
        for made in range(self._stagger):
            self.batch.advance(self.batch.random_actions(), head_starts > made)
            self.seating.let_agents_play()
        self._earned = np.zeros((self.num_envs, self.players))
        self._earned[head_starts > 0] = np.nan
        self._count_from_here()
        return self._observe()

    def _count_from_here(self) -> None:
        self._reward_tracker = RewardTracker(self._objective, self.batch)

    def meet(self, rival: Policy) -> None:
        self._snapshot.policy = rival

    def play(self, actions: Array) -> Outcome:
        seats, observations = self.seats, self.observations
        reward = strategies_of(self.batch.game.name).reward
        fines = self._fine * reward.is_fined(self.batch.states, actions, self._memory)
        assets = reward.assets(self.batch.states) if self.asset_bonus else 0
        outcome = super().play(actions)
        rewards = self.last_step.rewards - fines[:, None]
        if self.asset_bonus:
            gained = (reward.assets(self.batch.states) - assets)[:, : self.players]
            rewards += self.asset_bonus * gained * ~outcome.done[:, None]
        if self._shaping is not None:
            transition = Transition(  # of copies, as the shaping may change them in place
                rewards,
                seats.copy(),
                observations.copy(),
                actions.copy(),
                outcome.done.copy(),
                outcome.final_scores.copy(),
                outcome.wins.copy(),
                next_seats=self.seats.copy(),
                next_observations=self.observations.copy(),
                layout=self.batch.layout,
                moves=self.batch.moves,
            )
            rewards = _shaped(self._shaping, transition)
        self.last_step.rewards = rewards / self._value_unit
        self._earned += rewards
        for row in np.flatnonzero(outcome.done):
            own = self.seating.chairs[row, : self._sizes[row]] == CALLER
            if np.isfinite(mean := self._earned[row, np.flatnonzero(own)].mean()):
                self.returns.append(float(mean))
        self._earned[outcome.done] = 0
        return outcome

    def rewards_for(self, outcome: Outcome) -> Array:
        return self._reward_tracker.rewards(outcome)


def _shaped(shaping: Shaping, transition: Transition) -> Array:
    with errors_named("shaping"):
        rewards = np.asarray(shaping(transition), np.float32)
    if rewards.shape != transition.rewards.shape:
        raise InputError(
            "the shaping must return a reward for each game and seat, of shape "
            f"{transition.rewards.shape}, not {rewards.shape}"
        )
    if not np.isfinite(rewards).all():
        raise InputError("the shaping returned a reward that is not finite")
    return rewards
