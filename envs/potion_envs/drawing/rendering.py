"""What `render()` does, in every kind of environment."""

import sys

from potion_envs.drawing.display import Display
from potion_envs.drawing.paints import signs_of
from potion_envs.drawing.raster import rasterise
from potion_envs.engine.structs import Array, View
from potion_envs.util.checks import one_of
from potion_envs.util.output import encodable

RENDER_MODES = ("ansi", "human", "rgb_array")
RENDER_METADATA = {"render_modes": list(RENDER_MODES), "render_fps": 2}


def checked_mode(mode: str | None) -> str | None:
    return None if mode is None else RENDER_MODES[one_of(mode, "render_mode", RENDER_MODES)]


def render(display: Display, view: View, mode: str) -> str | Array | None:
    if mode == "rgb_array":
        return rasterise(display.picture(view, None))
    text = display.text(view, None)
    if mode == "ansi":
        return text
    print(encodable(text, sys.stdout, signs_of(display.palette)), end="\n\n")
    return None
