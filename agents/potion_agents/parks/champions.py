"""Which of the champion's networks plays a game."""

from potion_envs.game import Game

# The solo network is far behind `heuristic` in these, so they share another.
_OWN_NETWORK = ("habitat-hero", "back-to-basics", "biome-bias")


def speciality(game: Game) -> str:
    return "challenges" if game.options["challenge"] in _OWN_NETWORK else game.variant
