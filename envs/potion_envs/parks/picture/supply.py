"""The nine colours by name, the icons that cover them, the bin, and the mixing guide."""

from collections.abc import Iterator, Sequence
from functools import cache

from potion_envs.drawing.scene import Panel, Row
from potion_envs.drawing.svg import INK, at, path, spot, text
from potion_envs.drawing.tokens import flask
from potion_envs.parks.cards import COLOURS, ICONS
from potion_envs.parks.moves import INGREDIENTS, PRODUCT, TRADE_SECONDARIES
from potion_envs.parks.picture.cards import extract, requirement
from potion_envs.parks.potions import unpacked
from potion_envs.parks.words.colours import PALETTE
from potion_envs.parks.words.things import covered

_HEIGHT = 86
_LINES = (16, 43, 70)  # of the guide


@cache
def supply() -> Row:
    *tiers, anything = ICONS
    _, secondary, specialty = tiers
    mixes = [
        [COLOURS[colour] for colour in (*unpacked(int(INGREDIENTS[move])), PRODUCT[move])]
        for move in range(TRADE_SECONDARIES)
    ]
    trades = [[secondary, secondary, specialty], [specialty, specialty, anything]]
    bottling = extract(116, _LINES[2]) + _sign(137, _LINES[2], "=")
    bottling += requirement(anything, 158, _LINES[2], 12)
    panels = [Panel(186, "".join(_tier(icon))) for icon in tiers]
    panels.append(Panel(120, "".join(_bin(anything))))
    panels.append(Panel(180, "".join(_guide("Mix", mixes))))
    panels.append(Panel(180, "".join(_guide("Trade", trades)) + bottling))
    return Row(_HEIGHT, panels, "#d9c49a", spread=True, order=[2])


def _tier(icon: str) -> Iterator[str]:
    yield requirement(icon, 34, 15, 10) + _label(50, 15, icon.replace("-", " "))
    for place, colour in enumerate(covered(icon)):
        x = 40 + 54 * place
        name = text(x, 77, colour, 12, anchor="middle")
        yield spot(
            f"supply:{colour}", f"{colour} supply", flask(PALETTE[colour], x, 51, 0.95), name
        )


def _bin(anything: str) -> Iterator[str]:
    yield requirement(anything, 20, 15, 10) + _label(36, 15, "any colour")
    bucket = path("M-14-10h28l-3 26h-22ZM-17-16h34v4h-34ZM-5-20h10v4H-5Z", "#6f6558", stroke=INK)
    yield at(60, 52, spot("bin", "Discard", bucket, text(0, 25, "discard", 12, anchor="middle")))


def _guide(label: str, recipes: Sequence[Sequence[str]]) -> Iterator[str]:
    yield _label(16, _LINES[0], label)
    for y, recipe in zip(_LINES, recipes, strict=False):
        yield from (requirement(each, 74 + 42 * n, y, 12) for n, each in enumerate(recipe))
        yield from (_sign(95 + 42 * n, y, sign) for n, sign in enumerate("+="))


def _label(x: float, y: float, words: str) -> str:
    return text(x, y, words, 13, bold=True)


def _sign(x: float, y: float, sign: str) -> str:
    return text(x, y, sign, 16, anchor="middle")
