"""The training reward, in points. A win in co-op or in a challenge is too rare to find unaided."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from potion_agents.kit.objective import Objective, TrainingReward
from potion_agents.parks.progress import challenge_progress
from potion_envs.engine.structs import Array
from potion_envs.parks.moves import GIVE, MOVES, VISIT
from potion_envs.parks.potions import total
from potion_envs.parks.state import COOP, NONE

_WIN = 10.0
_PER_HEALED, _PER_CRITICAL = 1.0, 2.0
# Without a rising price, handing a gift back and forth would cost almost nothing.
_PER_GIFT_SQUARED = 0.15
_POTION_AS_ASSET = 0.1
_WHOLE_CHALLENGE = 10.0
_SCORE_IN_A_CHALLENGE = 0.1
_USUAL_BEST_CARD = 4  # its points


class _ParksReward(TrainingReward):
    def usual_objective(self, options: Mapping[str, Any]) -> Objective:
        return Objective("score", _WIN * (options.get("mode") == "coop"), scaled=False)

    def point_scale(self, states: Array) -> Array:
        """Keeps the card set with the most points from dominating a mix of sets."""
        best = states["cards"]["points"].max(axis=1)
        return np.where(_is_coop(states), 1, np.maximum(1, best / _USUAL_BEST_CARD))

    def reward_weight(self, states: Array) -> Array:
        return np.where(_has_challenge(states), _SCORE_IN_A_CHALLENGE, 1)

    def win_bonus(self, states: Array, chosen: float | None) -> Array:
        by_mode = _WIN * _is_coop(states) if chosen is None else chosen
        return by_mode + _WIN * _has_challenge(states)

    def potential(self, states: Array) -> Array:
        points = np.zeros(len(states))
        if (challenged := _has_challenge(states)).any():
            points += challenged * _WHOLE_CHALLENGE * challenge_progress(states)
        if (teams := _is_coop(states)).any():
            cost = _PER_CRITICAL * states["critical_count"]
            points += teams * (_PER_HEALED * healed(states) - cost)
        return points

    def charges(self, states: Array) -> Array:
        return _PER_GIFT_SQUARED * np.square(states["seats"]["gifts"]).sum(axis=1)

    def assets(self, states: Array) -> Array:
        """Extracts and experiments score only together, so a beginner may learn to shun both.

        In co-op a beginner spills its potions, and may go long without healing any animal.
        """
        seats: Any = states["seats"]
        values = seats["experiment_value"] / self.point_scale(states)[:, None]
        for_points = (seats["kit"]["extracts"] + values) * ~_has_challenge(states)[:, None]
        potions = _POTION_AS_ASSET * total(seats["kit"]["potions"])
        return np.where(_is_coop(states)[:, None], potions, for_points)

    def is_fined(self, states: Array, actions: Array, memory: dict[Any, Any]) -> Array:
        returned = np.zeros(len(states), np.bool_)
        for row in np.flatnonzero((actions >= GIVE) & (actions < VISIT)):
            game, (_, gift, _, steps) = states[row], MOVES[actions[row]].split()
            giver, receiver = game["turn"], (game["turn"] + int(steps)) % game["players"]
            today = memory[row, gift, giver, receiver] = game["number"], game["day"]
            returned[row] = memory.get((row, gift, receiver, giver)) == today
        return returned


def healed(states: Array) -> Array:
    return states["seats"]["animals"].sum(axis=(1, 2))


def _is_coop(states: Array) -> Array:
    return states["mode"] == COOP


def _has_challenge(states: Array) -> Array:
    return states["challenge"] != NONE


REWARD = _ParksReward()
