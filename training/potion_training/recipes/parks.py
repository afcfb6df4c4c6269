"""Training Parks & Potions."""

from dataclasses import replace

from potion_agents.parks.progress import challenge_progress
from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_training.recipes import Recipe
from potion_training.recipes.parks_networks import blueprint_for
from potion_training.recipes.parks_symmetry import renamings

# Shaping, in points: a win in co-op or in a challenge is too rare for a beginner to find.
_PER_HEALED, _PER_CRITICAL = 1.0, 2.0
_FOR_A_WHOLE_CHALLENGE = 10.0
_VALUE_UNIT = 3.0


def recipe(game: Game) -> Recipe:
    usual = Recipe(blueprint_for(game), _VALUE_UNIT, "score", renamings=renamings(game))
    if game.variant == "coop":
        return replace(usual, measure="win_rate", case="parks coop", potential=_team_progress)
    if game.options["challenge"]:
        return replace(usual, measure="win_rate", case="parks challenge", potential=_solo_progress)
    return usual


def _solo_progress(states: Array) -> Array:
    return _FOR_A_WHOLE_CHALLENGE * challenge_progress(states)


def _team_progress(states: Array) -> Array:
    healed = states["seats"]["animals"].sum(axis=(1, 2))
    return _PER_HEALED * healed - _PER_CRITICAL * states["critical_count"]
