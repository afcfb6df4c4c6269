"""The cards, icons and tokens of Parks & Potions, drawn."""

import math
from collections.abc import Iterator, Sequence
from functools import cache

from potion_envs.drawing.furniture import centred, paragraph, pill, pill_width
from potion_envs.drawing.lettering import wrapped
from potion_envs.drawing.svg import GOLD, INK, PAPER, at, circle, ellipse, path, rect, spot, text
from potion_envs.drawing.tokens import FLASK, chip
from potion_envs.engine.structs import View
from potion_envs.parks.cards import ICONS
from potion_envs.parks.words.colours import PALETTE
from potion_envs.parks.words.things import CAN_PAY, covered

CARD_WIDTH, CARD_HEIGHT = 184, 116
CARD_STEP = CARD_WIDTH + 8
# A dark and a light shade for each biome, in the card set's order.
BIOME_SHADES = (
    ("#2f6b3a", "#dcebcf"),
    ("#9a5a14", "#f8e4bd"),
    ("#1c6683", "#d2e9ef"),
    ("#94375b", "#f5dbe3"),
    ("#4d5866", "#e0e4ea"),
)
EXPERIMENT_SHADES = ("#503a8c", "#e4dcf5")
ALARM = "#c22323"
# I, II, III and a question mark, as strokes: text so small could not be read.
_ICON_STROKES = (
    "M0-3.5v7",
    "M-1.4-3.5v7M1.4-3.5v7",
    "M-2.6-3.5v7M0-3.5v7M2.6-3.5v7",
    "M-2-1.8a2 2 0 1 1 3 1.7Q0 .5 0 1.6M0 2.7v1.4",
)
_PAYABLE = "#157a35"
_MARK_COLOURS = {
    "URGENT": (ALARM, "#fff"),
    "CRITICAL": (INK, "#ffb0a6"),
    "SICK": (PAPER, INK),
    CAN_PAY: (_PAYABLE, "#fff"),
}
_TOES = ((-8, -1), (-3.2, -6.5), (3.2, -6.5), (8, -1))
_NAME_ROOM = CARD_WIDTH - 16


@cache
def requirement(symbol: str, x: float, y: float, radius: float) -> str:
    """A colour's chip, or a wheel of the colours that an icon covers."""
    if symbol not in ICONS:
        return chip(PALETTE[symbol], x, y, radius)
    colours = covered(symbol)
    angles = [math.tau * part / len(colours) for part in range(len(colours) + 1)]
    rim = [f"{10 * math.sin(angle):.2f} {-10 * math.cos(angle):.2f}" for angle in angles]
    slices = [
        path(f"M0 0L{rim[part]}A10 10 0 0 1 {rim[part + 1]}Z", PALETTE[colour].fill)
        for part, colour in enumerate(colours)
    ]
    label = path(_ICON_STROKES[ICONS.index(symbol)], "none", stroke=INK, stroke_width=1.4)
    hub = circle(0, 0, 10, "none", stroke=INK, stroke_width=0.7) + circle(0, 0, 6.7, PAPER)
    return at(x, y, *slices, hub, label, scale=radius / 10)


def extract(x: float, y: float, scale: float = 1) -> str:
    drop = path("M0-12C4-5 8-2 8 3A8 8 0 0 1-8 3C-8-2-4-5 0-12Z", "#3fd6cf", stroke=INK)
    return at(x, y, drop, circle(-2.5, 3.5, 2, "#fff"), scale=scale)


def paw(x: float, y: float, fill: str, scale: float = 1) -> str:
    toes = [circle(across, up, 2.7, fill) for across, up in _TOES]
    return at(x, y, ellipse(0, 4, 6, 4.8, fill), *toes, scale=scale)


def beaker(x: float, y: float, fill: str, scale: float = 1) -> str:
    return at(x, y + scale, path(FLASK, fill), scale=scale / 2)


def card_place(
    name: str, card: View | None, biomes: Sequence[str], marks: Sequence[str] = (), remark: str = ""
) -> str:
    """A card that can be clicked by this name, or the outline of its empty place."""
    if card is None:
        gap = rect(0, 0, CARD_WIDTH, CARD_HEIGHT, "none", stroke="#8c9479", stroke_dasharray="6 5")
        return spot(name, "An empty place", gap)
    remark = remark or f"{card['name']} needs {', '.join(card['potions'])}."
    return spot(name, remark, *_face(card, biomes), *_marks(marks))


def _face(card: View, biomes: Sequence[str]) -> Iterator[str]:
    dark, light = BIOME_SHADES[biomes.index(card["biome"])] if card["biome"] else EXPERIMENT_SHADES
    animal = card["kind"] == "animal"
    yield rect(0, 0, CARD_WIDTH, CARD_HEIGHT, light)
    hills = "M0 84Q40 62 88 76T184 68V108q0 8-8 8H8q-8 0-8-8Z"
    yield path(hills, dark, fill_opacity=0.16)
    yield path(f"M0 26V8q0-8 8-8H{CARD_WIDTH - 8}q8 0 8 8V26Z", dark)
    yield rect(0, 0, CARD_WIDTH, CARD_HEIGHT, "none", stroke=dark, stroke_width=1.5)
    yield (paw if animal else beaker)(14, 13, PAPER, 0.8)
    yield text(28, 13, card["biome"] or "experiment", 13, PAPER, bold=True, room=96)
    if card["extract"]:
        yield extract(135, 14, 0.9)
    points = card["points"] if animal else f"\N{MULTIPLICATION SIGN}{card['points']}"
    yield rect(148, 3, 32, 20, GOLD, 10) + text(164, 13, points, 15, anchor="middle", bold=True)
    yield _name(card["name"])
    cost = card["potions"]
    step = min(34, (CARD_WIDTH - 8) / max(1, len(cost)))
    for x, symbol in zip(centred(CARD_WIDTH / 2, len(cost), step), cost, strict=True):
        yield requirement(symbol, x, 89, step * 0.46)


def _name(name: str) -> str:
    for size, most in ((18, 1), (14, 2), (12, 3)):
        lines = wrapped(name, size, _NAME_ROOM, most, bold=True)
        if not lines[-1].endswith("…"):
            break
    return paragraph(CARD_WIDTH / 2, 49, lines, size, size * 1.2, INK, bold=True)


def _marks(marks: Sequence[str]) -> Iterator[str]:
    if {CAN_PAY, "URGENT", "CRITICAL"} & set(marks):
        edge = _PAYABLE if CAN_PAY in marks else ALARM
        yield rect(0, 0, CARD_WIDTH, CARD_HEIGHT, "none", stroke=edge, stroke_width=5)
    room = CARD_WIDTH - 16 if len(marks) == 1 else CARD_WIDTH - 84
    widths = [pill_width(mark, 12, room) + 3 for mark in marks]
    x = (CARD_WIDTH - sum(widths)) / 2
    for mark, width in zip(marks, widths, strict=True):
        colours = _MARK_COLOURS.get(mark, (GOLD, INK))
        yield pill(x + width / 2, CARD_HEIGHT - 1, mark, 12, *colours, room=room)
        x += width
