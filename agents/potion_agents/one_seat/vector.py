"""A batch of games as a Gymnasium vector environment."""

from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from potion_agents.one_seat.episodes import Episodes
from potion_envs.aec import observation_box
from potion_envs.engine.structs import Array
from potion_envs.util.checks import MAX_SEED, whole

Infos = dict[str, Any]


class OneSeatVectorEnv(VectorEnv[Array, Array, Array]):
    """The step after a game's end ignores its action and begins the next game."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, "render_modes": []}  # noqa: RUF012

    def __init__(
        self, game: str, num_envs: int = 1, render_mode: None = None, **options: Any
    ) -> None:
        if render_mode is not None:
            raise ValueError('to render a vector env, make it with vectorization_mode="sync"')
        self._episodes = Episodes(game, num_envs, **options)
        self.game = self._episodes.game
        self.moves = self.game.moves
        self.layout = self.game.layout
        self.num_envs = self._episodes.batch.size
        self.single_observation_space = observation_box(self.game)
        self.single_action_space = spaces.Discrete(len(self.moves))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: Infos | None = None
    ) -> tuple[Array, Infos]:
        super().reset(seed=None if seed is None else whole(seed, "seed", 0, MAX_SEED))
        self._episodes.reset(seed, options, self.np_random)
        return self._show()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Infos]:
        rewards = self._episodes.step(actions, self.np_random)
        observations, infos = self._show()
        over = self._episodes.states["over"].copy()
        return observations, rewards, over, np.zeros_like(over), infos

    def action_masks(self) -> Array:
        return self._show()[1]["action_mask"]

    def _show(self) -> tuple[Array, Infos]:
        observations, masks = self._episodes.observe()
        over = self._episodes.states["over"]
        # Any action will do there, and a masked softmax over no actions gives NaN.
        masks[over] = 1
        everywhere = np.ones_like(over)
        infos = _where(everywhere, {"action_mask": masks, "seat": self._episodes.seats.copy()})
        if over.any():
            results = self._episodes.results()
            infos |= _where(over, {key: column * over for key, column in results.items()})
        return observations, infos


def _where(present: Array, columns: Infos) -> Infos:
    """Gymnasium's form: beside each key, `_key` says which games have it."""
    return columns | {f"_{key}": present.copy() for key in columns}
