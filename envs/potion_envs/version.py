"""The four ways into a game that a module such as `poison_v0` offers."""

from collections.abc import Mapping
from typing import Any

import pettingzoo

from potion_envs.aec import Env
from potion_envs.batch import Batch
from potion_envs.catalogue import game_class, game_of_view, make_game
from potion_envs.parallel import Parallel


class Version:
    def __init__(self, name: str, module: str) -> None:
        self._name = name
        self._env_id = game_class(name).env_id
        pettingzoo.register("aec", self._env_id, f"{module}:env")
        pettingzoo.register("parallel", self._env_id, f"{module}:parallel_env")

    def env(
        self,
        *,
        reward: str = "score",
        on_illegal: str = "raise",
        render_mode: str | None = None,
        **options: Any,
    ) -> Env:
        """A PettingZoo AEC environment, with the game's options as keywords."""
        return Env(make_game(self._name, **options), reward, on_illegal, render_mode)

    def parallel_env(self, **options: Any) -> Parallel:
        """The same as `env`, for tools that need the Parallel API."""
        return Parallel(self.env(**options))

    def batch(
        self,
        size: int,
        seed: int | None = None,
        *,
        reward: str = "score",
        on_illegal: str = "raise",
        threads: int = 1,
        **options: Any,
    ) -> Batch:
        """Many games stepped at once, with the game's options as keywords."""
        game = make_game(self._name, **options)
        return Batch(game, size, seed=seed, reward=reward, on_illegal=on_illegal, threads=threads)

    def from_view(
        self,
        view: Mapping[str, Any],
        seed: int | None = None,
        *,
        reward: str = "score",
        on_illegal: str = "raise",
        render_mode: str | None = None,
    ) -> Env:
        """An environment in mid-game that agrees with a view, with all it hides drawn afresh."""
        game = game_of_view(view)
        if game.env_id != self._env_id:
            raise ValueError(f"the view's game is {game.env_id}, not {self._env_id}")
        env = Env(game, reward, on_illegal, render_mode)
        env.load_view(view, seed)
        return env
