"""One game as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded

from potion_agents.one_seat.episodes import Episodes
from potion_envs.aec import observation_box
from potion_envs.drawing.rendering import render
from potion_envs.engine.structs import Array, View
from potion_envs.util.checks import MAX_SEED, one_of, whole

Info = dict[str, Any]


class OneSeatEnv(gymnasium.Env[Array, Any]):
    """`reset(seed=s)` deals game 0 of that seed, and each plain `reset()` the next one."""

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 2}  # noqa: RUF012

    def __init__(self, game: str, render_mode: str | None = None, **options: Any) -> None:
        if render_mode is not None:
            one_of(render_mode, "render_mode", self.metadata["render_modes"])
        self.render_mode = render_mode
        self._episodes = Episodes(game, 1, **options)
        self.game = self._episodes.game
        self.moves = self.game.moves
        self.layout = self.game.layout
        self.observation_space = observation_box(self.game)
        self.action_space = gymnasium.spaces.Discrete(len(self.moves))

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        super().reset(seed=None if seed is None else whole(seed, "seed", 0, MAX_SEED))
        self._episodes.reset(seed, options, self.np_random)
        return self._show()

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        if self._is_over():
            raise ResetNeeded("the game is over: call reset()")
        number = action[()] if isinstance(action, np.ndarray) else action
        move = whole(number, "the action", 0, len(self.moves) - 1)
        rewards = self._episodes.step([move], self.np_random)
        observation, info = self._show()
        return observation, float(rewards[0]), self._is_over(), False, info

    def action_masks(self) -> Array:
        return self._episodes.observe()[1][0]

    def view(self) -> View:
        """All that the learner's seat knows, as plain JSON data."""
        return self._episodes.batch.view(0, self._seat())

    def render(self) -> Any:
        if self.render_mode is None:
            return None
        return render(self.game.display, self.view(), self.render_mode)

    def _seat(self) -> int:
        return int(self._episodes.seats[0])

    def _is_over(self) -> bool:
        return bool(self._episodes.states[0]["over"])

    def _show(self) -> tuple[Array, Info]:
        observations, masks = self._episodes.observe()
        info: Info = {"action_mask": masks[0], "seat": self._seat()}
        if self._is_over():
            info |= {key: column.item() for key, column in self._episodes.results().items()}
        if self.render_mode == "human":
            self.render()
        return observations[0], info
