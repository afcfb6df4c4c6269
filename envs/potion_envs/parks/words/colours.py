"""How each potion's colour is shown."""

from functools import partial

from potion_envs.drawing import paints
from potion_envs.drawing.paints import DARK, LIGHT, Paint

PALETTE = paints.PRIMARIES | {
    "purple": Paint("#8a45c2", LIGHT, paints.DIAMOND, 135),
    "green": Paint("#2c9a4b", LIGHT, paints.PLUS, 34),
    "orange": Paint("#f58a24", DARK, paints.SQUARE, 208),
    "white": Paint(LIGHT, DARK, paints.MOON, None),
    "gray": Paint("#9aa0a8", DARK, paints.HEART, 245),
    "black": Paint("#1f2026", LIGHT, paints.CROSS, None),
}
signed = partial(paints.with_sign, PALETTE)
