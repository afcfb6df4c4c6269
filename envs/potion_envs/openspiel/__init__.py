"""Importing this registers the games with OpenSpiel, as potions_poison and potions_parks."""

from potion_envs.util.extras import require

require("openspiel", "pyspiel")

from potion_envs.openspiel.bot import ISMCTS  # noqa: E402
from potion_envs.openspiel.game import register_games, state_from_view  # noqa: E402

__all__ = ["ISMCTS", "state_from_view"]

register_games()
