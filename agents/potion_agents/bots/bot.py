"""Users' own agents. They are handed views, or observations and masks, and never the batch."""

import inspect
import json
import reprlib
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from functools import partial
from typing import Any

import numpy as np

from potion_agents.agent import Agent
from potion_agents.bots.code import BotCode, describe_failure
from potion_agents.kit.plays import plays_from_mover
from potion_envs.batch import ONLY_ROW, Batch
from potion_envs.catalogue import make_game
from potion_envs.engine.structs import Array, View
from potion_envs.util.checks import InputError

NO_MOVE = -1
_SHAPES = (
    "a function choose(view), or a class with a method choose(view) or act(observations, masks); "
    "any of them may also take rng and memory, and act also plays"
)


class AgentError(InputError):
    """An agent raised an exception or played an illegal move."""

    def __init__(self, agent: str, fault: str, view: View, deal: int) -> None:
        super().__init__(agent, fault, view, deal)
        self.agent, self.fault, self.view, self.deal = agent, fault, view, deal
        self.seed: int | None = None  # known to whoever runs the games
        self.usable: Array | int = NO_MOVE  # of a batch, the actions that were legal
        self.is_stall = False  # whether it passed the time limit, or ended its process

    def __str__(self) -> str:
        lines = [f"the agent {self.agent} {self.fault}"]
        if self.seed is not None:
            lines.append(
                f"That was in deal {self.deal}. The same run with seed {self.seed} repeats it."
            )
        return "\n".join([*lines, f"The view: {json.dumps(self.view)}"])


class _Strategy:
    """A user's function or object, ready to call. A worker rebuilds it from its code, if known."""

    def __init__(self, name: str, given: Any, seed: int | None, code: BotCode | None) -> None:
        self._origin = code and (name, code, seed)
        self.neighbours = code.neighbours if code else None
        self._bits = np.random.PCG64(seed)
        self._rng = np.random.Generator(self._bits)
        target = self._construct(name, given) if inspect.isclass(given) else given
        batched = self._bound(getattr(target, "act", None), 2)
        call = batched or self._bound(getattr(target, "choose", target), 1)
        if call is None:
            raise InputError(f"{name} is not an agent: that is {_SHAPES}")
        self.call = call
        self.takes_batches = batched is not None
        wanted = call.keywords if isinstance(call, partial) else {}
        self.takes_memory, self.takes_plays = "memory" in wanted, "plays" in wanted

    def __reduce_ex__(self, protocol: Any) -> Any:
        return (_rebuild, self._origin) if self._origin else super().__reduce_ex__(protocol)

    def run(self, function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
        with self.neighbours.importable() if self.neighbours else nullcontext():
            return function(*arguments, **keywords)

    def restart_generator(self, noise: int) -> None:
        """In place, so that a generator which a constructor kept is tied to the decision too."""
        self._bits.state = {
            "bit_generator": "PCG64",
            "state": {"state": noise % 2**128, "inc": 1},
            "has_uint32": 0,
            "uinteger": 0,
        }

    def _construct(self, name: str, kind: type) -> Any:
        make = self._bound(kind, 0)
        if make is None:
            raise InputError(f"{name} needs arguments: make an instance of it, and pass that")
        try:
            return self.run(make)
        except (Exception, SystemExit) as error:
            raise InputError(f"{name} failed to start: {describe_failure(error)}") from error

    def _bound(self, function: Any, arguments: int) -> Callable[..., Any] | None:
        """The function with those it names filled in, if it then takes so many arguments."""
        if not callable(function):
            return None
        try:
            signature = inspect.signature(function)
        except ValueError:  # built in, with no signature to read
            return function
        # A constructor may ask for the first of these, `choose` for two, and `act` for all.
        offered = [("rng", self._rng), ("memory", None), ("plays", None)][: arguments + 1]
        keywords = {name: value for name, value in offered if name in signature.parameters}
        try:
            signature.bind(*range(arguments), **keywords)
        except TypeError:
            return None
        return partial(function, **keywords)


def _rebuild(name: str, code: BotCode, seed: int | None) -> _Strategy:
    found, loaded = code.load()
    return _Strategy(name, found, seed, loaded)


class Bot(Agent):
    def __init__(
        self, name: str, game: str, seed: int | None, given: Any, code: BotCode | None = None
    ) -> None:
        super().__init__(name, game, seed)
        self._strategy = _Strategy(name, given, self._key % 2**64, code)
        self.takes_batches = self._strategy.takes_batches
        if self._strategy.takes_plays:
            rules = make_game(game)
            try:
                rules.plays(rules.blank())
            except ValueError as error:
                raise InputError(f"{name} asks for plays, but {error}") from None

    @property
    def takes_memory(self) -> bool:
        return self._strategy.takes_memory

    def pick(self, batch: Batch, rows: Array, noise: Array) -> Array:
        # The strategy owns the memories, as the arena plays copies of a bot.
        owner = self._strategy
        memories = [
            batch.memory(owner, row) if owner.takes_memory else None for row in rows.tolist()
        ]
        return self._pick(batch, rows, noise, memories)

    def choose(self, view: Mapping[str, Any], memory: dict[Any, Any] | None = None) -> str:
        if memory is not None and not isinstance(memory, dict):
            raise InputError(f"memory must be a dict, not {reprlib.repr(memory)}")
        batch = self._batch_from(view)
        memories = [{} if memory is None else memory]
        return batch.moves[self._pick(batch, ONLY_ROW, self._fresh_noise(), memories)[0]]

    def _pick(self, batch: Batch, rows: Array, noise: Array, memories: list[Any]) -> Array:
        if self.takes_batches:
            return self._pick_all(batch, rows, noise, memories)
        decisions = zip(rows.tolist(), noise.tolist(), memories, strict=True)
        return np.array([self._pick_one(batch, *decision) for decision in decisions])

    def _pick_one(self, batch: Batch, row: int, noise: int, memory: Any) -> int:
        view = batch.view(row)
        legal = tuple(view["legal"])  # the bot may change its view
        move = self._ask(batch, row, noise, memory, view)
        if not isinstance(move, str):
            raise self.error(batch, row, f"returned {reprlib.repr(move)}, not a move's name")
        if move not in legal:
            raise self.error(batch, row, f"played {reprlib.repr(move)}, which is illegal")
        return batch.moves.index(move)

    def _pick_all(self, batch: Batch, rows: Array, noise: Array, memories: list[Any]) -> Array:
        observations, masks, _ = batch.observe(rows)
        more = {"plays": plays_from_mover(batch, rows)} if self._strategy.takes_plays else {}
        arrays = observations, masks.copy()
        answer = self._ask(batch, rows[0], int(noise[0]), memories, *arrays, **more)
        try:
            actions = np.asarray(answer)
        except (ValueError, TypeError, RuntimeError):
            actions = np.empty(0)
        if actions.dtype.kind not in "iu" or actions.shape != rows.shape:
            fault = f"returned {reprlib.repr(answer)}, not an array of {len(rows)} integer actions"
            raise self.error(batch, rows[0], fault)
        known = (actions >= 0) & (actions < len(batch.moves))
        legal = known & masks[np.arange(len(rows)), np.where(known, actions, 0)].astype(bool)
        if not legal.all():
            first = legal.argmin()
            name = f" ({batch.moves[actions[first]]!r})" if known[first] else ""
            fault = f"played action {actions[first]}{name}, which is illegal"
            error = self.error(batch, rows[first], fault)
            error.usable = np.where(legal, actions.astype(np.int64), NO_MOVE)
            raise error
        return actions.astype(np.int64)

    def _ask(
        self, batch: Batch, row: int, noise: int, memory: Any, *arguments: Any, **keywords: Any
    ) -> Any:
        if self.takes_memory:
            keywords["memory"] = memory
        self._strategy.restart_generator(noise)
        try:
            return self._strategy.run(self._strategy.call, *arguments, **keywords)
        except (Exception, SystemExit) as error:
            scope = ", on a batch that begins with the view below" if self.takes_batches else ""
            raise self.error(batch, row, f"raised {describe_failure(error)}{scope}") from error

    def error(self, batch: Batch, row: int, fault: str) -> AgentError:
        return AgentError(self.name, fault, batch.view(row), int(batch.states["number"][row]))
