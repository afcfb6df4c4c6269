"""A stable-baselines3 VecEnv on the batch. Each seat is the learner's or a fixed agent's."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from potion_agents.agent import Agent
from potion_agents.loading import AgentSpec, load_agent
from potion_agents.seating import CALLER, Seating
from potion_envs.aec import observation_box
from potion_envs.batch import Batch
from potion_envs.engine.loops import Outcome
from potion_envs.engine.structs import Array
from potion_envs.util.checks import InputError

_MIXED_SEATS = (
    "self-play needs rollout_buffer_class=PerSeatBuffer: any other buffer credits each move with "
    "the next players' rewards. Or give PotionVecEnv an agent to play against"
)


@dataclass
class SeatStep:
    seats: Array  # who moved in each game
    rewards: Array  # what every seat received, up to the learner's next decision
    dones: Array
    next_seats: Array
    seed: int  # of the games
    is_stored: bool = False  # by a PerSeatBuffer

    def movers_rewards(self) -> Array:
        return self.rewards[np.arange(len(self.seats)), self.seats]


class _Rewards(np.ndarray[Any, Any]):
    """The movers' rewards, which carry the whole step through SB3 to `PerSeatBuffer`."""

    step: SeatStep | None

    def __array_finalize__(self, source: Any) -> None:
        self.step = getattr(source, "step", None)


class PotionVecEnv(VecEnv):
    """`against` is an agent for all the other seats, None for self-play, or a list of such.

    The entries of a list share the games equally, or in proportion to `shares`.
    """

    render_mode = None
    _rollout_steps = math.inf  # since a model began a rollout

    def __init__(
        self,
        batch: Batch,
        against: AgentSpec | Sequence[AgentSpec | None] | None = None,
        shares: Sequence[float] | None = None,
    ) -> None:
        if not isinstance(batch, Batch):
            raise InputError(
                "PotionVecEnv needs a batch, such as poison_v0.batch(64), "
                f"not a {type(batch).__name__}"
            )
        game = batch.game
        super().__init__(batch.size, observation_box(game), spaces.Discrete(len(game.moves)))
        self.batch = batch
        self.players = batch.players
        entries = list(against) if isinstance(against, list | tuple) else [against]
        self._rows = np.arange(batch.size)
        self._next_seed: int | None = None
        self._has_begun = False  # until then, copies of an unseeded batch share no seed
        self.seating = self._seat(entries, [1.0] * len(entries) if shares is None else shares)

    def __setstate__(self, attributes: dict[str, Any]) -> None:
        """A saved model holds its env, whose last step must not be taken for a new one."""
        vars(self).update(attributes)
        vars(self).pop("last_step", None)

    def _seat(self, entries: list[Any], shares: Sequence[float]) -> Seating:
        if not entries or len(shares) != len(entries) or min(shares) < 0 or sum(shares) <= 0:
            raise InputError("against and shares must be equally long, with some share above 0")
        ends = np.round(np.cumsum(shares) / sum(shares) * self.num_envs).astype(int)
        chairs = np.full((self.num_envs, self.players), CALLER)
        agents: list[Agent] = []
        for entry, rows in zip(entries, np.split(self._rows, ends[:-1]), strict=True):
            if entry is not None:
                chairs[rows] = len(agents)
                agents.append(load_agent(entry, self.batch.game.env_id, seed=len(agents)))
        chairs[self._rows, self._rows % self.batch.table_sizes] = CALLER
        return Seating(self.batch, agents, chairs)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        self._next_seed = seed
        return [seed] * self.num_envs

    def reset(self) -> Array:
        """Begin new games: the first ones of a seed just given, or else the next ones."""
        if self._next_seed is not None:
            self.batch.reset(self._next_seed)
            self._next_seed = None
        elif not self._has_begun:
            self.batch.begin(self._rows)
        elif self.batch.states["decisions"].any():
            self.batch.begin(self.batch.states["number"] + self.num_envs)
        self._has_begun, self._rollout_steps = True, math.inf
        self.seating.let_agents_play()
        return self._observe()

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        self._check_begun()
        self._refuse_mixed_seats()
        movers, outcome = self.seats, self.play(self._actions)
        observations = self.observations
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for row in np.flatnonzero(outcome.done):
            infos[row] = {
                "score": int(outcome.final_scores[row, movers[row]]),
                "win": float(outcome.wins[row, movers[row]]),
                # No game is cut short, so nothing may bootstrap from this.
                "terminal_observation": np.zeros_like(observations[row]),
                "TimeLimit.truncated": False,
            }
        rewards = self.last_step.movers_rewards().view(_Rewards)
        rewards.step = self.last_step
        return observations, rewards, outcome.done, infos

    def play(self, actions: Array) -> Outcome:
        """A step without SB3's infos. It leaves `last_step` and the new `observations`."""
        movers, outcome = self.seats, self.seating.step(actions)
        rewards = self.rewards_for(outcome)
        self._observe()
        seed = int(self.batch.states["seed"][0]) % 2**64
        self.last_step = SeatStep(movers, rewards, outcome.done, self.seats, seed)
        return outcome

    def _refuse_mixed_seats(self) -> None:
        """A rollout's second step shows whether a PerSeatBuffer took the first."""
        if self._rollout_steps == 1 and not self.last_step.is_stored:
            seated = np.arange(self.players) < self.batch.table_sizes[:, None]
            if (((self.seating.chairs == CALLER) & seated).sum(axis=1) > 1).any():
                raise InputError(_MIXED_SEATS)
        self._rollout_steps += 1

    def rewards_for(self, outcome: Outcome) -> Array:
        """Every seat's reward. Override this to shape it."""
        return outcome.reward

    def action_masks(self) -> Array:
        self._check_begun()
        return self._masks

    def _check_begun(self) -> None:
        if not self._has_begun:
            raise RuntimeError("call reset() first")

    def _observe(self) -> Array:
        self.observations, self._masks, self.seats = self.batch.observe()
        return self.observations

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> Any:
        if method_name != "action_masks":
            raise AttributeError(f"the games of a batch have no method {method_name!r}")
        masks = self.action_masks()
        return masks if indices is None else masks[list(self._get_indices(indices))]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        # MaskablePPO asks this as each rollout begins. `evaluate_policy` asks too, but then resets.
        if attr_name == "action_masks" and self._rollout_steps != 1:  # n_steps may be 1
            self._rollout_steps = 0
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"the games of a batch have no attribute {attr_name!r} to set")

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False] * len(list(self._get_indices(indices)))

    def close(self) -> None:
        """There is nothing to release."""
