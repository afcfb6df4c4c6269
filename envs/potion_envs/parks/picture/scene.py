"""A view of Parks & Potions as a picture. Its size depends on the mode and the players alone."""

from collections.abc import Iterator

from potion_envs.drawing.display import Names
from potion_envs.drawing.furniture import CHALK, WIDTH, table
from potion_envs.drawing.svg import GOLD, INK, document, rect, text
from potion_envs.engine.structs import View
from potion_envs.parks.picture.middle import (
    BAND_HEIGHT,
    CRITICAL_HEIGHT,
    SUPPLY_HEIGHT,
    band_parts,
    critical_parts,
    supply,
)
from potion_envs.parks.picture.seats import SEAT_HEIGHT, seat_parts
from potion_envs.parks.state import ROLLS_A_DAY
from potion_envs.parks.words.scores import goal
from potion_envs.parks.words.things import MODE_TITLES, status

_FELT = "#2a5a43"
_GAP = 10


def picture(view: View, names: Names = None) -> str:
    top = 64
    parts = ["".join(_tracker(view)), *band_parts(view, top)]
    top += BAND_HEIGHT + _GAP
    if view["coop"]:
        parts += critical_parts(view, top)
        top += CRITICAL_HEIGHT + _GAP
    for seat in range(len(view["seats"])):
        parts += seat_parts(view, seat, names, top)
        top += SEAT_HEIGHT + _GAP
    parts.append(supply(top))
    top += SUPPLY_HEIGHT
    parts.append(text(WIDTH / 2, top + 18, goal(view), 14, CHALK, anchor="middle", room=1150))
    height = top + 46
    furniture = table(height, _FELT, "Parks & Potions", status(view))
    return document(WIDTH, height, "A game of Parks & Potions", [*furniture, *parts])


def _tracker(view: View) -> Iterator[str]:
    mode = MODE_TITLES[view["options"]["mode"]]
    yield text(232, 40, f"{mode} · day {view['day'] + 1} of {view['days']}", 16, CHALK)
    steps = [*(f"roll {roll + 1}" for roll in range(ROLLS_A_DAY)), "heal", "refresh"]
    now = {
        "setup": None,
        "gather": view["roll"],
        "draft": view["roll"],
        "refresh": ROLLS_A_DAY + 1,
    }.get(view["phase"], ROLLS_A_DAY)
    for number, step in enumerate(steps):
        lit = number == now and not view["over"]
        x = 422 + 64 * number
        yield rect(x, 27, 60, 24, GOLD if lit else "#1f4533", 12)
        yield text(x + 30, 39, step, 13, INK if lit else CHALK, anchor="middle", bold=lit)
