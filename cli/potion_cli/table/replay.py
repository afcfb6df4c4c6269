"""Turns a record into frames, and frames into one HTML page."""

import base64
import json
import zlib
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import NamedTuple

from potion_agents.reports.console import describe_game
from potion_cli.table.commentary import Commentary, Frame
from potion_cli.table.page import Drawings, page_file
from potion_envs.records import Record, person_in, states_of
from potion_envs.util.checks import InputError, whole


class Replay(NamedTuple):
    record: Record
    frames: Sequence[Frame]
    viewpoint: str
    # As each of the record's moves is chosen: how many frames there are, and how many moves known.
    before: Sequence[tuple[int, int]]
    preface: str = ""  # to a review's mistakes

    def frame_at(self, move: int) -> int:
        """The first frame that shows the move of this number."""
        place = bisect_left(self.frames, move, key=lambda frame: frame.moves)
        return min(place, len(self.frames) - 1)


def replay_of(record: Record, seat: int | None = None, *, you: bool = False) -> Replay:
    """The replay as one seat saw it. The default follows the mover, unless moves can be secret."""
    game = record.game
    if seat is not None:
        whole(seat, "the seat", 0, game.players - 1)
    elif game.display.secret_stage is not None:
        seat = person_in(record) or 0
    positions = states_of(record)
    commentary, before = Commentary(game, states := next(positions), seat, you=you), []
    notes: list[str] = []  # they wait for the frame that shows their move
    for number, move in enumerate(record.moves, 1):
        before.append((len(commentary.frames), commentary.moves))
        if number in record.replaced:
            notes.append(f"Seat {states[0]['turn']}'s bot failed, so its move was drawn at random.")
        commentary.tell(move, states := next(positions))
        if len(commentary.frames) > before[-1][0]:
            commentary.frames[-1].lines.extend(dict.fromkeys(notes))
            notes = []
    if record.forfeit is not None:
        commentary.tell_forfeit(next(positions))
    last, lines, *_ = commentary.frames[-1]
    lines += game.display.scoring(last) if last["over"] else ["The game was left unfinished."]
    viewer = "the seat that has just moved" if seat is None else f"seat {seat}"
    return Replay(record, commentary.frames, f"As {'you' if you else viewer} saw it", before)


def check_page_path(page: Path, record: Path) -> None:
    if page.exists() and (page.suffix.lower() not in (".html", ".htm") or page.samefile(record)):
        raise InputError(f"{page} already exists, and only an HTML page is written over")


def replay_page(replay: Replay, mistakes: Mapping[int, str] | None = None, back: str = "") -> str:
    """`mistakes` is of a review: what to say of the frames in these places, the worst first.

    `back` is the address of the page that links to this one.
    """
    game, drawings, names = replay.record.game, Drawings(), replay.record.players
    tables = [drawings.table(game.display.scene(frame.view, names)) for frame in replay.frames]
    # One frame's SVG is much like the last's, so it packs to a small part of its size.
    packed = zlib.compress(json.dumps({"drawings": drawings.all, "tables": tables}).encode(), 9)
    frames = [
        {
            "chapter": game.display.chapter(frame.view),
            "lines": frame.lines,
            "moves": frame.moves,
            "marks": frame.marks,
            "compared": frame.compared,
        }
        for frame in replay.frames
    ]
    noted = None if mistakes is None else list(mistakes.items())
    data = {"pictures": base64.b64encode(packed).decode(), "frames": frames, "mistakes": noted}
    return Template(page_file("replay.html")).substitute(
        title=escape(describe_game(game)),
        viewpoint=escape(replay.viewpoint),
        back=back and f'. <a href="{escape(back)}">Back to the results</a>',
        players=escape(", ".join(f"Seat {n}: {name}" for n, name in enumerate(names or ()))),
        preface=escape(replay.preface),
        style=page_file("style.css"),
        script=page_file("scene.js") + page_file("replay.js"),
        # Without a "<", nothing in the data can end its element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
