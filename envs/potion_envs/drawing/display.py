"""How a game is shown to people. Everything is made from views, so it leaks nothing hidden."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from potion_envs.drawing.paints import Palette
from potion_envs.engine.structs import Array, View

if TYPE_CHECKING:
    from potion_envs.drawing.scene import Scene

Names = Sequence[str] | None  # who sits in each seat
_READER = "reader"


class Choice(NamedTuple):
    """A legal move, as it is offered to a person."""

    move: str
    words: str
    heading: str
    # Each way to make the move: the picture's `data-spot` names, in the order of clicking.
    clicks: Sequence[Sequence[str]]
    question: str = ""  # to ask first, if the move is likely to be a slip

    def warning(self, effect: str) -> "Choice":
        """This choice, with a consequence added to its words and a question to confirm it."""
        question = f"{self.words}? It {effect}."
        return self._replace(words=f"{self.words} ({effect})", question=question)


class Display(NamedTuple):
    palette: Palette
    text: Callable[[View, Names], str]
    scene: "Callable[[View, Names], Scene]"
    # What the seat on turn is asked, and its moves with the main ones first.
    prompt: Callable[[View], str]
    choices: Callable[[View], list[Choice]]
    # From a spectator's views around a move: what the mover did, and what followed from it.
    # The narration is empty while a move of several steps, such as a payment, is unfinished.
    # Such a step reveals nothing, and may be taken back.
    narration: Callable[[View, str, View], str]
    news: Callable[[View, View], list[str]]
    # The spots that show what happened between two of a seat's views.
    changes: Callable[[View, View], list[str]]
    # The round or day, and how a finished game came to its result.
    chapter: Callable[[View], str]
    scoring: Callable[[View], list[str]]
    # The ways to play that a menu offers, each with its options.
    modes: Mapping[str, Mapping[str, Any]]
    # None if moves are public. Otherwise moves stay secret until this value changes.
    secret_stage: Callable[[View], Hashable | None] | None = None
    # From the state before a move and a view after it: if a round ended, its final table.
    closing: Callable[[Array, str, View], View | None] | None = None
    is_for_points: Callable[[View], bool] = lambda view: True
    # The title of the game's challenge, if any, and whether play goes on with it out of reach.
    challenge: Callable[[View], str | None] = lambda view: None
    is_lost: Callable[[View], bool] = lambda view: False

    def picture(self, view: View, names: Names = None) -> str:
        return self.scene(view, names).svg()


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (abs(count) != 1)}"


def in_a_row(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def addressed(view: View, seat: int | None) -> View:
    """The view, for words that call this seat "you"."""
    return view | {_READER: seat}


def is_reader(view: View, seat: int | None) -> bool:
    return seat is not None and view.get(_READER) == seat


def seat_name(view: View, seat: int) -> str:
    return "you" if is_reader(view, seat) else f"seat {seat}"


def seat_does(view: View, seat: int, verb: str) -> str:
    """The start of a sentence: "You win", or "Seat 1 wins"."""
    return f"You {verb}" if is_reader(view, seat) else f"Seat {seat} {verb}s"


def whose_turn(view: View, task: str) -> str:
    mover = "Your turn" if is_reader(view, view["turn"]) else f"Seat {view['turn']}"
    return f"{mover} to {task}"


def seat_label(view: View, seat: int, names: Names) -> str:
    name = names[seat] if names else "you" if seat == view["seat"] else ""
    name = "".join(letter if letter.isprintable() else "?" for letter in name)
    return f"Seat {seat} ({name})" if name else f"Seat {seat}"


def verdict(view: View) -> str:
    """Who won a finished game between opponents."""
    winners = view["winners"]
    if view["forfeited"] is not None:
        return f"Seat {view['forfeited']} forfeited with an illegal move"
    if len(winners) == 1:
        return seat_does(view, winners[0], "win")
    if view.get(_READER) in winners:
        return f"{in_a_row([seat_name(view, seat) for seat in winners])} share the win".capitalize()
    return f"Seats {in_a_row([str(seat) for seat in winners])} share the win"
