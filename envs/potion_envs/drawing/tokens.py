"""Each colour's paint and symbol, and the pieces that carry them."""

from functools import cache
from typing import NamedTuple

from potion_envs.drawing.svg import INK, at, circle, path


class Paint(NamedTuple):
    fill: str
    mark: str  # stands out against the fill
    symbol: str  # an outline within 10 of the origin, of the shape in `display.SIGNS`


_WHITE = "#fff"
_MOON = "M6-8A9.6 9.6 0 1 0 6 8 8.2 8.2 0 0 1 6-8Z"
_HEART = "M0 10C-15-1-7-13 0-5 7-13 15-1 0 10Z"
_STAR = "M0-11 2.9-4 10.5-3.4 4.7 1.5 6.5 8.9 0 4.9-6.5 8.9-4.7 1.5-10.5-3.4-2.9-4Z"
_CROSS = "M-9-6-6-9 0-3 6-9 9-6 3 0 9 6 6 9 0 3-6 9-9 6-3 0Z"
_SKULL = (
    "M-9-2a9 8.5 0 0 1 18 0q0 4.5-4 6v5.5h-2.5v-3h-1.2v3h-2.6v-3h-1.2v3H-5V4q-4-1.5-4-6"
    "M-6.5-1.5a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0"
    "M1.3-1.5a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0"
)
PAINTS = {
    "red": Paint("#d8393b", _WHITE, "M0-10 9.5 7H-9.5Z"),
    "blue": Paint("#2b6fd6", _WHITE, "M-8 0a8 8 0 1 0 16 0a8 8 0 1 0-16 0"),
    "yellow": Paint("#f7cf33", INK, _STAR),
    "purple": Paint("#8a45c2", _WHITE, "M0-11 9 0 0 11-9 0Z"),
    "green": Paint("#2c9a4b", _WHITE, "M-3-9h6v6h6v6H3v6h-6V3h-6v-6h6Z"),
    "orange": Paint("#f58a24", INK, "M-7-7H7V7H-7Z"),
    "white": Paint(_WHITE, INK, _MOON),
    "gray": Paint("#9aa0a8", INK, _HEART),
    "black": Paint("#1f2026", _WHITE, _CROSS),
    "poison": Paint("#5fb833", INK, _SKULL),
}
FLASK = "M-4-19h8v8.7A14.5 14.5 0 1 1-4-10.3Z"


@cache
def symbol(colour: str, x: float, y: float, radius: float, fill: str | None = None) -> str:
    paint = PAINTS[colour]
    return at(x, y, path(paint.symbol, fill or paint.mark), scale=radius / 10)


def chip(colour: str, x: float, y: float, radius: float) -> str:
    disc = circle(x, y, radius, PAINTS[colour].fill, stroke=INK)
    return disc + symbol(colour, x, y, radius * 0.62)


@cache
def flask(colour: str, x: float, y: float, scale: float = 1) -> str:
    """A corked bottle, 30 wide and 42 high."""
    return at(
        x,
        y,
        path("M-3.5-24h7v6h-7Z", "#b9854f", stroke=INK),
        path(FLASK, PAINTS[colour].fill, stroke=INK, stroke_width=1.4),
        symbol(colour, 0, 3.6, 8),
        scale=scale,
    )
