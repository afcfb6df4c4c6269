"""What the tables of both games have: a heading, boards, labels, buttons and notes."""

from collections.abc import Sequence

from potion_envs.drawing.lettering import width_of, wrapped
from potion_envs.drawing.scene import ROW_WIDTH, Panel, Row
from potion_envs.drawing.svg import GOLD, INK, PAPER, SMALLEST_TEXT, rect, spot, text

CHALK = "#dfe9df"
WELL = "#00000038"  # a darker patch of the felt
BOARD, LIT_BOARD = "#e6dcc4", PAPER
HEADING_HEIGHT = 34
_MIDDLE = HEADING_HEIGHT / 2
_WIDEST_NOTE = 384


def heading(title: str, time: str, status: str, *more: Panel) -> Row:
    left = width_of(title, 24, bold=True) + 24
    words = text(8, _MIDDLE, title, 24, PAPER, bold=True) + text(left, _MIDDLE + 2, time, 16, CHALK)
    doing = Panel(396, pill(198, _MIDDLE, status, 16, GOLD, room=372))
    return Row(HEADING_HEIGHT, [Panel(396, words), *more, doing], spread=True)


def notes(
    sentences: Sequence[tuple[str, str]], size: float = SMALLEST_TEXT, height: int = 31
) -> Row:
    """Sentences side by side, each with its colour."""
    width = min(_WIDEST_NOTE, ROW_WIDTH / len(sentences))
    panels = []
    for words, colour in sentences:
        lines = wrapped(words, size, width - 12, int(height / (size + 2)))
        panels.append(Panel(width, paragraph(width / 2, height / 2, lines, size, size + 2, colour)))
    return Row(height, panels)


def paragraph(
    x: float, y: float, lines: list[str], size: float, step: float, fill: str, bold: bool = False
) -> str:
    rows = zip(centred(y, len(lines), step), lines, strict=True)
    return "".join(text(x, y, line, size, fill, anchor="middle", bold=bold) for y, line in rows)


def centred(middle: float, count: int, step: float) -> list[float]:
    return [middle + (place - (count - 1) / 2) * step for place in range(count)]


def pill_width(words: str, size: float, room: float = ROW_WIDTH) -> float:
    return min(width_of(words, size, bold=True), room) + size


def pill(
    x: float,
    y: float,
    words: str,
    size: float,
    fill: str,
    ink: str = INK,
    *,
    anchor: str = "middle",
    room: float = ROW_WIDTH,
) -> str:
    width, height = pill_width(words, size, room), size * 1.6
    left = x - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
    label = text(left + width / 2, y, words, size, ink, anchor="middle", bold=True, room=room)
    return rect(left, y - height / 2, width, height, fill, height / 2) + label


def button(name: str, right: float, y: float, words: str) -> str:
    """For a move that has no piece to click."""
    width = pill_width(words, 14) + 6
    face = rect(right - width, y - 11, width, 22, PAPER, 5, stroke=INK)
    return spot(
        name, words, face, text(right - width / 2, y, words, 14, anchor="middle", bold=True)
    )
