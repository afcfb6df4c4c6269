"""How `master` searches a game: the `lookahead` of `potion_agents/<game>/lookahead.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import NamedTuple

from potion_agents.neural.policy import Policy
from potion_envs.engine.structs import Array
from potion_envs.game import Game


class Heat(NamedTuple):
    """A step of successive halving."""

    moves: int  # the most that take part
    share: float  # of the budget: the sampled games that each has then been played out in


@dataclass(frozen=True)
class Lookahead:
    # A clock for each state. Rollouts are valued as it ticks, so that all moves meet the same
    # cards and dice before they are compared.
    stages: Callable[[Array], Array]
    # Whether the policy's value head learnt what each state's game pays.
    knows_value: Callable[[Policy, Array], Array]
    budget: int
    heats: tuple[Heat, ...]
    horizon: int  # in stages
    decay: float  # the lambda of the return, which mixes the values at each stage
    least_prior: float  # a move that the network likes less, beside its favourite, is not tried
    # Points for each unit of a move's log-probability: the first, plus the second divided by the
    # number of sampled games. A few games' luck must not outvote the network.
    prior_weight: float
    prior_weight_at_first: float
    slack: float  # points by which a move may trail after one sampled game, beyond the noise
    win_points: float  # for beating opponents, where the game's end is in sight


def lookahead_for(game: Game, players: int) -> Lookahead:
    return import_module(f"potion_agents.{game.name}.lookahead").lookahead(game.variant, players)
