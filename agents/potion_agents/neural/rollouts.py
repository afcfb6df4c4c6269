"""Moves played out by a network, for every seat, in determinizations."""

import numpy as np

from potion_agents.catalogue import strategies_of
from potion_agents.kit.lookahead import Lookahead
from potion_agents.neural.evaluator import Evaluator
from potion_agents.neural.policy import Policy
from potion_agents.neural.reward_tracker import RewardTracker
from potion_envs.batch import Batch, batch_of
from potion_envs.copies import copied, determinize
from potion_envs.engine.structs import Array
from potion_envs.losing import throwaways

_SAMPLES_AT_ONCE, _ROLLOUTS_AT_ONCE = 128, 2048
_SHUNNED = 1000  # off a logit: the move stays legal, but no search tries it


class Rollouts:
    """For the seats on turn in some games of a batch. Each is a decision, with its own noise.

    The true games are only ever observed by those seats, or determinized for them.
    """

    def __init__(
        self, policy: Policy, batch: Batch, rows: Array, noise: Array, lookahead: Lookahead
    ) -> None:
        self.lookahead = lookahead
        self._game, self._objective = batch.game, policy.objective
        self._states, self._noise = copied(batch.states, rows), noise
        self._network = Evaluator(policy, lookahead.memoise)
        self._knows_value = lookahead.knows_value(policy.trained_on, policy.training, self._states)
        self.logits = policy.assess(*policy.inputs(batch, rows))[0]
        for place, row in enumerate(rows.tolist() if lookahead.has_challenges else ()):
            self.logits[place, throwaways(batch, row)] -= _SHUNNED
        # The game's own points in one of a return.
        scales = strategies_of(batch.game.name).reward.point_scale(self._states)
        self.point_scale = scales if self._objective.scaled else np.ones(len(rows))

    def returns(self, decisions: Array, moves: Array, samples: range) -> Array:
        """For each pair of a decision and a move, the return in each of these sampled games.

        All the moves of a decision meet the same hidden cards and chance.
        """
        returns = np.empty((len(moves), len(samples)))
        for column in range(0, len(samples), _SAMPLES_AT_ONCE):
            some = samples[column : column + _SAMPLES_AT_ONCE]
            pairs_at_once = _ROLLOUTS_AT_ONCE // len(some)
            for row in range(0, len(moves), pairs_at_once):
                pairs = slice(row, row + pairs_at_once)
                played = self._play_out(
                    self._sampled(decisions[pairs], some),
                    moves[pairs].repeat(len(some)),
                    self._knows_value[decisions[pairs]].repeat(len(some)),
                )
                returns[pairs, column : column + len(some)] = played.reshape(-1, len(some))
        return returns

    def _sampled(self, decisions: Array, samples: range) -> Batch:
        distinct, places = np.unique(decisions, return_inverse=True)
        count = len(samples)
        drawn = copied(self._states, distinct.repeat(count))
        for place, noise in enumerate(self._noise[distinct].tolist()):
            own = drawn[place * count : (place + 1) * count]
            determinize(self._game, own, int(own["turn"][0]), noise ^ samples.start)
        rows = (places[:, None] * count + np.arange(count)).ravel()
        return batch_of(self._game, copied(drawn, rows), self._objective.reward)

    def _play_out(self, games: Batch, moves: Array, knows_value: Array) -> Array:
        """The truncated lambda-return. Where the value is unknown, what the whole game pays."""
        lookahead, states, seats = self.lookahead, games.states, games.seats
        own = np.arange(games.size), seats
        first_stage, tracker = lookahead.stages(states), RewardTracker(self._objective, games)
        win_points = lookahead.win_points * states["has_opponents"]
        # `weight` is the share of each return that is still to be settled.
        returns, weight = np.zeros(games.size), np.ones(games.size)
        while (running := weight > 0).any():
            outcome = games.advance(moves, running)
            returns += weight * (tracker.rewards(outcome)[own] + win_points * outcome.wins[own])
            weight[outcome.done] = 0
            # A value is that of the seat on turn, which in a team is everyone's.
            can_value = knows_value & ((states["turn"] == seats) | ~states["has_opponents"])
            stage = np.where(can_value, lookahead.stages(states) - first_stage, 0)
            kept = np.minimum(weight, lookahead.decay**stage * (stage < lookahead.horizon))
            has_choice = (kept > 0) & (states["legal_count"] > 1)
            rows = np.flatnonzero(has_choice | (kept < weight))
            moves = states["legal"][:, 0].astype(np.int64)
            moves[rows], values = self._network.moves_and_values(games, rows)
            returns[rows] += (weight - kept)[rows] * values
            weight = kept
        return returns
