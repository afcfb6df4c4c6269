"""A review's mistakes in the table's words, and on a replay's page."""

from potion_agents.studies.review import Review
from potion_cli.table.replay import replay_of, replay_page
from potion_cli.table.terminal import show
from potion_envs.drawing.display import counted, in_a_row
from potion_envs.records import Record

_Z_95 = 1.96


def notes_of(record: Record, found: Review) -> dict[int, str]:
    """By the move's number, with the costliest first."""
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


def show_review(record: Record, found: Review) -> None:
    seats = f"seat{'s' * (len(found.seats) > 1)} {in_a_row([str(seat) for seat in found.seats])}"
    show(
        f"{found.agent} weighed {counted(len(found.moves), 'move')} of {seats}, "
        f"and found {counted(len(found.mistakes), 'mistake')} beyond the noise."
    )
    for number, note in notes_of(record, found).items():
        show("", f"Move {number}. " + note.replace("\n", "\n    "))


def review_page(record: Record, found: Review) -> str:
    replay = replay_of(record, found.seats[0] if len(found.seats) == 1 else None)
    return replay_page(replay, notes_of(record, found))
