"""OpenSpiel's information-set MCTS, as a bot for our arena."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from open_spiel.python.algorithms.ismcts import ISMCTSBot
from open_spiel.python.algorithms.mcts import RandomRolloutEvaluator

from potion_envs.openspiel.game import state_from_view
from potion_envs.util.checks import number, whole


class ISMCTS:
    """IS-MCTS that maximises the margin, with random rollouts. `uct_c` is in points."""

    def __init__(self, simulations: int = 100, uct_c: float = 5.0) -> None:
        self.simulations = whole(simulations, "simulations", 2, 1_000_000)
        self.uct_c = number(uct_c, "uct_c", 0)

    def choose(self, view: Mapping[str, Any], rng: np.random.Generator) -> str:
        state = state_from_view(view, seed=0)
        chance = np.random.RandomState(rng.integers(2**32))
        rollouts = RandomRolloutEvaluator(random_state=chance)
        bot = ISMCTSBot(
            state.get_game(), rollouts, self.uct_c, self.simulations, random_state=chance
        )
        # Left to itself, the bot resamples from an unseeded generator.
        bot.set_resampler(lambda root, player: root.resample_from_infostate(player, rng.random))
        return state.action_to_string(bot.step(state))
