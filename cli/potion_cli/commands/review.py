"""`potions review`"""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from potion_agents.reports.console import compile_notice, friendly, progress_bar, say
from potion_cli.commands.arguments import AsJson

if TYPE_CHECKING:
    from potion_agents.reviewing import Review
    from potion_envs.records import Record

_Z_95 = 1.96


def review_command(
    record: Annotated[Path, typer.Argument(metavar="RECORD", help="A saved game.")],
    seat: Annotated[
        int | None, typer.Option(help="Whose moves. By default yours, or else every seat's.")
    ] = None,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the replay, with the mistakes marked."),
    ] = None,
    agent: Annotated[
        str, typer.Option(help="Who judges: master, master:BUDGET or master:RUN.")
    ] = "master",
    seed: Annotated[int, typer.Option(help="The same seed gives the same review.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Find the costliest moves of a saved game, each judged from what its seat knew."""
    with friendly(), compile_notice():
        from potion_agents.reviewing import review
        from potion_cli.table.frames import check_page_path, frames_of, replay_page
        from potion_envs.records import load_record
        from potion_envs.util.files import write_atomically

        loaded = load_record(record)
        if html is not None:
            check_page_path(html, record)
        with progress_bar("Weighing the moves") as bar:
            found = review(loaded, seat, agent=agent, seed=seed, on_progress=bar)
        notes = _notes(loaded, found)
        if as_json:
            mistakes = [asdict(each) for each in found.mistakes]
            print(json.dumps(asdict(found) | {"mistakes": mistakes}, indent=2), flush=True)
        else:
            _print(found, notes)
        if html is not None:
            frames = frames_of(loaded, found.seats[0] if len(found.seats) == 1 else None)
            write_atomically(html, replay_page(loaded, frames, notes))
            say(f"Wrote {html}")


def _notes(record: "Record", found: "Review") -> dict[int, str]:
    """Each mistake in the table's words, by its move's number, with the costliest first."""
    views = {seat: list(record.views(seat)) for seat in found.seats}
    notes = {}
    for each in found.mistakes:
        choices = record.game.display.choices(views[each.seat][each.number - 1])
        words = {choice.move: choice.words for choice in choices}
        notes[each.number] = (
            f"Seat {each.seat} lost {each.loss:.1f} +/- {_Z_95 * each.standard_error:.1f} points.\n"
            f"Played: {words[each.move]}\nBetter: {words[each.best]}"
        )
    return notes


def _print(found: "Review", notes: dict[int, str]) -> None:
    from potion_cli.table.terminal import show
    from potion_envs.drawing.display import counted, in_a_row

    seats = f"seat{'s' * (len(found.seats) > 1)} {in_a_row([str(seat) for seat in found.seats])}"
    show(
        f"{found.agent} weighed {counted(len(found.moves), 'move')} of {seats}, "
        f"and found {counted(len(notes), 'mistake')} beyond the noise."
    )
    for number, note in notes.items():
        show("", f"Move {number}. " + note.replace("\n", "\n    "))
