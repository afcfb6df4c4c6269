"""A user's strategy as an agent. It is handed views, or observations and masks, never the batch."""

import copy
import json
import reprlib
from collections.abc import Iterator, Mapping
from typing import Any, Self

import cloudpickle
import numpy as np

from potion_agents.agent import Agent, checksum_of
from potion_agents.bots.host import ENDED, Host
from potion_agents.bots.strategy import Answer, Call, Limits, Strategy
from potion_agents.kit.plays import plays_from_mover
from potion_envs.batch import ONLY_ROW, Batch
from potion_envs.catalogue import make_game
from potion_envs.engine.structs import Array, View
from potion_envs.util.checks import InputError

NO_MOVE = -1
_SEAT = "_seat"  # between calls, a memory holds the instance of the bot's class under this key


class AgentError(InputError):
    """An agent raised an exception or played an illegal move."""

    def __init__(self, agent: str, fault: str, view: View, deal: int) -> None:
        super().__init__(agent, fault, view, deal)
        self.agent, self.fault, self.view, self.deal = agent, fault, view, deal
        self.seed: int | None = None  # known to whoever runs the games

    def __str__(self) -> str:
        lines = [f"the agent {self.agent} {self.fault}"]
        if self.seed is not None:
            lines.append(
                f"That was in deal {self.deal}. The same run with seed {self.seed} repeats it."
            )
        return "\n".join([*lines, f"The view: {json.dumps(self.view)}"])


class Bot(Agent):
    """`code` is the user's object, or a `Host` for their named code."""

    is_slow_to_ask = True

    def __init__(self, name: str, game: str, seed: int | None, code: Any) -> None:
        super().__init__(name, game, seed)
        self._code, self._seed, self.limits = code, self._key % 2**64, Limits()
        self.strategy = code if isinstance(code, Host) else Strategy(name, code, self._seed)
        self.takes_batches = self.strategy.traits.method == "act"
        if "plays" in self.strategy.traits.wants:
            rules = make_game(game)
            try:
                rules.plays(rules.blank())
            except ValueError as error:
                raise InputError(f"{name} asks for plays, but {error}") from None

    @property
    def checksum(self) -> str | None:
        is_named = isinstance(self._code, Host) and not isinstance(self._code.code, bytes)
        return checksum_of(*self._code.code.sources.values()) if is_named else None

    def under(self, limits: Limits, isolated: bool) -> Self:
        """A copy with these limits and, if it is `isolated`, a process of its own."""
        bot = copy.copy(self)
        bot.limits = limits
        if isolated and isinstance(self.strategy, Strategy):
            try:
                pickled = cloudpickle.dumps(self._code)
            except Exception as error:
                raise InputError(
                    f"the agent {self.name} cannot be sent to another process ({error}). "
                    "Put it in a file, and name it as my_bot.py:NAME"
                ) from error
            bot._code = bot.strategy = Host(self.name, pickled, self._seed, self.strategy.traits)
        return bot

    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        return self._without_faults(batch, rows, self.moves(batch, rows, noise))

    def choose(self, view: Mapping[str, Any], memory: dict[Any, Any] | None = None) -> str:
        if memory is not None and not isinstance(memory, dict):
            raise InputError(f"memory must be a dict, not {reprlib.repr(memory)}")
        batch, memories = self._batch_from(view), [{} if memory is None else memory]
        moves = self.moves(batch, ONLY_ROW, self._fresh_noise(), memories)
        return batch.moves[self._without_faults(batch, ONLY_ROW, moves)[0]]

    def moves(
        self, batch: Batch, rows: Array, noise: Array, memories: list[Any] | None = None
    ) -> Iterator[tuple[list[int], Answer]]:
        """For each call: its games' actions, with NO_MOVE for any that failed, and the answer."""
        traits, new_seat = self.strategy.traits, self.strategy.new_seat
        if memories is None and (traits.per_seat or "memory" in traits.wants):
            # They are the strategy's, as the arena plays copies of a bot.
            memories = [batch.memory(self.strategy, row) for row in rows.tolist()]
        if self.takes_batches:
            yield self._ask_for_all(batch, rows, int(noise[0]), memories)
            return
        legal, seats = [], []

        def call(at: int) -> Call:
            view, memory = batch.view(int(rows[at])), memories[at] if memories else {}
            legal.append(tuple(view["legal"]))  # the bot may change its view
            seats.append((memory.pop(_SEAT, None) or new_seat()) if traits.per_seat else None)
            keywords = {"memory": memory} if "memory" in traits.wants else {}
            return "choose", (view,), keywords, int(noise[at]), seats[at]

        # One view at a time: many at once would set off the garbage collector again and again.
        answers = self.strategy.answers(map(call, range(len(rows))), self.limits)
        for at, answer in enumerate(answers):
            if traits.per_seat and memories:
                memories[at][_SEAT] = seats[at]
            if not answer.fault and answer.value not in legal[at]:
                answer = _illegal(reprlib.repr(answer.value))
            yield [NO_MOVE if answer.fault else batch.moves.index(answer.value)], answer

    def probabilities_in(self, batch: Batch) -> Iterator[dict[str, float]]:
        """From the method `probabilities` of the user's object."""
        views = map(batch.view, range(batch.size))
        calls: list[Call] = [("probabilities", (view,), {}, 0, None) for view in views]
        for answer in self.strategy.answers(calls, self.limits):
            if answer.fault:
                raise InputError(f"{self.name}'s probabilities {answer.fault}") from answer.error
            yield answer.value

    def _ask_for_all(
        self, batch: Batch, rows: Array, noise: int, memories: list[Any] | None
    ) -> tuple[list[int], Answer]:
        observations, masks, _ = batch.observe(rows)
        offered = {
            "memory": lambda: memories,
            "plays": lambda: plays_from_mover(batch, rows),
            "games": lambda: _redrawn(batch, rows, noise),
        }
        keywords = {name: offered[name]() for name in self.strategy.traits.wants & offered.keys()}
        call = "act", (observations, masks.copy()), keywords, noise, None
        answer = next(self.strategy.answers([call], self.limits))
        if answer.fault:
            return [NO_MOVE] * len(rows), answer
        actions = answer.value
        known = (actions >= 0) & (actions < len(batch.moves))
        legal = known & masks[np.arange(len(rows)), np.where(known, actions, 0)].astype(bool)
        if not legal[first := legal.argmin()]:
            name = f" ({batch.moves[actions[first]]!r})" if known[first] else ""
            answer = _illegal(f"action {actions[first]}{name}")
        return np.where(legal, actions.astype(np.int64), NO_MOVE).tolist(), answer

    def _without_faults(
        self, batch: Batch, rows: Array, moves: Iterator[tuple[list[int], Answer]]
    ) -> Array:
        actions: list[int] = []
        for own, answer in moves:
            actions += own
            if answer.fault == ENDED:
                raise ChildProcessError(f"the agent {self.name} {ENDED} while choosing a move")
            if answer.fault:
                row = rows[actions.index(NO_MOVE)]
                deal = int(batch.states["number"][row])
                raise AgentError(self.name, answer.fault, batch.view(row), deal) from answer.error
        return np.array(actions)


def _illegal(move: str) -> Answer:
    return Answer(None, f"played {move}, which is illegal", "illegal")


def _redrawn(batch: Batch, rows: Array, noise: int) -> Batch:
    games = batch.copy(rows)
    games.redraw(noise % 2**64)
    return games
