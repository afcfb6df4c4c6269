"""What the training scripts and `potions` say in the terminal.

Nothing heavy is imported until it is needed, so that `--help` is quick.
"""

import os
import shlex
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from traceback import extract_tb
from typing import TYPE_CHECKING, Any, TextIO

import mslex

from potion_agents.bots.code import is_library
from potion_envs.util.checks import InputError
from potion_envs.util.output import encodable

if TYPE_CHECKING:
    from rich.progress import Progress

    from potion_envs.game import Game

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130
_UNLIMITED_WIDTH = 10_000
_SYMMETRIC_WITHIN = 1e-9


def printable(text: object, stream: TextIO | None = None, ornaments: Iterable[str] = ()) -> str:
    """Text that stdout, or another stream, can take, and in which a terminal obeys nothing."""
    inert = "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in str(text))
    return encodable(inert, stream or sys.stdout, ornaments)


def command_line(*words: object) -> str:
    """A command that can be pasted into this platform's shell: on Windows, cmd.exe."""
    quote = mslex.quote if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def say(message: object) -> None:
    """A line on stderr, where it stays out of the results."""
    print(printable(message, sys.stderr), file=sys.stderr, flush=True)


@contextmanager
def friendly() -> Iterator[None]:
    """Turn bad input, a file's fault, a missing extra or Ctrl-C into a message and an exit code."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"Warning: {message}")
            yield
    except KeyboardInterrupt:
        say("Interrupted.")
        raise SystemExit(INTERRUPTED) from None
    except BrokenPipeError:
        # The reader has gone, as after `| head`. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(FAILED) from None
    except (ValueError, OSError, ModuleNotFoundError) as error:
        if os.environ.get("POTIONS_DEBUG") == "1":
            raise
        message, code = _explained(error)
        say(f"Error: {message}")
        raise SystemExit(code) from None


def _explained(error: Exception) -> tuple[object, int]:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}", FAILED
    if not isinstance(error, ValueError):
        return error, FAILED
    # A user's own script may refuse its input with a plain ValueError.
    if isinstance(error, InputError) or not is_library(
        Path(extract_tb(error.__traceback__)[-1].filename)
    ):
        return error, BAD_INPUT
    return f"this looks like a bug in Potion Zoo ({error}). POTIONS_DEBUG=1 shows where.", FAILED


@contextmanager
def compile_notice() -> Iterator[None]:
    """Say once why nothing is happening, if Numba finds no compiled code on disk."""
    from numba.core import event

    class Notice(event.Listener):
        given = False

        def on_start(self, _: Any) -> None:
            if not self.given:
                self.given = True
                say("Compiling the game for the first time. Later runs will start at once.")

        def on_end(self, _: Any) -> None:
            pass

    with event.install_listener("numba:compile", Notice()):
        yield


class Bar:
    """A progress bar. Call it with how much is done, and of how much."""

    def __init__(self, progress: "Progress", label: str) -> None:
        self._progress = progress
        self._task = progress.add_task(printable(label, sys.stderr), total=None)

    def __call__(self, done: float, total: float, label: str | None = None) -> None:
        shown = label and printable(label, sys.stderr)
        self._progress.update(self._task, completed=done, total=total, description=shown)


@contextmanager
def progress_bar(label: str, counting: bool = True) -> Iterator[Bar]:
    """A bar on stderr, if that is a terminal. Meanwhile, what a bot prints goes to stderr too."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress, TextColumn

    console = Console(stderr=True)
    _, *columns = Progress.get_default_columns()
    progress = Progress(
        TextColumn("{task.description}", markup=False),
        *[MofNCompleteColumn()] * counting,
        *columns,
        console=console,
        transient=True,
    )
    with redirect_stdout(sys.stderr), progress if console.is_terminal else nullcontext():
        yield Bar(progress, label)


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A table on stdout: names in the first column, and figures in the rest. Nothing is cut off."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for place, heading in enumerate(headings):
        table.add_column(Text(printable(heading)), justify="right" if place else "left")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    console = Console(width=_UNLIMITED_WIDTH)
    console.print(Text(printable(title), style="bold"))
    console.print(table)


def with_interval(value: float, interval: tuple[float, float] | None, style: str) -> str:
    if interval is None:
        return format(value, style)
    return f"{value:{style}} [{interval[0]:{style}}, {interval[1]:{style}}]"


def plus_minus(value: float, interval: tuple[float, float] | None, style: str) -> str:
    """Shorter than `with_interval`, where the interval is symmetric."""
    if interval is None or abs(sum(interval) - 2 * value) > _SYMMETRIC_WITHIN:
        return with_interval(value, interval, style)
    return f"{value:{style}} +/- {interval[1] - value:{style.lstrip('+')}}"


def describe_game(game: "Game") -> str:
    return f"{game.title} ({game.variant}, {game.players} player{'s' * (game.players > 1)})"
