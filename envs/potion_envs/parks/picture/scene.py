"""A view of Parks & Potions as a scene. Its size depends on the mode and the players alone."""

from collections.abc import Iterator

from potion_envs.drawing.display import Names
from potion_envs.drawing.furniture import CHALK, HEADING_HEIGHT, heading, notes
from potion_envs.drawing.scene import Panel, Row, Scene
from potion_envs.drawing.svg import GOLD, INK, rect, text
from potion_envs.engine.structs import View
from potion_envs.parks.picture.middle import band, critical_row
from potion_envs.parks.picture.seats import seat_row
from potion_envs.parks.picture.supply import supply
from potion_envs.parks.rules.solo import CHALLENGES
from potion_envs.parks.state import ROLLS_A_DAY
from potion_envs.parks.words import challenges
from potion_envs.parks.words.scores import goals
from potion_envs.parks.words.things import MODE_TITLES, status, time_of_day

_FELT = "#2a5a43"
_MET, _LOST = "#a5f0a0", "#ffb0a6"
_STEP_WIDTH = 64


def scene(view: View, names: Names = None) -> Scene:
    time = f"{MODE_TITLES[view['options']['mode']]} · day {view['day'] + 1} of {view['days']}"
    tracker = Panel(_STEP_WIDTH * (ROLLS_A_DAY + 2), "".join(_tracker(view)))
    rows = [heading("Parks & Potions", time, status(view), tracker)]
    caption = f"{time_of_day(view).capitalize()}."
    if view["solo"]:
        rows += [row._replace(order=[3]) for row in _progress(view)]
        caption += f" {challenges.progress(view, brief=True)}"
    rows.append(band(view))
    if view["coop"]:
        rows.append(critical_row(view))
    rows += [seat_row(view, seat, names) for seat in range(len(view["seats"]))]
    rows += [supply(), notes([(words, CHALK) for words in goals(view)])._replace(order=[2])]
    return Scene("A game of Parks & Potions", caption, _FELT, rows)


def _tracker(view: View) -> Iterator[str]:
    steps = [*(f"roll {roll + 1}" for roll in range(ROLLS_A_DAY)), "heal", "refresh"]
    now = {
        "setup": None,
        "gather": view["roll"],
        "draft": view["roll"],
        "refresh": ROLLS_A_DAY + 1,
    }.get(view["phase"], ROLLS_A_DAY)
    for number, step in enumerate(steps):
        lit = number == now and not view["over"]
        x, y = _STEP_WIDTH * number + 2, HEADING_HEIGHT / 2
        yield rect(x, y - 12, 60, 24, GOLD if lit else "#1f4533", 12)
        yield text(x + 30, y, step, 13, INK if lit else CHALK, anchor="middle", bold=lit)


def _progress(view: View) -> list[Row]:
    conditions = challenges.conditions(view)
    failed = [each.lost or (view["over"] and not each.met) for each in conditions]
    sentences = [(f"{challenges.standing(view)}:", _LOST if any(failed) else GOLD)]
    for condition, fails in zip(conditions, failed, strict=True):
        words = "\n· ".join([condition.words, *condition.ways])
        sentences.append((words, _LOST if fails else _MET if condition.met else CHALK))
    if view["options"]["challenge"] == CHALLENGES[-1]:
        return [notes(sentences[:1], 17, height=20), notes(sentences[1:], 15, height=86)]
    return [notes(sentences, 17, height=44)]
