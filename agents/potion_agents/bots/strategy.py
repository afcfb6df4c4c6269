"""Calling a user's function or object, in whichever process it lives. This imports no game."""

import asyncio
import inspect
import os
import reprlib
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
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
    starts_late: bool  # its first answer may take as long as loading


class Answer(NamedTuple):
    value: Any = None
    fault: str = ""
    kind: str = ""  # of the fault, without its particulars
    error: BaseException | None = None

    @property
    def is_stall(self) -> bool:
        return self.kind in ("late", "ended")


# A method's name, its arguments and keywords, the noise, and what holds the seat's instance.
Call = tuple[str, tuple[Any, ...], dict[str, Any], int, Any]
OnAnswer = Callable[[int, Answer], None]


class Strategy:
    """`on_noise` is told of each call's random key, just before the call."""

    def __init__(
        self, name: str, given: Any, seed: int, on_noise: Callable[[int], None] | None = None
    ) -> None:
        self._rng, self._on_noise = np.random.default_rng(seed), on_noise
        self._make, self.seconds = None, 0.0  # the latter is the time spent in calls
        if inspect.isclass(given):
            if (wants := _wanted(given, 0, ("rng",))) is None:
                raise InputError(f"{name} needs arguments: make an instance of it, and pass that")
            self._make = partial(given, **dict.fromkeys(wants, self._rng))
            try:
                given = self._make()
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
        starts_late = "games" in wants or getattr(given, "starts_late", False)
        self.traits = Traits(method, wants, per_seat, hasattr(given, "probabilities"), starts_late)

    def new_seat(self) -> Any:
        return []

    def answers(self, calls: Iterable[Call], limits: Limits) -> Iterator[Answer]:
        """In order, and as far as the first fault unless the run plays on."""
        found: dict[int, Answer] = {}
        self.answer_each(calls, limits, found.__setitem__)
        return (found[place] for place in range(len(found)))

    def answer_each(self, calls: Iterable[Call], limits: Limits, on_answer: OnAnswer) -> None:
        waiting = iter(enumerate(calls))

        def finish(place: int, began: float, answer: Answer) -> None:
            self.seconds += (seconds := time.monotonic() - began)
            if limits.move_timeout and seconds > limits.move_timeout:
                answer = too_slow(limits)
            if answer.fault and not limits.plays_on:
                for _ in waiting:  # the run is about to stop, so no further call is made
                    pass
            on_answer(place, answer)

        async def work() -> None:
            for place, call in waiting:
                began = time.monotonic()
                try:  # Calls overlap, so each has a generator of its own.
                    value = self._begin(call, np.random.default_rng(0))
                    answer = _checked(call, await value if inspect.isawaitable(value) else value)
                except BaseException as error:
                    answer = _raised(error)
                finish(place, began, answer)

        async def overlap() -> None:
            await asyncio.gather(*(work() for _ in range(limits.concurrency)))

        if self._is_async:
            return asyncio.run_coroutine_threadsafe(overlap(), _event_loop(os.getpid())).result()
        for place, call in waiting:
            began = time.monotonic()
            try:
                answer = _checked(call, self._begin(call, self._rng))
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                answer = _raised(error)
            finish(place, began, answer)

    def _begin(self, call: Call, rng: np.random.Generator) -> Any:
        method, arguments, keywords, noise, seat = call
        if self._on_noise:
            self._on_noise(noise)
        # In place, so that a generator which a constructor kept is tied to the decision too.
        for each in {rng, self._rng} if self._make or "rng" in self.traits.wants else ():
            each.bit_generator.state = _FRESH | {"state": {"state": noise % 2**128, "inc": 1}}
        if self._make and seat == []:
            seat.append(self._make())
        target = seat[0] if seat else self._target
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
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
