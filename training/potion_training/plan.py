"""Everything that a run will do, with each setting filled in and checked before it starts."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields
from numbers import Integral, Real
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import torch

from potion_agents.loading import load_agent
from potion_envs.catalogue import make_game, option_names
from potion_envs.game import Game
from potion_envs.util.checks import one_of
from potion_envs.util.extras import require
from potion_training.optimisers import OPTIMISERS
from potion_training.recipes import SHARED_DEFAULTS, Recipe, recipe_for
from potion_training.settings import Settings
from potion_training.symmetry import Renaming

MAX_ROLLOUT_SAMPLES = 2**20
_SETTINGS = tuple(each.name for each in fields(Settings))
_BUDGETS = ("minutes", "steps")


@dataclass(frozen=True)
class Plan:
    game: Game
    recipe: Recipe
    settings: Any  # the fields of Settings, filled in

    @property
    def renamings(self) -> Sequence[Renaming]:
        return self.recipe.renamings if self.settings.symmetry else ()

    @property
    def tables(self) -> list[Game]:
        if not self.settings.mixed_tables:
            return [self.game]
        sizes = self.game.table_sizes
        return [make_game(self.game.name, **{**self.game.options, "players": n}) for n in sizes]


def make_plan(name: str, given: dict[str, Any]) -> Plan:
    """`given` holds the game's options and the settings that the user chose."""
    for key in given:
        one_of(key, f"an option of training {name}", option_names(name) + _SETTINGS)
    game = make_game(name, **{key: given[key] for key in given if key not in _SETTINGS})
    chosen = {key: _plain(given[key]) for key in _SETTINGS if given.get(key) is not None}
    if isinstance(chosen.get("against"), str):
        chosen["against"] = [chosen["against"]]
    Settings(**chosen)
    recipe = recipe_for(game)
    layers = [SHARED_DEFAULTS, recipe.defaults]
    if "preset" in chosen:
        one_of(chosen["preset"], "preset", tuple(recipe.presets))
        layers.append(recipe.presets[chosen["preset"]])
    merged: dict[str, Any] = dict.fromkeys(_SETTINGS)
    for layer in [*layers, chosen]:
        if any(budget in layer for budget in _BUDGETS):
            merged |= dict.fromkeys(_BUDGETS)
        merged |= layer
    settings = SimpleNamespace(**merged)
    _check(game, recipe, settings)
    return Plan(game, recipe, settings)


def _plain(value: Any) -> Any:
    """As JSON can store it."""
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Real) and not isinstance(value, bool):
        return int(value) if isinstance(value, Integral) else float(value)
    return os.fspath(value) if isinstance(value, Path) else value


def _check(game: Game, recipe: Recipe, settings: Any) -> None:
    one_of(settings.optimiser, "optimiser", tuple(OPTIMISERS))
    if settings.batch_games * settings.rollout > MAX_ROLLOUT_SAMPLES:
        raise ValueError(f"batch_games times rollout must be at most {MAX_ROLLOUT_SAMPLES:,}")
    if settings.guidance and not settings.imitate:
        raise ValueError("guidance needs an agent to imitate")
    if settings.symmetry and not recipe.renamings:
        raise ValueError(f"symmetry has nothing to tie in the network for {game.name}")
    if settings.self_play + settings.league > 1:
        raise ValueError("self_play and league are shares of the games: together at most 1")
    if game.players == 1 and (settings.against or settings.league):
        raise ValueError("a game for one has no seats for against or league")
    for agent in (*settings.against, settings.judge, settings.imitate):
        if agent is not None:
            load_agent(agent, game.name)
    if settings.optimiser == "soap":
        require("train", "pytorch_optimizer")
    if settings.tensorboard:
        require("tensorboard", "tensorboard")
    try:
        torch.zeros(1, device=settings.device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).splitlines()[0]
        raise ValueError(f"the device {settings.device!r} cannot be used: {cause}") from None
