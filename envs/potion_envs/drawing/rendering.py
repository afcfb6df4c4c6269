"""What `render()` does, in every kind of environment."""

import io
import re
import sys

import numpy as np

from potion_envs.drawing.display import Display
from potion_envs.drawing.paints import signs_of
from potion_envs.engine.structs import Array, View
from potion_envs.util.checks import one_of
from potion_envs.util.extras import require
from potion_envs.util.output import encodable

RENDER_MODES = ("ansi", "human", "rgb_array")
RENDER_METADATA = {"render_modes": list(RENDER_MODES), "render_fps": 2}
# Roboto has Latin, Greek, Cyrillic and punctuation. Only other scripts need the system's fonts.
_OTHER_SCRIPTS = re.compile("[^\x00-\u052f\u2000-\u206f]")


def checked_mode(mode: str | None) -> str | None:
    return None if mode is None else RENDER_MODES[one_of(mode, "render_mode", RENDER_MODES)]


def render(display: Display, view: View, mode: str) -> str | Array | None:
    if mode == "rgb_array":
        return rasterise(display.picture(view))
    text = display.text(view, None)
    if mode == "ansi":
        return text
    print(encodable(text, sys.stdout, signs_of(display.palette)), end="\n\n")
    return None


def rasterise(svg: str) -> Array:
    """The picture as (height, width, 3) bytes, in a font that pip installs."""
    require("render", "resvg_py", "font_roboto", "PIL")
    import resvg_py
    from font_roboto import font_files
    from PIL import Image

    fonts = [font_files["Roboto"], font_files["RobotoBold"]]
    suffices = not _OTHER_SCRIPTS.search(svg)
    png = resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=suffices, font_files=fonts)
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"))
