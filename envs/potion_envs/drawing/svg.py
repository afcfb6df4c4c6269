"""SVG as strings. It has no ids and no style sheet, so many pictures can share one page."""

from collections.abc import Iterable
from html import escape

from potion_envs.drawing.lettering import shortened, width_of
from potion_envs.drawing.paints import DARK

FONT = "Roboto"
INK, FAINT_INK, PAPER = DARK, "#6f6558", "#fbf5e6"
GOLD = "#f6c445"
SMALLEST_TEXT = 12
# Text that is too long is first made up to this much smaller, and only then cut short.
_SMALLEST_SHARE = 0.8

Value = str | float | None


def tag(name: str, content: str = "", **attributes: Value) -> str:
    """An element. `content` is markup already, and `_` in an attribute's name stands for `-`."""
    written = "".join(
        f' {key.replace("_", "-")}="{_written(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{content}</{name}>" if content else f"<{name}{written}/>"


def _written(value: str | float) -> str:
    return escape(value) if isinstance(value, str) else f"{round(value, 2):g}"


def rect(
    x: float, y: float, width: float, height: float, fill: str, radius: float = 8, **more: Value
) -> str:
    return tag("rect", "", x=x, y=y, width=width, height=height, rx=radius, fill=fill, **more)


def circle(x: float, y: float, radius: float, fill: str, **more: Value) -> str:
    return tag("circle", "", cx=x, cy=y, r=radius, fill=fill, **more)


def ellipse(x: float, y: float, across: float, up: float, fill: str, **more: Value) -> str:
    return tag("ellipse", "", cx=x, cy=y, rx=across, ry=up, fill=fill, **more)


def path(outline: str, fill: str, **more: Value) -> str:
    return tag("path", "", d=outline, fill=fill, **more)


def text(
    x: float,
    y: float,
    words: object,
    size: float,
    fill: str = INK,
    *,
    anchor: str | None = None,
    bold: bool = False,
    room: float | None = None,
) -> str:
    """One line, centred on `y`. Its length is fixed, so that it fits in whatever font is used."""
    line = str(words)
    if not line:
        return ""
    if room is not None and width_of(line, size, bold) > room:
        fitting = size * (room - 1) / width_of(line, size, bold)
        size = max(SMALLEST_TEXT, size * _SMALLEST_SHARE, fitting)
        line = shortened(line, size, room, bold)
    fixed = len(line) > 3
    return tag(
        "text",
        escape(line),
        x=x,
        y=y + 0.35 * size,
        font_size=size,
        fill=fill,
        text_anchor=anchor,
        font_weight="bold" if bold else None,
        textLength=width_of(line, size, bold) if fixed else None,
        lengthAdjust="spacingAndGlyphs" if fixed else None,
    )


def at(x: float, y: float, *parts: str, scale: float = 1, turn: float = 0) -> str:
    """Parts that were drawn around the origin, put in their place."""
    transform = f"translate({_written(x)} {_written(y)})"
    transform += f" rotate({_written(turn)})" if turn else ""
    transform += f" scale({_written(scale)})" if scale != 1 else ""
    return tag("g", "".join(parts), transform=transform)


def spot(name: str, title: str, *parts: str) -> str:
    """Something that a move may ask a person to click."""
    return tag("g", tag("title", escape(title)) + "".join(parts), data_spot=name)


def document(width: float, height: float, title: str | None, parts: Iterable[str]) -> str:
    return tag(
        "svg",
        "\n".join(["", *filter(None, parts), ""]),
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        font_family=f"{FONT}, Helvetica, Arial, sans-serif",
        role="group",
        aria_label=title,
    )
