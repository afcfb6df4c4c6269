"""How a game is shown to people. All of it is made from views, so none of it can tell a secret."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from potion_envs.drawing.paints import Palette
from potion_envs.engine.structs import View

Names = Sequence[str] | None  # who sits in each seat

# Ends a run of clicks that should not make its move by itself. No picture has such a spot.
CONFIRM = "confirm"


class Choice(NamedTuple):
    """A legal move, as it is offered to a person."""

    move: str
    words: str
    heading: str
    # Each way to make the move: the picture's `data-spot` names, in the order of clicking.
    clicks: Sequence[Sequence[str]]


class Display(NamedTuple):
    palette: Palette
    text: Callable[[View, Names], str]
    picture: Callable[[View, Names], str]
    # What the seat on turn is asked, and its moves with the main ones first.
    prompt: Callable[[View], str]
    choices: Callable[[View], list[Choice]]
    # From a spectator's views around a move: what the mover did, and what followed from it.
    deed: Callable[[View, str, View], str]
    news: Callable[[View, View], list[str]]
    # How a finished game came to its result.
    scoring: Callable[[View], list[str]]
    # None if moves are made openly. Otherwise they stay secret for as long as this is the same.
    secret_stage: Callable[[View], Hashable | None]


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'s' * (abs(count) != 1)}"


def in_a_row(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def seat_label(view: View, seat: int, names: Names) -> str:
    name = names[seat] if names else "you" if seat == view["seat"] else ""
    name = "".join(letter if letter.isprintable() else "?" for letter in name)
    return f"Seat {seat} ({name})" if name else f"Seat {seat}"


def verdict(view: View) -> str:
    """Who won a finished game between opponents."""
    winners = [str(seat) for seat in view["winners"]]
    if view["forfeited"] is not None:
        return f"Seat {view['forfeited']} forfeited with an illegal move"
    if len(winners) == 1:
        return f"Seat {winners[0]} wins"
    return f"Seats {in_a_row(winners)} share the win"
