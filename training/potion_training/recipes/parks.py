"""Training Parks & Potions. Its reward's shaping is in `potion_agents.parks.reward`."""

from dataclasses import replace

from potion_envs.game import Game
from potion_training.recipes.parks_networks import blueprint_for
from potion_training.recipes.parks_symmetry import permutations
from potion_training.recipes.recipe import Recipe

_VALUE_UNIT = 3.0


def recipe(game: Game) -> Recipe:
    usual = Recipe(blueprint_for(game), _VALUE_UNIT, "score", permutations=permutations(game))
    if game.variant == "coop":
        return replace(usual, measure="win_rate")
    if game.options["challenge"]:
        return replace(usual, measure="win_rate", case="parks challenge")
    return usual
