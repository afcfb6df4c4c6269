"""A stable-baselines3 VecEnv on the batch. Each seat is the learner's or a fixed agent's."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from potion_agents.agent import Agent
from potion_agents.loading import AgentSpec, load_agent
from potion_agents.seating import CALLER, Seating
from potion_envs.aec import observation_box
from potion_envs.batch import Batch, Outcome
from potion_envs.engine.structs import Array


class SeatStep(NamedTuple):
    seats: Array  # who moved in each game
    rewards: Array  # what every seat received, up to the learner's next decision
    dones: Array


class PotionVecEnv(VecEnv):
    """`against` is an agent for all the other seats, None for self-play, or a list of such.

    The entries of a list get equal runs of games, or runs in proportion to `shares`.
    """

    render_mode = None

    def __init__(
        self,
        batch: Batch,
        against: AgentSpec | Sequence[AgentSpec | None] | None = None,
        shares: Sequence[float] | None = None,
    ) -> None:
        if not isinstance(batch, Batch):
            raise ValueError(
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
        batch.begin(self._rows)
        self.seating = self._seat(entries, [1.0] * len(entries) if shares is None else shares)

    def _seat(self, entries: list[Any], shares: Sequence[float]) -> Seating:
        if not entries or len(shares) != len(entries) or min(shares) < 0 or sum(shares) <= 0:
            raise ValueError("against and shares must be equally long, with some share above 0")
        ends = np.round(np.cumsum(shares) / sum(shares) * self.num_envs).astype(int)
        chairs = np.full((self.num_envs, self.players), CALLER)
        agents: list[Agent] = []
        for entry, rows in zip(entries, np.split(self._rows, ends[:-1]), strict=True):
            if entry is not None:
                chairs[rows] = len(agents)
                agents.append(load_agent(entry, self.batch.game.env_id, seed=len(agents)))
        chairs[self._rows, self._rows % self.batch.states["players"]] = CALLER
        return Seating(self.batch, agents, chairs)

    def seed(self, seed: int | None = None) -> Sequence[int | None]:
        self._next_seed = seed
        return [seed] * self.num_envs

    def reset(self) -> Array:
        """Begin new games: the first ones of a seed just given, or else the next ones."""
        if self._next_seed is not None:
            self.batch.reset(self._next_seed)
            self._next_seed = None
        elif self.batch.states["decisions"].any():
            self.batch.begin(self.batch.states["number"] + self.num_envs)
        self.seating.let_agents_play()
        return self._observe()

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        movers = self.seats
        outcome = self.seating.step(self._actions)
        self.last_step = SeatStep(movers, self.rewards_for(outcome), outcome.done)
        observations = self._observe()
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for row in np.flatnonzero(outcome.done):
            infos[row] = {
                "score": int(outcome.final_scores[row, movers[row]]),
                "win": float(outcome.wins[row, movers[row]]),
                # No game is cut short, so nothing may bootstrap from this.
                "terminal_observation": np.zeros_like(observations[row]),
                "TimeLimit.truncated": False,
            }
        return observations, self.last_step.rewards[self._rows, movers], outcome.done, infos

    def rewards_for(self, outcome: Outcome) -> Array:
        """Every seat's reward. Override this to shape it."""
        return outcome.reward

    def action_masks(self) -> Array:
        return self._masks

    def _observe(self) -> Array:
        observations, self._masks, self.seats = self.batch.observe()
        return observations

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> Any:
        if method_name != "action_masks":
            raise AttributeError(f"the games of a batch have no method {method_name!r}")
        return self._masks if indices is None else self._masks[list(self._get_indices(indices))]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"the games of a batch have no attribute {attr_name!r} to set")

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False] * len(list(self._get_indices(indices)))

    def close(self) -> None:
        """There is nothing to release."""
