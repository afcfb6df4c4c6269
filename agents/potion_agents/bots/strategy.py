"""Calling a user's function or object, in whichever process it lives. This imports no game."""

import asyncio
import inspect
import os
import reprlib
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from potion_agents.bots.code import describe_failure
from potion_envs.util.checks import InputError, keyed, number, string

MAX_TEXT = 1000  # characters of a bot's answer, or of the cause of its fault
_OFFERED = {"choose": ("rng", "memory"), "act": ("rng", "memory", "plays", "games")}
_FRESH: dict[str, Any] = {"bit_generator": "PCG64", "has_uint32": 0, "uinteger": 0}
_SHAPES = (
    "a function choose(view), or a class with a method choose(view) or act(observations, masks); "
    "any of them may also take rng and memory, and act also plays and games"
)


class Limits(NamedTuple):
    move_timeout: float | None = None
    load_timeout: float | None = None
    concurrency: int = 1
    plays_on: bool = False  # after a fault


class Traits(NamedTuple):
    method: str  # choose or act
    wants: set[str]  # of what that method is offered
    per_seat: bool  # it is a class, with an instance for each seat of each game
    has_probabilities: bool


class Answer(NamedTuple):
    value: Any = None
    fault: str = ""
    kind: str = ""  # of the fault, without its particulars
    error: BaseException | None = None

    @property
    def is_stall(self) -> bool:
        return self.kind in ("late", "ended")


# A method's name, its arguments and keywords, the noise, and the seat's [instance, rng].
Call = tuple[str, tuple[Any, ...], dict[str, Any], int, Any]
OnAnswer = Callable[[int, Answer], None]


class Strategy:
    """`on_noise` is told of each call's random key, just before the call."""

    def __init__(
        self, name: str, given: Any, seed: int, on_noise: Callable[[int], None] | None = None
    ) -> None:
        self._rng, self._on_noise = np.random.default_rng(seed), on_noise
        self._make: Callable[[np.random.Generator], Any] | None = None
        self.seconds = 0.0  # spent in calls
        if inspect.isclass(given):
            kind = given
            if (takes := _wanted(kind, 0, ("rng",))) is None:
                raise InputError(f"{name} needs arguments: make an instance of it, and pass that")
            self._make = lambda rng: kind(**dict.fromkeys(takes, rng))
            try:
                given = self._make(self._rng)
            except (Exception, SystemExit) as error:
                raise InputError(f"{name} failed to start: {describe_failure(error)}") from error
        method = (
            "choose" if _wanted(getattr(given, "act", None), 2, _OFFERED["act"]) is None else "act"
        )
        function = getattr(given, method, given)
        if (wants := _wanted(function, 1 + (method == "act"), _OFFERED[method])) is None:
            raise InputError(f"{name} is not an agent: that is {_SHAPES}")
        self._target, self._is_async = given, inspect.iscoroutinefunction(function)
        per_seat = self._make is not None and method == "choose"
        self.traits = Traits(method, wants, per_seat, hasattr(given, "probabilities"))

    def new_seat(self) -> Any:
        return []

    def answers(self, calls: Iterable[Call], limits: Limits) -> Iterator[Answer]:
        """In order, and as far as the first fault unless the run plays on."""
        found: dict[int, Answer] = {}
        self.answer_each(calls, limits, found.__setitem__)
        return (found[place] for place in range(len(found)))

    def answer_each(self, calls: Iterable[Call], limits: Limits, on_answer: OnAnswer) -> None:
        stopped = threading.Event()
        waiting = takewhile(lambda _: not stopped.is_set(), enumerate(calls))

        def finish(place: int, began: float, answer: Answer) -> None:
            self.seconds += (seconds := time.monotonic() - began)
            if limits.move_timeout and seconds > limits.move_timeout:
                answer = too_slow(limits)
            if answer.fault and not limits.plays_on:
                stopped.set()
            on_answer(place, answer)

        async def work() -> None:
            for place, call in waiting:
                began = time.monotonic()
                try:
                    value = self._begin(call)
                    answer = _checked(call, await value if inspect.isawaitable(value) else value)
                except BaseException as error:
                    answer = _raised(error)
                finish(place, began, answer)

        async def overlap() -> None:
            await asyncio.gather(*(work() for _ in range(limits.concurrency)))

        if self._is_async:
            running = asyncio.run_coroutine_threadsafe(overlap(), _event_loop(os.getpid()))
            try:
                return running.result()
            finally:  # or after Ctrl-C the loop would go on with calls, which may cost money
                stopped.set()
                running.cancel()
        for place, call in waiting:
            began = time.monotonic()
            try:
                answer = _checked(call, self._begin(call))
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                answer = _raised(error)
            finish(place, began, answer)

    def _begin(self, call: Call) -> Any:
        method, arguments, keywords, noise, seat = call
        if self._on_noise:
            self._on_noise(noise)
        target, rng = seat or (self._target, self._rng)
        if seat == [] or (self._is_async and not self._make):
            rng = np.random.default_rng(0)  # calls that overlap cannot share one
        if self._make or "rng" in self.traits.wants:
            # In place, so that a generator which a constructor kept is tied to the decision too.
            rng.bit_generator.state = _FRESH | {"state": {"state": noise % 2**128, "inc": 1}}
        if self._make and seat == []:
            seat += (target := self._make(rng)), rng
        if method == self.traits.method and "rng" in self.traits.wants:
            keywords = keywords | {"rng": rng}
        return getattr(target, method, target)(*arguments, **keywords)


def too_slow(limits: Limits) -> Answer:
    return Answer(None, f"passed the time limit of {limits.move_timeout:g} s for a move", "late")


def _wanted(function: Any, arguments: int, offered: Sequence[str]) -> set[str] | None:
    """Which of those it names, or None unless it then takes so many arguments."""
    try:
        signature = inspect.signature(function)
        named = signature.parameters.keys() & set(offered)
        signature.bind(*range(arguments), **dict.fromkeys(named))
    except TypeError:
        return None
    except ValueError:  # built in, with no signature to read
        return set()
    return named


def _checked(call: Call, value: Any) -> Answer:
    """As plain data, so that reading it runs none of the bot's code."""
    method, arguments, *_ = call
    if method == "probabilities":
        shares = keyed(value, "its probabilities", ()).items()
        return Answer({string(m, "a move"): number(p, "each probability", 0, 1) for m, p in shares})
    if method == "choose":
        if isinstance(value, str):
            return Answer(str.__str__(value)[:MAX_TEXT])
        return Answer(None, f"returned {reprlib.repr(value)}, not a move's name", "no move")
    try:
        actions = np.asarray(value)
    except (ValueError, TypeError, RuntimeError):
        actions = np.empty(0)
    if actions.dtype.kind in "iu" and actions.shape == (len(arguments[1]),):
        return Answer(actions)
    rows = len(arguments[1])
    fault = f"returned {reprlib.repr(value)}, not an array of {rows} integer actions"
    return Answer(None, fault, "no move")


def _raised(error: BaseException) -> Answer:
    fault = f"raised {describe_failure(error)}"[:MAX_TEXT]
    return Answer(None, fault, describe_failure(error, with_message=False), error)


@cache
def _event_loop(process: int) -> asyncio.AbstractEventLoop:
    """A bot's clients need one that lasts, and a notebook's own thread already runs another."""

    def run() -> None:
        while True:
            # An exit in a task stops the loop, and then reaches the call that awaits the task.
            with suppress(SystemExit, KeyboardInterrupt):
                loop.run_forever()

    loop = asyncio.new_event_loop()
    threading.Thread(target=run, daemon=True).start()
    return loop
