"""A table as rows of panels. One picture stacks them, and a web page wraps them to its window."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from potion_envs.drawing.svg import GOLD, SMALLEST_TEXT, at, document, rect

WIDTH, ROW_WIDTH = 1200, 1156
_MARGIN = (WIDTH - ROW_WIDTH) / 2
_TOP, _GAP, _RIM = 14, 10, 11


class Panel(NamedTuple):
    """At most 396 wide, so that a phone can show it with its text legible."""

    width: float
    drawing: str
    smallest_text: float = SMALLEST_TEXT  # which limits how far a page may shrink it


class Row(NamedTuple):
    height: float
    panels: Sequence[Panel]
    fill: str = "none"
    lit: bool = False  # as the board of the seat on turn is
    spread: bool = False  # or else the panels touch
    distant: bool = False  # a page that must scroll shows the other rows first
    pinned: bool = False  # a wide page keeps it in sight
    vacant: bool = False  # it holds a place, so that pictures have one size; a page leaves it out
    # On a phone, for the whole row or for each panel: 0 is what a move needs most, and comes first.
    order: Sequence[int] = (0,)


class Scene(NamedTuple):
    title: str
    caption: str  # the round or day, and the progress, for a phone to keep in sight
    felt: str
    rows: Sequence[Row]

    def svg(self) -> str:
        """Felt in a wooden rim."""
        parts: list[str] = []
        top = float(_TOP)
        for row in self.rows:
            parts += _placed(row, top)
            top += row.height + _GAP
        height = round(top - _GAP + _RIM)
        inside = WIDTH - 2 * _RIM, height - 2 * _RIM
        table = (
            rect(0, 0, WIDTH, height, "#6b4426", 0)
            + rect(4, 4, WIDTH - 8, height - 8, "#8a5a32", 18)
            + rect(_RIM, _RIM, *inside, self.felt, 14, stroke="#3d2513", stroke_width=2)
        )
        return document(WIDTH, height, self.title, [table, *parts])


def _placed(row: Row, top: float) -> Iterator[str]:
    edge = GOLD if row.lit else None
    yield rect(_MARGIN, top, ROW_WIDTH, row.height, row.fill, 12, stroke=edge, stroke_width=5)
    spare = ROW_WIDTH - sum(panel.width for panel in row.panels)
    gap = spare / (len(row.panels) + 1) * row.spread
    left = _MARGIN + (gap or spare / 2)
    for panel in row.panels:
        yield at(left, top, panel.drawing)
        left += panel.width + gap
