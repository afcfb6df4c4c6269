"""Ctrl-C, SIGTERM and failures, none of which may cost the games that are finished."""

import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

LOAD_TIMEOUT = 30.0  # seconds for a bot to load, by default
_ECHO_SECONDS = 1  # `timeout` signals its child, and then its whole group


class _Interrupter:
    last = -math.inf

    def __call__(self, *_: Any) -> None:
        if time.monotonic() - self.last > _ECHO_SECONDS:
            self.last = time.monotonic()
            raise KeyboardInterrupt


@contextmanager
def handling(handlers: Mapping[signal.Signals, Any]) -> Iterator[None]:
    """These signal handlers for a while. Other threads than the main one get no signals."""
    in_main = threading.current_thread() is threading.main_thread()
    before = {number: signal.signal(number, each) for number, each in handlers.items() if in_main}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def sigterm_interrupts() -> Iterator[None]:
    """SIGTERM acts as Ctrl-C does, unless the program handles it itself."""
    unhandled = signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
    with handling({signal.SIGTERM: _Interrupter()} if unhandled else {}):
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    """An interruption waits for the block's end. It is dropped if an error is already under way."""
    waiting: list[Callable[..., Any]] = []
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    ours: dict[signal.Signals, Any] = {
        number: handler
        for number, handler in handlers.items()
        if handler is signal.default_int_handler or isinstance(handler, _Interrupter)
    }
    with handling(dict.fromkeys(ours, lambda number, _: waiting.append(ours[number]))):
        yield
    if sys.exception() is None:
        for handler in waiting:
            handler(signal.SIGINT, None)


@contextmanager
def results_attached(results: Callable[[], Any]) -> Iterator[None]:
    """Whatever stops the block carries what was finished, or None, as its `results`."""
    try:
        yield
    except BaseException as stop:
        with uninterrupted():
            vars(stop)["results"] = results()
        raise


def results_of(stop: BaseException | None) -> Any:
    return getattr(stop, "results", None)
