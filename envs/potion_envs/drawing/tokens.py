"""The pieces that carry a colour's shape."""

from functools import cache

from potion_envs.drawing.paints import Paint
from potion_envs.drawing.svg import INK, at, circle, path

FLASK = "M-4-19h8v8.7A14.5 14.5 0 1 1-4-10.3Z"


@cache
def symbol(paint: Paint, x: float, y: float, radius: float, fill: str | None = None) -> str:
    return at(x, y, path(paint.shape.outline, fill or paint.mark), scale=radius / 10)


def chip(paint: Paint, x: float, y: float, radius: float) -> str:
    disc = circle(x, y, radius, paint.fill, stroke=INK)
    return disc + symbol(paint, x, y, radius * 0.62)


@cache
def flask(paint: Paint, x: float, y: float, scale: float = 1) -> str:
    """A corked bottle, 30 wide and 42 high."""
    return at(
        x,
        y,
        path("M-3.5-24h7v6h-7Z", "#b9854f", stroke=INK),
        path(FLASK, paint.fill, stroke=INK, stroke_width=1.4),
        symbol(paint, 0, 3.6, 8),
        scale=scale,
    )
