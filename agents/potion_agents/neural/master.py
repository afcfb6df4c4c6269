"""A trained network, improved at the table by search with that network."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from potion_agents.agent import Agent
from potion_agents.catalogue import strategies_of
from potion_agents.neural.rollouts import Rollouts
from potion_agents.neural.trained import NetworkAgent, softmax
from potion_envs.batch import ONLY_ROW, Batch
from potion_envs.engine.structs import Array
from potion_envs.util.checks import whole

MAX_BUDGET = 10_000
_DECISIONS_AT_ONCE = 256
_ERRORS_BEHIND = 2.0  # a move that trails by more standard errors, and the slack, drops out
_FEWEST_FOR_A_ROUND, _FEWEST_FOR_VALUES = 3, 16  # sampled games


class Found(NamedTuple):
    actions: Array  # (games,)
    policy: Array  # (games, moves)
    values: Array  # (games,), of those actions


class MoveValue(NamedTuple):
    value: float
    standard_error: float

    @classmethod
    def of(cls, samples: Array) -> "MoveValue":
        return cls(float(samples.mean()), float(samples.std(ddof=1)) / math.sqrt(len(samples)))


class Master(Agent):
    """`budget` is the number of sampled games in which the best moves are played out.

    By default it suits the game and the table.
    """

    def __init__(
        self, name: str, network: NetworkAgent, seed: int | None = 0, budget: int | None = None
    ) -> None:
        super().__init__(name, network.game, seed)
        self.network = network
        self.budget = None if budget is None else whole(budget, "master's budget", 1, MAX_BUDGET)

    @property
    def checksum(self) -> str | None:
        return self.network.checksum

    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        has_choice = batch.states["legal_count"][rows] > 1
        found = self.search(batch, rows[has_choice], noise[has_choice], with_values=False)
        return np.where(has_choice, found.actions[rows], batch.states["legal"][rows, 0])

    def search(self, batch: Batch, rows: Array, noise: Array, with_values: bool = True) -> Found:
        """The other rows get zeros."""
        actions, values = np.zeros(batch.size, np.int64), np.zeros(batch.size)
        policy, sizes = np.zeros((batch.size, len(batch.moves))), batch.states["players"][rows]
        for size in np.unique(sizes):
            alike = np.flatnonzero(sizes == size)
            for some in np.split(alike, range(_DECISIONS_AT_ONCE, len(alike), _DECISIONS_AT_ONCE)):
                own, rollouts = rows[some], self.rollouts(batch, rows[some], noise[some])
                actions[own], policy[own] = race(rollouts)
                if with_values:  # in fresh games, as those that chose a move flatter it
                    used = rollouts.lookahead.budget
                    fresh = range(used, used + 1 + used // 4)
                    values[own] = rollouts.returns(np.arange(len(own)), actions[own], fresh).mean(1)
        return Found(actions, policy, values)

    def values(self, view: Mapping[str, Any]) -> dict[str, MoveValue]:
        """The points that each legal move is still expected to bring. None drops out early."""
        batch = self._batch_from(view)
        rollouts = self.rollouts(batch, ONLY_ROW, self._fresh_noise())
        decisions, moves = np.nonzero(rollouts.logits > -np.inf)
        samples = range(max(_FEWEST_FOR_VALUES, rollouts.lookahead.budget))
        points = rollouts.returns(decisions, moves, samples) * rollouts.point_scale[0]
        return {batch.moves[m]: MoveValue.of(each) for m, each in zip(moves, points, strict=True)}

    def rollouts(self, batch: Batch, rows: Array, noise: Array) -> Rollouts:
        """For games with the same number of players."""
        players = int(batch.states["players"][rows[0]])
        lookahead = strategies_of(self.game).lookahead(batch.game.variant, players)
        lookahead = replace(lookahead, budget=self.budget or lookahead.budget)
        return Rollouts(self.network.policy_to_play(batch.game), batch, rows, noise, lookahead)


def race(rollouts: Rollouts) -> tuple[Array, Array]:
    """Successive halving, by mean return plus a little of the log-probability.

    It uses the sampled games that are numbered below the budget, and gives the winning moves and
    a policy, in which the moves that it tried share out the probability that they had.
    """
    lookahead = rollouts.lookahead
    log_priors = rollouts.logits - rollouts.logits.max(axis=1, keepdims=True)
    policy = softmax(log_priors, 1.0)
    # Each decision's candidates, with the best so far first.
    moves = np.argsort(-log_priors, axis=1, kind="stable")[:, : lookahead.rounds[0].moves]
    log_priors = np.take_along_axis(log_priors, moves, axis=1)
    racing = log_priors >= math.log(lookahead.least_prior)
    log_priors[~racing] = 0
    returns, played = np.zeros((*moves.shape, lookahead.budget)), 0
    for halving in lookahead.rounds:
        samples = range(played, round(halving.share * lookahead.budget))
        if halving.share < 1 and len(samples) < _FEWEST_FOR_A_ROUND:
            continue
        if played:
            racing[:, halving.moves :] = False
        played = samples.stop
        decisions, places = np.nonzero(racing & racing[:, 1:].any(axis=1, keepdims=True))
        fresh = rollouts.returns(decisions, moves[decisions, places], samples)
        returns[decisions, places, samples.start : played] = fresh
        prior_weight = lookahead.prior_weight + lookahead.prior_weight_at_first / played
        merits = returns[..., :played] + prior_weight * log_priors[..., None]
        standing = np.where(racing, merits.mean(axis=2), -np.inf)
        shares, tried = softmax(standing, prior_weight), (decisions, moves[decisions, places])
        policy[tried] = shares[decisions, places] * np.bincount(decisions, policy[tried])[decisions]
        racing = _still_in_the_race(merits, returns[..., :played], racing, lookahead.slack)
        order = np.argsort(np.where(racing, -standing, np.inf), kind="stable")
        by_merit = np.arange(len(moves))[:, None], order
        moves, racing = moves[by_merit], racing[by_merit]
        log_priors, returns = log_priors[by_merit], returns[by_merit]
    return moves[:, 0], policy


def _still_in_the_race(merits: Array, returns: Array, racing: Array, slack: float) -> Array:
    """Merits and returns are (decisions, candidates, sampled games)."""
    leaders = np.where(racing, merits.mean(axis=2), -np.inf).argmax(axis=1)
    ahead = np.arange(len(merits)), leaders
    gaps = merits[ahead][:, None] - merits
    allowed = (_ERRORS_BEHIND * gaps.std(axis=2) + slack) / math.sqrt(gaps.shape[2])
    # The same steps in another order lead to the same games.
    is_transposition = (returns == returns[ahead][:, None]).all(axis=2)
    is_transposition[ahead] = False
    return racing & (gaps.mean(axis=2) <= allowed) & ~is_transposition
