"""One game as a Gymnasium environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
from gymnasium.error import ResetNeeded

from potion_agents.one_seat.episodes import Episodes
from potion_agents.one_seat.series import checked_seed
from potion_envs.aec import observation_box
from potion_envs.drawing.rendering import RENDER_METADATA, checked_mode, render
from potion_envs.engine.structs import Array, View
from potion_envs.records import Record, record_of
from potion_envs.util.checks import action_number, whole

Info = dict[str, Any]


class OneSeatEnv(gymnasium.Env[Array, Any]):
    """`reset(seed=s)` deals game 0 of that seed, and each plain `reset()` the next one."""

    metadata = dict(RENDER_METADATA)  # noqa: RUF012

    def __init__(self, game: str, render_mode: str | None = None, **options: Any) -> None:
        self.render_mode = checked_mode(render_mode)
        self._episodes = Episodes(game, 1, **options)
        self._actions: list[Array] = []  # every seat's, in this game
        self.game = self._episodes.game
        self.moves = self.game.moves
        self.layout = self.game.layout
        self.observation_space = observation_box(self.game)
        self.action_space = gymnasium.spaces.Discrete(len(self.moves))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        seed = checked_seed(seed)
        self._episodes.options_of_reset(options)
        super().reset(seed=seed)
        self._actions = self._episodes.seating.log = []
        self._episodes.reset(seed, self)
        return self._observe()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        if self._is_over():
            raise ResetNeeded("the game is over: call reset()")
        move = whole(action_number(action), "the action", 0, len(self.moves) - 1)
        rewards = self._episodes.step([move], self._episodes.states["over"].copy(), self)
        observation, info = self._observe()
        return observation, float(rewards[0]), self._is_over(), False, info

    def action_masks(self) -> Array:
        return self._episodes.observe()[1][0]

    def view(self) -> View:
        """All that the learner's seat knows, as plain JSON data."""
        return self._episodes.view(0)

    def record(self, players: Sequence[str] | None = None) -> Record:
        """The game so far, with every seat's moves. `players` names whoever sat in each seat."""
        actions = [int(each[0]) for each in self._actions]
        return record_of(self.game, self._episodes.states[0], actions, players)

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return render(self.game.display, self.view(), self.render_mode)

    def _is_over(self) -> bool:
        return bool(self._episodes.states[0]["over"])

    def _observe(self) -> tuple[Array, Info]:
        observations, masks = self._episodes.observe()
        info: Info = {"action_mask": masks[0], "seat": int(self._episodes.seats[0])}
        if self._is_over():
            info |= {key: column.item() for key, column in self._episodes.results().items()}
        if self.render_mode == "human":
            self.render()
        return observations[0], info
