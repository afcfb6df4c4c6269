"""A batch of games as a Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from potion_agents.one_seat.episodes import Episodes
from potion_agents.one_seat.series import checked_seed
from potion_envs.aec import observation_box
from potion_envs.drawing.rendering import RENDER_METADATA, checked_mode, render
from potion_envs.engine.structs import Array
from potion_envs.util.checks import listed, step_limit

Infos = dict[str, Any]


class OneSeatVectorEnv(VectorEnv[Array, Array, Array]):
    """By default, the step after a game's end ignores its action and begins the next game."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP, **RENDER_METADATA}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        render_mode: str | None = None,
        *,
        max_episode_steps: int | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        **options: Any,
    ) -> None:
        self.render_mode = checked_mode(render_mode)
        self.metadata = self.metadata | {"autoreset_mode": AutoresetMode(autoreset_mode)}
        self._max_steps = step_limit(max_episode_steps, "max_episode_steps")
        self._episodes = Episodes(game, num_envs, **options)
        self.game = self._episodes.game
        self.moves = self.game.moves
        self.layout = self.game.layout
        self.num_envs = self._episodes.batch.size
        self.single_observation_space = observation_box(self.game)
        self.single_action_space = spaces.Discrete(len(self.moves))
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._steps = np.zeros(self.num_envs, np.int64)  # the learner's, in each game

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: Infos | None = None
    ) -> tuple[Array, Infos]:
        mask = self._episodes.options_of_reset(options, "reset_mask").get("reset_mask")
        where = self._episodes.batch.selection(mask, "reset_mask")
        if not where.all():
            self._episodes.require_reset()
        seeds = self._checked_seeds(seed)
        if isinstance(seeds, int):
            super().reset(seed=seeds)
        self._episodes.reset(seeds, self, where)
        self._steps[where] = 0
        return self._observe()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Infos]:
        mode = self.metadata["autoreset_mode"]
        finished = np.logical_or(*self._endings())
        if mode == AutoresetMode.DISABLED and finished.any():
            raise ResetNeeded(f"game {finished.argmax()} has ended: call reset() with a reset_mask")
        rewards = self._episodes.step(actions, finished, self)
        self._steps = np.where(finished, 0, self._steps + 1)
        terminated, truncated = self._endings()
        observations, infos = self._observe()
        if mode == AutoresetMode.SAME_STEP and (finished := terminated | truncated).any():
            final = _final_infos(finished, observations, infos)
            self._episodes.replace(finished, self)
            self._steps[finished] = 0
            observations, infos = self._observe()
            infos |= final
        return observations, rewards, terminated, truncated, infos

    def action_masks(self) -> Array:
        return self._episodes.observe()[1]

    def render(self) -> Any:
        """Each game, as the single env renders it."""
        if self.render_mode is None:
            return None
        views = map(self._episodes.view, range(self.num_envs))
        return tuple(render(self.game.display, view, self.render_mode) for view in views)

    def _checked_seeds(self, seed: Any) -> int | list[int | None] | None:
        seed = seed.tolist() if isinstance(seed, np.ndarray) else seed
        if isinstance(seed, list | tuple | range):
            return [checked_seed(each) for each in listed(list(seed), "seed", self.num_envs)]
        return checked_seed(seed)

    def _endings(self) -> tuple[Array, Array]:
        """The terminated games and the truncated. As under `TimeLimit`, one may be both."""
        return self._episodes.states["over"].copy(), self._steps >= (self._max_steps or np.inf)

    def _observe(self) -> tuple[Array, Infos]:
        observations, masks = self._episodes.observe()
        over = self._episodes.states["over"]
        everywhere = np.ones_like(over)
        infos = _with_masks(everywhere, {"action_mask": masks, "seat": self._episodes.seats.copy()})
        if over.any():
            results = self._episodes.results()
            infos |= _with_masks(over, {key: column * over for key, column in results.items()})
        if self.render_mode == "human":
            self.render()
        return observations, infos


def _final_infos(finished: Array, observations: Array, infos: Infos) -> Infos:
    """The last observations and infos of the games that a same-step reset replaces."""
    final_obs = np.full(len(finished), None)
    for place in np.flatnonzero(finished):
        final_obs[place] = observations[place].copy()
    for column in infos.values():
        column[~finished] = 0
    return _with_masks(finished, {"final_obs": final_obs, "final_info": infos})


def _with_masks(present: Array, columns: Infos) -> Infos:
    """Gymnasium's form: beside each key, `_key` says which games have it."""
    return columns | {f"_{key}": present.copy() for key in columns}
