"""Where a recorded game went wrong, as `master` sees it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from potion_agents.agent import Agent
from potion_agents.loading import load_agent
from potion_agents.neural.master import Master, MoveValue, race
from potion_envs.batch import batch_of
from potion_envs.copies import copied, joined
from potion_envs.engine.structs import Array
from potion_envs.losing import throwaways
from potion_envs.records import PERSON, Record, load_record, states_of
from potion_envs.util.checks import MAX_SEED, InputError, whole
from potion_envs.util.files import StrPath
from potion_envs.views import view_of

FALSE_ALARMS = 0.05  # the chance that noise makes any mistake in a whole review
# In points. The standard error leaves out the network's own errors, which are about this large.
LEAST_MISTAKE = 0.5
_CHECKS_A_BUDGET, _FEWEST_CHECKS = 4, 64
_DECISIONS_AT_ONCE = 4  # more are no quicker, and progress is told this often


@dataclass(frozen=True)
class WeighedMove:
    number: int  # in the record, counted from 1
    seat: int
    move: str
    best: str  # the move itself, unless another did better, or kept a challenge that it lost
    loss: float  # in points; in co-op and challenges, in the training reward
    standard_error: float
    mistake: bool = False


@dataclass(frozen=True)
class Review:
    agent: str
    seats: list[int]
    moves: list[WeighedMove]  # those that had an alternative, in the order of play

    @property
    def mistakes(self) -> list[WeighedMove]:
        """The costliest first."""
        return sorted((each for each in self.moves if each.mistake), key=lambda each: -each.loss)


class _Decision(NamedTuple):
    number: int
    seat: int
    move: int
    state: Array
    noise: int


def review(
    record: Record | StrPath,
    seat: int | None = None,
    *,
    agent: str | Agent = "master",
    seed: int = 0,
    on_progress: Callable[[int, int], None] | None = None,
) -> Review:
    """Weigh a seat's moves, each from what that seat knew at the time.

    Without a seat: the person's in a game from `potions play`, or else every seat's.
    """
    loaded = record if isinstance(record, Record) else load_record(record)
    seats, seed = _seats_to_review(loaded, seat), whole(seed, "seed", 0, MAX_SEED)
    master = load_agent(agent, loaded.game.env_id)
    if not isinstance(master, Master):
        raise InputError(f"a review needs master, master:BUDGET or master:RUN, not {master.name}")
    decisions = list(_decisions(loaded, seats, seed))
    weighed: list[WeighedMove] = []
    for start in range(0, len(decisions), _DECISIONS_AT_ONCE):
        weighed += _weigh(master, loaded, decisions[start : start + _DECISIONS_AT_ONCE])
        if on_progress is not None:
            on_progress(len(weighed), len(decisions))
    errors = NormalDist().inv_cdf(1 - FALSE_ALARMS / max(1, len(weighed)))  # Bonferroni's
    judged = [
        replace(each, mistake=each.loss > max(LEAST_MISTAKE, errors * each.standard_error))
        for each in weighed
    ]
    return Review(master.name, seats, judged)


def _seats_to_review(record: Record, seat: int | None) -> list[int]:
    if seat is not None:
        return [whole(seat, "the seat", 0, record.game.players - 1)]
    people = [place for place, name in enumerate(record.players or ()) if name == PERSON]
    return people or list(range(record.game.players))


def _decisions(record: Record, seats: list[int], seed: int) -> Iterator[_Decision]:
    # A generator for each seat, as the count of all moves depends on the others' secret ones.
    generators = {seat: np.random.default_rng([seed, seat]) for seat in seats}
    for number, (move, states) in enumerate(zip(record.moves, states_of(record), strict=False), 1):
        seat = int(states["turn"][0])
        if record.game.display.is_lost(view_of(record.game, states[0], seat)):
            return
        if seat in seats and states["legal_count"][0] > 1:
            noise = int(generators[seat].integers(2**63))
            yield _Decision(number, seat, record.game.moves.index(move), copied(states), noise)


def _weigh(master: Master, record: Record, decisions: list[_Decision]) -> Iterator[WeighedMove]:
    numbers, seats, moves, states, noise = zip(*decisions, strict=True)
    batch = batch_of(record.game, joined(states))
    rollouts = master.rollouts(batch, np.arange(batch.size), np.array(noise))
    pairs = np.column_stack([race(rollouts)[0], moves])
    disputed = np.flatnonzero(pairs[:, 0] != pairs[:, 1])
    # Fresh games: those that chose the best move flatter it.
    budget = rollouts.lookahead.budget
    checks = max(_FEWEST_CHECKS, _CHECKS_A_BUDGET * budget)
    samples = range(budget, budget + checks)
    returns = rollouts.returns(disputed.repeat(2), pairs[disputed].ravel(), samples)
    losses = np.zeros((batch.size, checks))
    losses[disputed] = returns[::2] - returns[1::2]
    for place, (best, move) in enumerate(pairs.tolist()):
        loss = MoveValue.of(losses[place] * rollouts.point_scale[place])
        if loss.value <= 0:
            best, loss = best if move in throwaways(batch, place) else move, MoveValue(0.0, 0.0)
        yield WeighedMove(numbers[place], seats[place], batch.moves[move], batch.moves[best], *loss)
