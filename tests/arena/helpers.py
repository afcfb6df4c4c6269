"""What the arena's tests share."""

import numpy as np

from potion_agents.neural.network import Network
from potion_agents.neural.policy import Policy
from potion_envs.catalogue import make_game
from potion_training.network.blueprint import untrained_arrays
from potion_training.recipes.catalogue import recipe_for

SHORT = {"rounds": 1}
TABLES = {
    "poison": ("poison", {"rounds": 1}),
    "classic-6": ("poison", {"rounds": 1, "edition": "classic", "players": 6}),
    "base": ("parks", {"players": 2}),
    "draft": ("parks", {"mode": "draft"}),
    "solo": ("parks", {"mode": "solo"}),
    "coop": ("parks", {"mode": "coop", "players": 2}),
}


def first_move(view):
    return view["legal"][0]


def any_move(view, rng):
    return view["legal"][rng.integers(len(view["legal"]))]


class FirstAction:
    def act(self, observations, masks):
        return masks.argmax(axis=1)


def save_policy(path):
    """An untrained Poison policy."""
    game = make_game("poison")
    arrays = untrained_arrays(recipe_for(game).blueprint, game, 16, 8, np.random.default_rng(0))
    Policy(game.name, game.options, Network(arrays)).save(path)
    return path
