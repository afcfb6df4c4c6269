"""A player's board in Parks & Potions: inventory and ability, three cards, and what is healed."""

from collections.abc import Iterator

from potion_envs.drawing.display import Names, counted, seat_label
from potion_envs.drawing.furniture import BOARD, LIT_BOARD, button, pill
from potion_envs.drawing.scene import Panel, Row
from potion_envs.drawing.svg import FAINT_INK, GOLD, INK, PAPER, at, circle, rect, spot, text
from potion_envs.drawing.tokens import flask
from potion_envs.engine.structs import View
from potion_envs.parks.picture.cards import (
    BIOME_SHADES,
    CARD_STEP,
    EXPERIMENT_SHADES,
    beaker,
    card_place,
    extract,
    paw,
)
from potion_envs.parks.words.colours import PALETTE
from potion_envs.parks.words.payments import remark
from potion_envs.parks.words.things import ability_in_words, ability_name, card_marks, gifts_left

PLATE_WIDTH, TALLY_WIDTH = 396, 184
_HEIGHT = 132
_HOLLOW = "#d3c6a8"


def seat_row(view: View, number: int, names: Names) -> Row:
    seat = view["seats"][number]
    plate = at(11, 0, *_name_plate(view, number, names), *_ability(view, number))
    panels = [Panel(PLATE_WIDTH, plate + at(11, 66, *_inventory(seat, number)))]
    for slot, card in enumerate(seat["hand"]):
        notes = (card_marks(view, number, slot), remark(view, card, number)) if card else ()
        drawn = card_place(f"card:{number}:{slot}", card, view["biomes"], *notes)
        panels.append(Panel(CARD_STEP, at(4, 7, drawn)))
    panels.append(Panel(TALLY_WIDTH, at(6, 0, *_tally(view, seat))))
    lit = number == view["turn"] or number in view["winners"]
    order = [3 if (distant := number != view["seat"]) else 0]
    if view["phase"] == "visit":  # a biome is chosen for its animals, whoever holds them
        order = [1, *(0 if card else 1 for card in seat["hand"]), 1]
    return Row(_HEIGHT, panels, LIT_BOARD if lit else BOARD, lit, distant=distant, order=order)


def _name_plate(view: View, number: int, names: Names) -> Iterator[str]:
    label = seat_label(view, number, names)
    plate = rect(-4, 7, 196, 28, "#000", fill_opacity=0.06)
    yield spot(f"seat:{number}", label, plate, text(4, 21, label, 17, bold=True, room=182))
    if number == view["first"] and not view["solo"]:
        yield pill(198, 21, "first player", 12, INK, GOLD, anchor="start")
    visiting = view["seats"][number]["visiting"]
    if visiting is not None:
        place, shade = f"in {view['biomes'][visiting]}", BIOME_SHADES[visiting][0]
        yield pill(378, 21, place, 12, shade, PAPER, anchor="end", room=86)
    elif not view["coop"]:
        score = counted(view["scores"][number], "point")
        yield text(378, 21, score, 19, anchor="end", bold=True, room=98)


def _inventory(seat: View, number: int) -> Iterator[str]:
    for place in range(seat["limit"]):
        yield circle(17 + 39 * place, 3, 18, _HOLLOW)
    for place, colour in enumerate(seat["potions"]):
        bottle = flask(PALETTE[colour], 17 + 39 * place, -1, 1.1)
        yield spot(f"potion:{number}:{colour}", f"{colour} potion of seat {number}", bottle)
    yield spot(
        f"extract:{number}",
        counted(seat["extracts"], "extract"),
        rect(318, -29, 60, 46, _HOLLOW),
        extract(334, -11),
        text(360, -12, seat["extracts"], 19, anchor="middle", bold=True, room=32),
        text(348, 8, "extracts", 12, anchor="middle"),
    )


def _ability(view: View, number: int) -> Iterator[str]:
    seat = view["seats"][number]
    # The other abilities are used by clicking the colour that they name.
    has_button = number == view["turn"] and bool({"conjure", "resourceful"} & set(view["legal"]))
    spent = seat["ability"] is None or (seat["ability_used"] and not seat["ability_active"])
    fill, ink = (_HOLLOW, FAINT_INK) if spent else (EXPERIMENT_SHADES[0], PAPER)
    if seat["ability_active"]:
        fill, ink = GOLD, INK
    name, words = ability_name(seat), ability_in_words(seat)
    yield spot(
        f"ability:{number}",
        f"{name}: {words}",
        rect(-4, 97, 330 if has_button else 382, 26, fill),
        text(6, 110, name, 14, ink, bold=True),
        text(94, 110, words, 13, ink, room=228 if has_button else 276),
    )
    if has_button:
        yield button("use", 378, 108, "Use")


def _tally(view: View, seat: View) -> Iterator[str]:
    rows = [
        (paw, shades[0], biome, count)
        for shades, biome, count in zip(BIOME_SHADES, view["biomes"], seat["animals"], strict=False)
    ]
    if view["coop"]:
        rows.append((beaker, FAINT_INK, "gifts left today", gifts_left(seat)))
    else:
        rows.append((beaker, EXPERIMENT_SHADES[0], "experiment value", seat["experiment_value"]))
    yield text(2, 16, "Completed", 12, FAINT_INK, bold=True)
    step = min(24, 102 / len(rows))
    for place, (icon, shade, label, count) in enumerate(rows):
        y = 25 + step * (place + 0.5)
        yield icon(10, y, shade, 0.75) + text(24, y, label, 13, room=112)
        yield text(166, y, count, 15, anchor="end", bold=True)
