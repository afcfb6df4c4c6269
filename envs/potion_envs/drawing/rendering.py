"""What `render()` does, in every kind of environment."""

import sys

from potion_envs.drawing.display import Display
from potion_envs.drawing.raster import rasterise
from potion_envs.engine.structs import Array, View

RENDER_MODES = ("ansi", "human", "rgb_array")


def render(display: Display, view: View, mode: str) -> str | Array | None:
    if mode == "rgb_array":
        return rasterise(display.picture(view, None))
    text = display.text(view, None)
    if mode == "ansi":
        return text
    # A stream that cannot take the colours' symbols still gets their names.
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "ignore").decode(encoding), end="\n\n")
    return None
