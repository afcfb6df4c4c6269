"""A record as a run of frames, and those as one HTML page."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import NamedTuple

from potion_agents.reports.console import describe_game
from potion_cli.table.commentary import Commentary
from potion_envs.engine.structs import View
from potion_envs.records import Record, positions_of
from potion_envs.util.checks import whole
from potion_envs.views import view_of


class Frame(NamedTuple):
    view: View
    lines: list[str]


def frames_of(record: Record, seat: int | None = None) -> list[Frame]:
    """The start, and a frame after each move: through one seat's eyes, or else the mover's."""
    game = record.game
    if seat is not None:
        whole(seat, "the seat", 0, game.players - 1)
    commentary = Commentary(game, seat)
    positions = positions_of(record)
    start = next(positions)
    before = view_of(game, start, None)
    opening = view_of(game, start, before["turn"] if seat is None else seat)
    frames = [Frame(opening, ["The game is set up."])]
    for move, state in zip([*record.moves, None], positions, strict=False):
        after = view_of(game, state, None)
        if move is None:  # the forfeit's name could tell what the seat holds
            lines = [f"Seat {before['turn']} made an illegal move."]
        else:
            lines = commentary.tell(before, move, after) or [
                f"Seat {before['turn']} moved in secret."
            ]
        frames.append(Frame(view_of(game, state, before["turn"] if seat is None else seat), lines))
        before = after
    ending = game.display.scoring(before) if before["over"] else ["The game was left unfinished."]
    frames[-1].lines.extend(ending)
    return frames


def page_file(name: str) -> str:
    return (files("potion_cli.table") / "pages" / name).read_text(encoding="utf-8")


def check_page_path(page: Path, record: Path) -> None:
    if page.exists() and (page.suffix.lower() not in (".html", ".htm") or page.samefile(record)):
        raise ValueError(f"{page} already exists, and only an HTML page is written over")


def replay_page(
    record: Record, frames: Sequence[Frame], mistakes: Mapping[int, str] | None = None
) -> str:
    """Each part of a picture is stored once, and a frame lists the parts that it shows.

    `mistakes` says what was wrong with the moves of these numbers.
    """
    parts: dict[str, int] = {}
    stored = []
    for view, lines in frames:
        picture = record.game.display.picture(view, record.players).split("\n")
        stored.append({"parts": [parts.setdefault(p, len(parts)) for p in picture], "lines": lines})
    shown = {"parts": list(parts), "frames": stored, "mistakes": list((mistakes or {}).items())}
    data = json.dumps(shown, separators=(",", ":"))
    return Template(page_file("replay.html")).substitute(
        title=escape(describe_game(record.game)),
        style=page_file("style.css"),
        script=page_file("replay.js"),
        # Without a "<", nothing in the data can end its element.
        data=data.replace("<", "\\u003c"),
    )
