"""From SVG to pixels, in a font that pip installs, so that no system font is needed."""

import io
import re

import numpy as np

from potion_envs.engine.structs import Array
from potion_envs.util.extras import require

# Roboto has Latin, Greek, Cyrillic and punctuation. Only other scripts need the system's fonts.
_OTHER_SCRIPTS = re.compile("[^\x00-\u052f\u2000-\u206f]")


def rasterise(svg: str) -> Array:
    """The picture as (height, width, 3) bytes."""
    require("render", "resvg_py", "font_roboto", "PIL")
    import resvg_py
    from font_roboto import font_files
    from PIL import Image

    fonts = [font_files["Roboto"], font_files["RobotoBold"]]
    suffices = not _OTHER_SCRIPTS.search(svg)
    png = resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=suffices, font_files=fonts)
    return np.array(Image.open(io.BytesIO(png)).convert("RGB"))
