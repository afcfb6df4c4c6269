"""How the commands that measure something print it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from potion_agents.arena.stopping import results_of
from potion_agents.reports.console import say


def show(result: Any, as_json: bool) -> None:
    if as_json:
        print(result.to_json(), flush=True)
    else:
        result.print()


@contextmanager
def reporting(
    as_json: bool, out: Path | None, save: Callable[[Any, Path], object] | None = None
) -> Iterator[Callable[[Any], None]]:
    """Give a function that shows a result and saves it in `out`.

    If an error or Ctrl-C ends the block, what was finished is reported in the same way.
    """
    from potion_agents.arena.storage.journal import JOURNAL_FILE

    def progress() -> int:
        return (out / JOURNAL_FILE).stat().st_size if out and (out / JOURNAL_FILE).exists() else 0

    def report(result: Any, stop: BaseException | None = None) -> None:
        # Neither a closed pipe nor a full disk may lose the other copy.
        try:
            show(result, as_json)
        finally:
            if getattr(result, "interrupted", stop is not None):
                deals = getattr(result, "deals", None)
                extent = f"first {deals:,} deals" if deals else "games that were finished"
                say(f"Stopped early: these are the results of the {extent}.")
            if notes := getattr(stop, "__notes__", None):  # of what a save that was cut short kept
                say("\n".join(notes))
            elif out and save:
                save(result, out)
                say(f"Saved in {out}")

    before = progress()
    try:
        yield report
    except BaseException as stop:
        if finished := results_of(stop):
            report(finished, stop)
        if progress() > before:
            say(f"The finished games are kept in {out}. To go on, add --resume to the command.")
        raise
