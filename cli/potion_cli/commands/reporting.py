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
    as_json: bool,
    out: Path | None = None,
    save: Callable[[Any, Path], object] | None = None,
    resume: bool = False,
) -> Iterator[Callable[[Any], None]]:
    """Claim `out`, and give a function that shows a result and saves it there.

    If an error or Ctrl-C ends the block, what was finished is reported in the same way.
    """
    from potion_agents.arena.storage.saving import claimed

    def report(result: Any) -> None:
        # Neither a closed pipe nor a full disk may lose the other copy.
        try:
            show(result, as_json)
        finally:
            if out and save:
                save(result, out)
                say(f"Saved in {out}")

    with claimed(out, resume):
        try:
            yield report
        except BaseException as stop:
            if finished := results_of(stop):
                report(finished)
                say("Stopped early: these are the results of the games that were finished.")
            raise


@contextmanager
def resumable(out: Path | None) -> Iterator[None]:
    """Print how to resume, if the block leaves an unfinished run."""
    from potion_agents.arena.storage.journal import JOURNAL_FILE

    def size() -> int:
        return (out / JOURNAL_FILE).stat().st_size if out and (out / JOURNAL_FILE).exists() else 0

    before = size()
    try:
        yield
    finally:
        if size() > before:
            say(f"The finished games are kept in {out}. To go on, add --resume to the command.")
