"""How each game is trained. A game's module has a function `recipe(game)`."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from potion_envs.game import Game
    from potion_training.network.blueprint import Blueprint, Renaming


@dataclass(frozen=True)
class Recipe:
    blueprint: "Blueprint"
    value_unit: float  # rewards are divided by this, to keep returns near 1
    measure: str  # the figure of an evaluation that picks the best policy
    case: str | None = None  # a special case among the defaults
    renamings: "Sequence[Renaming]" = ()


def recipe_for(game: "Game") -> Recipe:
    return import_module(f"{__name__}.{game.name}").recipe(game)
