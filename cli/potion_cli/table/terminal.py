"""A game, and a replay, in the terminal."""

import io
import os
import sys
from collections.abc import Sequence
from functools import partial
from itertools import groupby

import typer

from potion_agents.reports.console import command_line, print_table, printable, say
from potion_cli.table.replay import Replay
from potion_cli.table.session import Session
from potion_cli.table.sessions import where_saved
from potion_envs.drawing.display import Choice
from potion_envs.drawing.paints import Palette, signs_of, with_sign
from potion_envs.engine.structs import View

_WIDTH = 100
_RULE = "-" * 72
_CANCEL = "cancel"
_QUIT = ("q", "quit", "exit")


def prepare_input() -> None:
    """A terminal that sends a stray byte must not end the game."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")


def show(*lines: str, palette: Palette | None = None) -> None:
    words = printable("\n".join(lines), ornaments=signs_of(palette or {}))
    if palette and sys.stdout.isatty() and not os.environ.get("NO_COLOR"):
        for colour, paint in palette.items():
            if paint.terminal is not None:
                signed = with_sign(palette, colour)
                words = words.replace(signed, typer.style(signed, paint.terminal))
    typer.echo(words)


def _ask(question: str) -> str | None:
    """The answer in lower case with single spaces, or None when the input has run out."""
    try:
        return " ".join(input(question).lower().split())
    except EOFError:
        show("")
        return None


def _number(answer: str, numbers: range) -> int | None:
    return {str(number): number for number in numbers}.get(answer.rstrip("."))


def play_in_terminal(session: Session) -> None:
    display = session.game.display
    tell = partial(show, palette=display.palette)
    show(where_saved(session))  # now, as nothing can be said once the terminal is closed
    while True:
        view, lines = session.view, []
        for frame in session.frames[max(1, session.first_new_frame) :]:
            lines += frame.lines
            if frame.pauses:
                _show_position(session, frame.view, lines)
                lines = []
                if sys.stdin.isatty() and _ask("Enter for the next round: ") is None:
                    return
        _show_position(session, view, lines)
        if view["over"]:
            return _show_ending(session)
        tell(*filter(None, [session.unsaved or session.moved, display.prompt(view)]))
        tell(*_menu(session.choices()))
        move = _ask_for_move(session)
        if move is None:
            return
        if move == _CANCEL:
            session.cancel()
        else:
            session.play(move)


def end_session(session: Session, web: bool = False) -> None:
    session.save()
    show("", f"The seed was {session.seed}. {where_saved(session, web)}".rstrip())
    if session.unsaved:
        say(session.unsaved)


def _show_position(session: Session, view: View, lines: Sequence[str]) -> None:
    display = session.game.display
    news = ["What just happened", *(f"    {line}" for line in lines), ""] if lines else []
    show("", _RULE, display.text(view, session.names), "", *news, palette=display.palette)


def _show_ending(session: Session) -> None:
    display = session.game.display
    lines = [f"    {line}" for line in display.scoring(session.view)]
    show("Game over", *lines, "", palette=display.palette)
    if session.rounds:
        print_table("Points by round", session.rounds[0], session.rounds[1:])
    if session.save_to is not None and not session.unsaved:
        show(f"For your costliest moves: {command_line('potions', 'review', session.save_to)}")


def _menu(choices: Sequence[Choice]) -> list[str]:
    """The first group has a line for each move. The lesser ones are set in columns."""
    lines: list[str] = []
    for heading, group in groupby(enumerate(choices, 1), lambda pair: pair[1].heading):
        entries = [f"{number:4}. {choice.words}" for number, choice in group]
        width = max(map(len, entries))
        across = max(1, _WIDTH // (width + 1)) if lines else 1
        lines.append(f"  {heading}")
        for start in range(0, len(entries), across):
            lines.append(" ".join(e.ljust(width) for e in entries[start : start + across]).rstrip())
    return lines


def _ask_for_move(session: Session) -> str | None:
    choices = session.choices()
    moves = [choice.move for choice in choices]
    cancelling = "c to cancel, " * session.can_cancel
    while True:
        answer = _ask(f"Your move (1-{len(moves)}, {cancelling}h for a hint, q to quit): ")
        if answer is None or answer in _QUIT:
            return None
        if cancelling and answer in ("c", _CANCEL):
            return _CANCEL
        if number := _number(answer, range(1, len(moves) + 1)):
            answer = moves[number - 1]
        if answer in moves:
            question = sys.stdin.isatty() and choices[moves.index(answer)].question
            if not question or _ask(printable(f"{question} (y/n) ")) in ("y", "yes"):
                return answer
        elif answer in ("h", "hint", "?"):
            _show_hint(session, choices)
        else:
            show(f"That is not a move here. Type a number from 1 to {len(moves)}.")


def _show_hint(session: Session, choices: Sequence[Choice]) -> None:
    try:
        hint = session.hint()
    except (ValueError, ChildProcessError) as error:
        show(f"There is no hint: {error}")
    else:
        show(f"Hint: {choices.index(hint) + 1}. {hint.words}", palette=session.game.display.palette)


def replay_in_terminal(replay: Replay) -> None:
    """Step as asked. With nobody to ask, go on to the end."""
    record, frames, viewpoint, *_ = replay
    tell, place = partial(show, palette=record.game.display.palette), 0
    asking = sys.stdout.isatty() or not sys.stdin.isatty()
    while place < len(frames):
        frame = frames[place]
        tell("", _RULE, viewpoint, record.game.display.text(frame.view, record.players), "")
        tell(f"Move {frame.moves} of {frames[-1].moves}", *(f"    {line}" for line in frame.lines))
        wanted = _ask_for_place(replay, place) if asking else None
        asking = wanted is not None
        place = place + 1 if wanted is None else wanted


def _ask_for_place(replay: Replay, place: int) -> int | None:
    """The frame to show next, which is past the last for quitting. None if input has run out."""
    end, last_move = len(replay.frames), replay.frames[-1].moves
    places = {"": place + 1, "n": place + 1, "b": max(0, place - 1), "e": end - 1}
    places |= dict.fromkeys(_QUIT, end)
    while True:
        answer = _ask("Enter for the next, b for back, e for the end, a move's number, q to quit: ")
        if answer is None:
            return end if sys.stdin.isatty() else None
        if answer in places:
            return places[answer]
        if (move := _number(answer, range(last_move + 1))) is not None:
            return replay.frame_at(move)
        show(f"The moves run from 0 to {last_move}.")
