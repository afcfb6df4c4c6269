"""The table that both games are played on."""

from potion_envs.drawing.lettering import width_of
from potion_envs.drawing.svg import GOLD, INK, PAPER, rect, text

WIDTH = 1200
MARGIN = 22
CHALK = "#dfe9df"


def table(height: int, felt: str, title: str, status: str) -> list[str]:
    """Felt in a wooden rim, with a heading along the top."""
    return [
        rect(0, 0, WIDTH, height, "#6b4426", 0)
        + rect(4, 4, WIDTH - 8, height - 8, "#8a5a32", 18)
        + rect(11, 11, WIDTH - 22, height - 22, felt, 14, stroke="#3d2513", stroke_width=2)
        + text(MARGIN + 4, 38, title, 26, PAPER, bold=True),
        pill(WIDTH - MARGIN, 38, status, 16, GOLD, anchor="end", room=400),
    ]


def well(x: float, y: float, width: float, height: float) -> str:
    """A darker patch of the felt."""
    return rect(x, y, width, height, "#000", 12, fill_opacity=0.22)


def board(width: float, height: float, lit: bool) -> str:
    """A seat's board. It is lit for the seat on turn, and for the winners."""
    shadow = rect(1, 3, width, height, "#000", 12, fill_opacity=0.3)
    if lit:
        return shadow + rect(0, 0, width, height, PAPER, 12, stroke=GOLD, stroke_width=5)
    return shadow + rect(0, 0, width, height, "#e6dcc4", 12)


def pill(
    x: float,
    y: float,
    words: str,
    size: float,
    fill: str,
    ink: str = INK,
    *,
    anchor: str = "middle",
    room: float = WIDTH,
) -> str:
    height = size * 1.7
    width = min(width_of(words, size, bold=True), room) + height * 0.8
    left = x - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
    label = text(left + width / 2, y, words, size, ink, anchor="middle", bold=True, room=room)
    return rect(left, y - height / 2, width, height, fill, height / 2) + label
