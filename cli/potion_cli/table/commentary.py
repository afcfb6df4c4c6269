"""What happens in a game, shown to one seat when it may know."""

from collections.abc import Sequence
from typing import NamedTuple

from potion_envs.copies import copied
from potion_envs.drawing.display import addressed, is_reader
from potion_envs.engine.structs import Array, View
from potion_envs.game import Game
from potion_envs.views import view_of


class Frame(NamedTuple):
    view: View
    lines: list[str]
    moves: int = 0  # only those shown: a full count would reveal the secret ones
    marks: Sequence[str] = ()  # the spots of the picture that show what happened
    closes: bool = False  # it shows a round's final table
    compared: Sequence[Sequence[str]] = ()  # in a review: the spots of a move, and of a better one

    @property
    def pauses(self) -> bool:
        """Another round follows this one's end."""
        return self.closes and not self.view["over"]


class Commentary:
    """Moves that other seats make in secret are held back, and revealed together in one frame.

    Without a seat it follows the mover, which suits only a game without secret moves.
    """

    def __init__(self, game: Game, start: Array, seat: int | None, *, you: bool = False) -> None:
        self._game, self._seat, self._reader = game, seat, seat if you else None
        self._states = copied(start)
        self._public = self._view(None)
        self._held_back: list[str] = []
        self._secret_moves = self.moves = 0  # the second counts moves that the seat knows of
        self.frames = [Frame(self._view(self._viewer), ["The game is set up."])]

    def tell(self, move: str, states: Array) -> bool:
        """Follow a move to these states. False if it was only a step towards a longer one."""
        display, before, earlier_states = self._game.display, self._public, self._states
        mover, viewer, stage = before["turn"], self._viewer, self._secret_stage
        self._states = copied(states)
        after = self._public = self._view(None)
        secret = stage is not None and mover != viewer
        self.moves += not secret
        self._secret_moves += secret
        if not (narration := display.narration(before, move, after)):
            return False
        lines: list[str] = []
        name = "You" if is_reader(before, mover) else f"Seat {mover}"
        (self._held_back if secret else lines).append(f"{name} {narration}.")
        if self._secret_stage != stage:
            lines, self._held_back = lines + self._held_back, []
            self.moves, self._secret_moves = self.moves + self._secret_moves, 0
        if lines:
            view = self._view(viewer)
            closing = display.closing and display.closing(earlier_states, move, view)
            marks = display.changes(self.frames[-1].view, closing or view)
            lines += display.news(before, after)
            self.frames.append(Frame(closing or view, lines, self.moves, marks, bool(closing)))
        return True

    def tell_forfeit(self, states: Array) -> None:
        """The illegal move goes unnamed, as its name could tell what the seat holds."""
        line, viewer = f"Seat {self._public['turn']} made an illegal move.", self._viewer
        self._states = copied(states)
        self.frames.append(Frame(self._view(viewer), [line], self.moves + 1))

    @property
    def _viewer(self) -> int:
        return self._public["turn"] if self._seat is None else self._seat

    @property
    def _secret_stage(self) -> object:
        stage_of = self._game.display.secret_stage
        return stage_of and stage_of(self._public)

    def _view(self, seat: int | None) -> View:
        return addressed(view_of(self._game, self._states[0], seat), self._reader)


def by_round(game: Game, frames: Sequence[Frame], names: Sequence[str]) -> list[list[str]]:
    """A heading, each finished round's points for each seat, and the totals. Or no rows."""
    rows, totals = [], [0] * game.players
    for view in (frame.view for frame in frames if frame.closes):
        points = [str(now - then) for now, then in zip(view["scores"], totals, strict=True)]
        rows.append([game.display.chapter(view), *points])
        totals = view["scores"]
    seats = ["You" if name == "you" else str(seat) for seat, name in enumerate(names)]
    return [["Seat", *seats], *rows, ["Total", *map(str, totals)]] if rows else []
