"""How `master` searches a game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from potion_agents.kit.objective import Training
from potion_envs.engine.structs import Array


class HalvingRound(NamedTuple):
    moves: int  # the most that take part
    share: float  # of the budget: the sampled games that each has then been played out in


@dataclass(frozen=True)
class Lookahead:
    # A clock for each state. Rollouts are valued as it ticks, so that all moves meet the same
    # cards and dice before they are compared.
    stages: Callable[[Array], Array]
    # From the options of the games that a policy met, and its `training`: whether its value head
    # learnt what each state's game pays.
    knows_value: Callable[[Sequence[dict[str, Any]], Training | None, Array], Array]
    budget: int
    rounds: tuple[HalvingRound, ...]
    horizon: int  # in stages
    decay: float  # the lambda of the return, which mixes the values at each stage
    least_prior: float  # a move that the network likes less, beside its favourite, is not tried
    # Points for each unit of a move's log-probability: the first, plus the second divided by the
    # number of sampled games. A few games' luck must not outvote the network.
    prior_weight: float
    prior_weight_at_first: float
    slack: float  # points by which a move may trail after one sampled game, beyond the noise
    win_points: float  # for beating opponents, where the game's end is in sight
    has_challenges: bool = False  # then each move is first tried for whether it loses one
    memoise: bool = True  # whether positions recur often enough to pay for looking them up
