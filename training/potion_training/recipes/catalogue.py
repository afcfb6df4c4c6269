"""Each game's recipe. A new game adds an entry here."""

from potion_envs.game import Game
from potion_training.recipes import parks, poison
from potion_training.recipes.recipe import Recipe

_GAMES = {"poison": poison.recipe, "parks": parks.recipe}


def recipe_for(game: Game) -> Recipe:
    return _GAMES[game.name](game)
