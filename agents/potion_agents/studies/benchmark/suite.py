"""The suite `v1`. It is frozen, as a `_v0` is: a better suite would be `v2`, beside it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from potion_envs.catalogue import make_game
from potion_envs.engine.structs import View
from potion_envs.game import Game, margins_of

SUITE = "v1"
# Far from any seed that a person types, or that is a default.
_SEED = 7_310_582_946_000


# A measure takes the agent's view of a finished game. None is a win rate: weak agents never win.
def margin(view: View) -> float:
    return float(margins_of(np.array(view["scores"]))[view["seat"]])


def score(view: View) -> float:
    return view["scores"][view["seat"]]


def progress(view: View) -> float:
    """Up to a point each for the 7 animals in one biome, for the 35 points, and for having both."""
    animals = max(view["seats"][0]["animals"])
    return min(1, animals / 7) + min(1, score(view) / 35) + bool(view["winners"])


def healed(view: View) -> float:
    """The team's animals, and 10 more for a win."""
    return sum(sum(seat["animals"]) for seat in view["seats"]) + 10 * bool(view["winners"])


@dataclass(frozen=True)
class Task:
    name: str
    game: str
    options: dict[str, Any]
    others: str | None  # the yardstick in the other seats, unless the agent has them all
    measure: Callable[[View], float]
    deals: int
    seed: int
    anchors: tuple[float, float]  # the means that score 0 and 100

    @cached_property
    def rules(self) -> Game:
        return make_game(self.game, **self.options)

    def games(self, share: float) -> int:
        """Whole rotations, on two deals at least. Rivals play a deal once from each seat."""
        deals, seats = max(2, round(share * self.deals)), self.rules.players
        return deals * seats if self.rules.has_opponents else deals + -deals % seats

    def scaled(self, mean: Any) -> Any:
        zero, hundred = self.anchors
        return 100 * ((mean - zero) / (hundred - zero))


def _poison(edition: str, players: int) -> tuple[str, dict[str, Any]]:
    return "poison", {"edition": edition, "players": players}


def _parks(mode: str, players: int, cards: str, **more: str) -> tuple[str, dict[str, Any]]:
    return "parks", {"mode": mode, "players": players, "cards": cards, **more}


_ROWS = {
    "poison-4": (*_poison("zaubertraenke", 4), "champion-v1", margin, 1200),
    "poison-6": (*_poison("zaubertraenke", 6), "heuristic", margin, 1000),
    "classic-3": (*_poison("classic", 3), "hard", margin, 2000),
    "solo": (*_parks("solo", 1, "standard"), None, score, 2000),
    "solo-unseen": (*_parks("solo", 1, "generated:test"), None, score, 3000),
    "challenge": (*_parks("solo", 1, "standard", challenge="biome-bias"), None, progress, 3000),
    "base": (*_parks("base", 3, "standard"), "heuristic", margin, 500),
    "draft": (*_parks("draft", 4, "standard"), "heuristic", margin, 400),
    "coop": (*_parks("coop", 3, "hard"), None, healed, 1500),
    "coop-stranger": (*_parks("coop", 2, "hard"), "heuristic", healed, 2000),
}
# The mean measures of `random` and `champion-v2`, from `python -m benchmarks.reference`.
_ANCHORS = {
    "poison-4": (-57.17486111111112, 1.9429166666666666),
    "poison-6": (-52.86266666666667, 10.632333333333333),
    "classic-3": (-25.53291666666667, 3.829),
    "solo": (0.2735, 49.6995),
    "solo-unseen": (0.965, 68.869),
    "challenge": (0.03279047619047619, 2.016352380952381),
    "base": (-40.858666666666664, 2.377),
    "draft": (-38.29145833333333, 3.883125),
    "coop": (0.042, 28.155333333333335),
    "coop-stranger": (3.645, 21.1335),
}
TASKS = {
    name: Task(name, *row, _SEED + place, _ANCHORS[name])
    for place, (name, row) in enumerate(_ROWS.items())
}
