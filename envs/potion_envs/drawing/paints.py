"""How a colour is shown. Each has a shape as well, for those who cannot tell it by sight."""

from collections.abc import Mapping
from typing import NamedTuple

DARK, LIGHT = "#2b2622", "#fff"


class Shape(NamedTuple):
    sign: str  # in text
    outline: str  # in SVG, within 10 of the origin


class Paint(NamedTuple):
    fill: str
    mark: str  # stands out against the fill
    shape: Shape
    terminal: int | None  # an entry of the terminal's palette of 256, or None for its own ink


Palette = Mapping[str, Paint]

TRIANGLE = Shape("▲", "M0-10 9.5 7H-9.5Z")
DISC = Shape("●", "M-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0")
STAR = Shape("★", "M0-11 2.9-4 10.5-3.4 4.7 1.5 6.5 8.9 0 4.9-6.5 8.9-4.7 1.5-10.5-3.4-2.9-4Z")
DIAMOND = Shape("◆", "M0-11 9 0 0 11-9 0Z")
PLUS = Shape("✚", "M-3-9h6v6h6v6H3v6h-6V3h-6v-6h6Z")
SQUARE = Shape("■", "M-7-7H7V7H-7Z")
MOON = Shape("☾", "M6-8A9.6 9.6 0 1 0 6 8 8.2 8.2 0 0 1 6-8Z")
HEART = Shape("♥", "M0 10C-15-1-7-13 0-5 7-13 15-1 0 10Z")
CROSS = Shape("✕", "M-9-6-6-9 0-3 6-9 9-6 3 0 9 6 6 9 0 3-6 9-9 6-3 0Z")
SKULL = Shape(
    "☠",
    "M-9-2a9 8.5 0 0 1 18 0q0 4.5-4 6v5.5h-2.5v-3h-1.2v3h-2.6v-3h-1.2v3H-5V4q-4-1.5-4-6"
    "M-6.5-1.5a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0"
    "M1.3-1.5a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0",
)

# For any game that has them, so that they look the same in all.
PRIMARIES = {
    "red": Paint("#d8393b", LIGHT, TRIANGLE, 196),
    "blue": Paint("#2b6fd6", LIGHT, DISC, 33),
    "yellow": Paint("#f7cf33", DARK, STAR, 178),
}


def signs_of(palette: Palette) -> list[str]:
    return [paint.shape.sign for paint in palette.values()]


def with_sign(palette: Palette, words: str) -> str:
    """Words that begin with a colour, led by its sign: `▲red 5`."""
    paint = palette.get(words.partition(" ")[0])
    return words if paint is None else paint.shape.sign + words
