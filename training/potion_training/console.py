"""What the training scripts and `potions` say in the terminal.

Nothing heavy is imported until it is needed, so that `--help` is quick.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from potion_agents.loading import AgentSpec

FAILED = 1
BAD_INPUT = 2
INTERRUPTED = 130


def printable(text: object) -> str:
    """Text with its control characters spelt out, so that a terminal won't obey them."""
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in str(text))


def say(message: object) -> None:
    """A line on stderr, where it stays out of the results."""
    print(printable(message), file=sys.stderr, flush=True)


@contextmanager
def friendly() -> Iterator[None]:
    """Turn bad input, a file's fault, a missing extra or Ctrl-C into a message and an exit code."""
    try:
        yield
    except KeyboardInterrupt:
        say("Interrupted.")
        raise SystemExit(INTERRUPTED) from None
    except BrokenPipeError:
        # The reader has gone, as after `| head`. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise SystemExit(FAILED) from None
    except ValueError as error:
        say(f"Error: {error}")
        raise SystemExit(BAD_INPUT) from None
    except OSError as error:
        say(f"Error: {error.filename}: {error.strerror}" if error.filename else f"Error: {error}")
        raise SystemExit(FAILED) from None
    except ModuleNotFoundError as error:
        say(f"Error: {error}")
        raise SystemExit(FAILED) from None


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


def print_baseline_table(agent: "AgentSpec", game: str, **options: Any) -> None:
    """The agent's results against each scripted baseline. Keywords are those of `evaluate`."""
    from potion_agents import evaluate
    from potion_agents.scripted import BASELINES

    for name in BASELINES:
        print(name, evaluate(agent, game, name, **options))
