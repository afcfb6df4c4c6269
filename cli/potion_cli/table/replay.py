"""A record as a run of frames, and those as one HTML page."""

import json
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
from potion_envs.util.checks import whole


class Replay(NamedTuple):
    record: Record
    frames: Sequence[Frame]
    viewpoint: str

    def frame_at(self, move: int) -> int:
        """The first frame that shows the move of this number."""
        place = bisect_left(self.frames, move, key=lambda frame: frame.moves)
        return min(place, len(self.frames) - 1)


def replay_of(record: Record, seat: int | None = None) -> Replay:
    """Through one seat's eyes. By default it follows the mover, unless some moves are secret."""
    game = record.game
    if seat is not None:
        whole(seat, "the seat", 0, game.players - 1)
    elif game.display.secret_stage is not None:
        seat = person_in(record) or 0
    positions = states_of(record)
    commentary = Commentary(game, next(positions), seat)
    for move, states in zip(record.moves, positions, strict=False):
        commentary.tell(move, states)
    if record.forfeit is not None:
        commentary.tell_forfeit(next(positions))
    last, lines, *_ = commentary.frames[-1]
    lines += game.display.scoring(last) if last["over"] else ["The game was left unfinished."]
    viewer = "the seat that has just moved" if seat is None else f"seat {seat}"
    return Replay(record, commentary.frames, f"As {viewer} saw it")


def check_page_path(page: Path, record: Path) -> None:
    if page.exists() and (page.suffix.lower() not in (".html", ".htm") or page.samefile(record)):
        raise ValueError(f"{page} already exists, and only an HTML page is written over")


def replay_page(replay: Replay, mistakes: Mapping[int, str] | None = None) -> str:
    """`mistakes` is of a review: it says what was wrong with the moves of these numbers."""
    game, drawings = replay.record.game, Drawings()
    frames = [
        {
            "table": drawings.table(game.display.scene(frame.view, replay.record.players)),
            "chapter": game.display.chapter(frame.view),
            "lines": frame.lines,
            "moves": frame.moves,
            "marks": frame.marks,
        }
        for frame in replay.frames
    ]
    noted = None if mistakes is None else [(replay.frame_at(m), n) for m, n in mistakes.items()]
    data = {"drawings": drawings.all, "frames": frames, "mistakes": noted}
    return Template(page_file("replay.html")).substitute(
        title=escape(describe_game(game)),
        viewpoint=escape(replay.viewpoint),
        style=page_file("style.css"),
        script=page_file("scene.js") + page_file("replay.js"),
        # Without a "<", nothing in the data can end its element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
