"""How the commands that measure something print it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from potion_agents.arena.stopping import results_of
from potion_agents.reports.console import say


def show(result: Any, as_json: bool) -> None:
    if as_json:
        print(result.to_json(), flush=True)
    else:
        result.print()


@contextmanager
def if_stopped(report: Callable[[Any], None]) -> Iterator[None]:
    """Report what was finished when an error or Ctrl-C ends the block."""
    try:
        yield
    except BaseException as stop:
        if finished := results_of(stop):
            report(finished)
            say("Stopped early: these are the results of the games that were finished.")
        raise
