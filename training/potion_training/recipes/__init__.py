"""How each game is trained. A game's module has a function `recipe(game)`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_training.blueprint import Blueprint
from potion_training.symmetry import Renaming

SHARED_DEFAULTS: dict[str, Any] = {
    "seed": 0,
    "against": [],
    "self_play": 0.0,
    "league": 0.0,
    "mixed_tables": False,
    "imitate_share": 0.2,
    "guidance": 0.0,
    "symmetry": 0.0,
    "judge": "greedy",
    "evaluations": 12,
    "eval_games": 600,
    "batch_games": 512,
    "rollout": 64,
    "minibatch": 1024,
    "epochs": 1,
    "optimiser": "adam",
    "gamma": 1.0,
    "clip_range": 0.2,
    "win_bonus": 0.0,
    "device": "cpu",
    "threads": 1,
    "bfloat16": False,
    "tensorboard": False,
}


@dataclass(frozen=True)
class Recipe:
    blueprint: Blueprint
    reward: str
    value_unit: float  # rewards are divided by this, to keep returns near 1
    defaults: dict[str, Any]  # settings, beside the shared ones
    presets: dict[str, dict[str, Any]]
    # Points for each game's progress so far; every seat is paid their change.
    shaping: Callable[[Array], Array] | None = None
    # The figure of an evaluation that picks the best policy.
    measure: str = "margin"
    renamings: Sequence[Renaming] = ()


def recipe_for(game: Game) -> Recipe:
    return import_module(f"{__name__}.{game.name}").recipe(game)
