"""The same game behind PettingZoo's Parallel API: only the seat on turn's action counts."""

from collections.abc import Mapping
from typing import Any

from gymnasium import spaces
from pettingzoo import ParallelEnv

from potion_envs.aec import Env, Picture
from potion_envs.engine.structs import Array, View
from potion_envs.util.checks import keyed

ByAgent = dict[str, Any]


class Parallel(ParallelEnv):
    def __init__(self, env: Env) -> None:
        self._env = env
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
        return self._observations(), self._infos()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        if not self.agents:
            raise RuntimeError("no game is under way: call reset()")
        env = self._env
        if env.agent_selection not in keyed(actions, "actions", ()):
            raise ValueError(f"there is no action for {env.agent_selection}, who is on turn")
        env.step(actions[env.agent_selection])
        if env.terminations[env.agent_selection]:
            self.agents = []
        return (
            self._observations(),
            dict(env.rewards),
            dict(env.terminations),
            dict(env.truncations),
            self._infos(),
        )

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

    def _infos(self) -> ByAgent:
        active = self._env.agent_selection if self.agents else None
        return {agent: {**info, "active_agent": active} for agent, info in self._env.infos.items()}
