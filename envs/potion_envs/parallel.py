"""The same game behind PettingZoo's Parallel API: only the seat on turn's action counts."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from potion_envs.aec import Env, Picture
from potion_envs.engine.structs import Array, View
from potion_envs.records import Record
from potion_envs.util.checks import InputError, keyed, step_limit

ByAgent = dict[str, Any]


class Parallel(ParallelEnv):
    def __init__(self, env: Env, max_cycles: int | None = None) -> None:
        self._env = env
        self.max_cycles = step_limit(max_cycles, "max_cycles")
        self.game = env.game
        self.moves = env.moves
        self.layout = env.layout
        self.metadata = env.metadata
        self.render_mode = env.render_mode
        self.possible_agents = env.possible_agents
        self.observation_spaces = env.observation_spaces
        self.action_spaces = env.action_spaces
        self.state_space = env.state_space
        self.agents: list[str] = []

    def observation_space(self, agent: str) -> spaces.Dict:
        return self._env.observation_space(agent)

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self._env.action_space(agent)

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        self._env.reset(seed, options)
        self.agents = list(self.possible_agents)
        observations = self._observations()
        return observations, self._infos(observations)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if not self.agents:
            raise RuntimeError("no game is under way: call reset()")
        env = self._env
        if env.agent_selection not in keyed(actions, "actions", ()):
            raise InputError(f"there is no action for {env.agent_selection}, who is on turn")
        env.step(actions[env.agent_selection])
        if self.max_cycles is not None:
            env.truncate_after(self.max_cycles)
        if env.terminations[env.agent_selection] or env.truncations[env.agent_selection]:
            self.agents = []
        observations = self._observations()
        return (
            observations,
            dict(env.rewards),
            dict(env.terminations),
            dict(env.truncations),
            self._infos(observations),
        )

    def clone(self, seat: str | int | None = None, seed: int | None = None) -> "Parallel":
        """A copy of the game. Given a seat, all that it cannot know is resampled from `seed`."""
        twin = copy.copy(self)
        twin._env, twin.agents = self._env.clone(seat, seed), list(self.agents)
        return twin

    def record(self, players: Sequence[str] | None = None) -> Record:
        return self._env.record(players)

    def view(self, agent: str | int | None) -> View:
        return self._env.view(agent)

    def picture(self, agent: str | int | None) -> Picture:
        return self._env.picture(agent)

    def _repr_svg_(self) -> str | None:
        return self._env._repr_svg_()

    def state(self) -> Array:
        return self._env.state()

    def render(self) -> str | Array | None:
        return self._env.render()

    def _observations(self) -> ByAgent:
        return {agent: self._env.observe(agent) for agent in self.possible_agents}

    def _infos(self, observations: ByAgent) -> ByAgent:
        active = self._env.agent_selection if self.agents else None
        # Off turn any action will do, and a masked softmax over no actions gives NaN.
        ones = np.ones((len(observations), len(self.moves)), np.int8)
        masks = dict(zip(observations, ones, strict=True))
        if active is not None:
            masks[active] = observations[active]["action_mask"].copy()
        return {
            agent: {**info, "active_agent": active, "action_mask": masks[agent]}
            for agent, info in self._env.infos.items()
        }
