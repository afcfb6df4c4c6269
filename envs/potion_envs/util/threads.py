"""Calls that run at once, on threads that last."""

import os
import threading
from collections.abc import Callable, Sequence
from functools import cache
from queue import SimpleQueue
from typing import Any


def in_threads(function: Callable[..., Any], calls: Sequence[Sequence[Any]]) -> list[Any]:
    """The first call runs here. Each other place has its own thread, so its data stays in cache."""
    replies = [SimpleQueue[Any]() for _ in calls[1:]]
    for place, reply in enumerate(replies, 1):
        _inbox(os.getpid(), place).put((function, calls[place], reply))
    results = [function(*calls[0]), *(reply.get() for reply in replies)]
    for error in (each for each in results if isinstance(each, Exception)):
        raise error
    return results


@cache
def _inbox(process: int, place: int) -> SimpleQueue[Any]:
    """Threads don't survive a fork. A pool's futures would cost a tenth of a Poison step."""

    def serve_one(function: Callable[..., Any], arguments: Any, reply: SimpleQueue[Any]) -> None:
        try:
            reply.put(function(*arguments))
        except Exception as error:
            reply.put(error)

    def serve() -> None:
        while True:
            serve_one(*inbox.get())

    inbox = SimpleQueue[Any]()
    threading.Thread(target=serve, daemon=True).start()
    return inbox
