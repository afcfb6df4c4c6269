"""A review's mistakes in the table's words, and on a replay's page."""

from dataclasses import replace

from potion_agents.agent import batch_on_turn
from potion_agents.studies.review import Review
from potion_cli.table.commentary import Frame
from potion_cli.table.replay import replay_of, replay_page
from potion_cli.table.terminal import show
from potion_envs.drawing.display import addressed, counted, in_a_row, seat_name
from potion_envs.losing import warned_choices
from potion_envs.records import Record, person_in

_Z_95 = 1.96


def show_review(record: Record, found: Review) -> None:
    show(_preface(record, found))
    for frame, note in _mistakes(record, found).values():
        show("", f"Move {frame.moves}. " + note.replace("\n", "\n    "))


def review_page(record: Record, found: Review) -> str:
    """The replay, with a frame put in before each mistake."""
    mistakes, reader = _mistakes(record, found), _reader(record, found)
    preface = _preface(record, found).replace("+/-", "±")
    if reader is not None:
        names = ["you" if n == reader else name for n, name in enumerate(record.players or ())]
        record = replace(record, players=names)
    seat = found.seats[0] if len(found.seats) == 1 else None
    replay = replay_of(record, seat, you=reader is not None)
    frames, places = list(replay.frames), {}
    for inserted, number in enumerate(sorted(mistakes)):
        places[number] = replay.before[number - 1][0] + inserted
        frames.insert(places[number], mistakes[number][0])
    viewpoint = replay.viewpoint + ", and each mistake as its own seat did" * (seat is None)
    notes = {places[n]: note.replace("+/-", "±", 1) for n, (_, note) in mistakes.items()}
    return replay_page(replay._replace(frames=frames, viewpoint=viewpoint, preface=preface), notes)


def _reader(record: Record, found: Review) -> int | None:
    return person_in(record) if found.seats == [person_in(record)] else None


def _mistakes(record: Record, found: Review) -> dict[int, tuple[Frame, str]]:
    """Each mistake's table and note, by its number in the record, costliest first.

    The frame has the number that the seat's own replay gives the move.
    """
    display, reader, mistakes = record.game.display, _reader(record, found), {}
    views = {seat: list(record.views(seat)) for seat in found.seats}
    before = {seat: replay_of(record, seat).before for seat in found.seats}
    for each in found.mistakes:
        view = addressed(views[each.seat][each.number - 1], reader)
        choices = {choice.move: choice for choice in warned_choices(batch_on_turn(view), view)}
        played, better = choices[each.move], choices[each.best]
        number = before[each.seat][each.number - 1][1] + 1
        unit = "points" if display.is_for_points(view) else "in progress towards the win"
        mistakes[each.number] = (
            Frame(view, [], number, compared=[played.clicks[0], better.clicks[0]]),
            f"{seat_name(view, each.seat).capitalize()} lost {each.loss:.1f} "
            f"+/- {_Z_95 * each.standard_error:.1f} {unit}.\n"
            f"Played: {played.words}\nBetter: {better.words}",
        )
    return mistakes


def _preface(record: Record, found: Review) -> str:
    seats = f"seat{'s' * (len(found.seats) > 1)} {in_a_row([str(seat) for seat in found.seats])}"
    whose = seats if _reader(record, found) is None else "yours"
    scale = "" if record.game.display.is_for_points(next(record.views())) else ", on its own scale"
    return (
        f"The agent {found.agent} weighed {counted(len(found.moves), 'move')} of {whose}, "
        f"and found {counted(len(found.mistakes), 'mistake')} beyond the noise.\n"
        f"A loss is its estimate from sampled games{scale}, and +/- gives the 95% interval."
    )
