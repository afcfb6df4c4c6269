"""What happens in a game, told to one seat when it may know."""

from potion_envs.engine.structs import View
from potion_envs.game import Game


class Commentary:
    """Moves that other seats make in secret are held back until the game reveals them.

    Without a seat, everything is told at once.
    """

    def __init__(self, game: Game, seat: int | None, *, second_person: bool = False) -> None:
        self._display = game.display
        self._seat = seat
        self._second_person = second_person
        self._held_back: list[str] = []

    def tell(self, before: View, move: str, after: View) -> list[str]:
        """The lines that can now be told, given a spectator's views around a move."""
        own = before["turn"] == self._seat
        mover = "You" if own and self._second_person else f"Seat {before['turn']}"
        line = f"{mover} {self._display.deed(before, move, after)}."
        stage = self._display.secret_stage(before)
        lines: list[str] = []
        is_open = stage is None or own or self._seat is None
        (lines if is_open else self._held_back).append(line)
        if self._display.secret_stage(after) != stage:
            lines += self._held_back
            self._held_back = []
        return lines + self._display.news(before, after)
