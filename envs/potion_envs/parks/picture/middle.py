"""What the players of Parks & Potions share: the tray, the field and the CRITICAL row."""

from collections.abc import Iterator

from potion_envs.drawing.display import counted, in_a_row, is_reader, seat_name
from potion_envs.drawing.furniture import CHALK, WELL, button, centred, paragraph
from potion_envs.drawing.lettering import wrapped
from potion_envs.drawing.scene import Panel, Row
from potion_envs.drawing.svg import GOLD, INK, PAPER, at, path, rect, spot, text
from potion_envs.drawing.tokens import flask
from potion_envs.engine.structs import View
from potion_envs.parks.picture.cards import (
    BIOME_SHADES,
    CARD_HEIGHT,
    CARD_STEP,
    card_place,
    paw,
    requirement,
)
from potion_envs.parks.picture.seats import PLATE_WIDTH, TALLY_WIDTH
from potion_envs.parks.words.colours import PALETTE
from potion_envs.parks.words.payments import card_being_paid, remark, with_rescue_cost
from potion_envs.parks.words.scores import ending
from potion_envs.parks.words.things import (
    payment_marks,
    picks_in_order,
    prompt,
    status,
    time_of_day,
)

_BAND_HEIGHT, _CRITICAL_HEIGHT = 152, 138
_TRAY_WIDTH, _MIDDLE = PLATE_WIDTH, PLATE_WIDTH / 2
_BESIDE_BUTTON = 304  # the tray's width, less its button's
_CRITICAL_SHOWN = 5


def band(view: View) -> Row:
    tray, coop = list(_tray(view)), view["coop"]
    if "done" in view["legal"]:
        words = "Pass" if view["phase"] in ("gather", "draft") else "End turn"
        tray.append(button("done", _TRAY_WIDTH - 6, 27, words))
    panels = [Panel(_TRAY_WIDTH, "".join(tray))]
    for slot, card in enumerate(view["field"]):
        pile = f" · pile of {coop['pile_sizes'][slot]}" if coop else ""
        label = text(2, -13, f"Field {slot}{pile}", 13, CHALK, bold=True)
        drawn = card_place(f"field:{slot}", card, view["biomes"])
        panels.append(Panel(CARD_STEP, at(4, 30, label, drawn)))
    if coop:
        stack = _stack("For rescues", coop["experiments_left"], "experiment")
    else:
        stack = spot("deck", "The deck", _stack("Deck", view["deck_size"], "card"))
    if "clear field" in view["legal"]:
        stack += button("clear", 166, -3, "Clear field")
    panels.append(Panel(TALLY_WIDTH, at(8, 30, stack)))
    return Row(_BAND_HEIGHT, panels, WELL, pinned=True, order=[0, 2, 2, 2, 2])


def _stack(label: str, size: int, thing: str) -> str:
    backs = [
        rect(3 * layer, 3 * layer, 160, CARD_HEIGHT - 6, "#5b3f27", stroke=PAPER, stroke_width=1.5)
        for layer in reversed(range(min(size, 3)))
    ]
    emblem = paw(80, 42, GOLD, 2.2) if size else ""
    count = text(80, 86, counted(size, thing), 15, PAPER, anchor="middle", bold=True)
    return text(2, -13, label, 13, CHALK, bold=True) + "".join(backs) + emblem + count


def _tray(view: View) -> Iterator[str]:
    if view["over"]:
        return _notice("Game over", f"{ending(view)} {status(view)}.".strip())
    if view["dice"]:
        return _dice(view)
    if view["phase"] == "draft":
        return _pot(view)
    if view["payment"]:
        return _payment(view)
    if view["swap"]:
        return _swap(view)
    if view["coop"] and view["phase"] in ("visit", "heal"):
        return _biomes(view)
    words = prompt(view) if view["legal"] else f"{status(view)}."
    return _notice(time_of_day(view).capitalize(), words)


def _title(words: str) -> str:
    return text(12, 16, words, 13, CHALK, bold=True, room=_TRAY_WIDTH - 110)


def _notice(title: str, words: str) -> Iterator[str]:
    yield _title(title)
    yield paragraph(_MIDDLE, 98, wrapped(words, 18, _TRAY_WIDTH - 40, 4), 18, 24, PAPER)


def _dice(view: View) -> Iterator[str]:
    yield _title(
        f"Dice. Taken: {view['taken']}" if view["taken"] else "Dice: everyone takes up to two"
    )
    for die, face in enumerate(view["dice"]):
        cube = rect(-34, -31, 68, 68, "#b9ae96", 14) + rect(-34, -35, 68, 68, PAPER, 14)
        body = at(0, 0, cube, requirement(face, 0, -1, 24), turn=(-6, 4, -2, 7)[die])
        label = text(0, 50, face, 13, CHALK, anchor="middle", room=90)
        yield at(centred(_MIDDLE, 4, 94)[die], 90, spot(f"die:{die}", f"{face} die", body, label))


def _pot(view: View) -> Iterator[str]:
    picks = picks_in_order(view)
    yield _title(f"Pot: pick {view['pick'] + 1} of {len(picks)}. The seats pick in this order:")
    for pick, seat in enumerate(picks):
        x, now = centred(_BESIDE_BUTTON / 2 + 8, len(picks), 30)[pick], pick == view["pick"]
        gone = pick < view["pick"] or view["seats"][seat]["acted"]
        label = "you" if is_reader(view, seat) else seat
        yield rect(x - 14, 31, 28, 20, GOLD if now else "#1f4533" if gone else CHALK, 10)
        yield text(x, 41, label, 13, CHALK if gone and not now else INK, anchor="middle", bold=now)
    yield path("M22 57H374V110q0 38-42 38H64q-42 0-42-38Z", "#d9c49a", stroke="#6b4426")
    rows = [row for row in (view["pot"][:5], view["pot"][5:]) if row]
    for y, row in zip(centred(105, len(rows), 43), rows, strict=True):
        for x, colour in zip(centred(_MIDDLE, len(row), 60), row, strict=True):
            bottle = flask(PALETTE[colour], x, y, 0.95)
            yield spot(f"pot:{colour}", f"{colour} potion in the pot", bottle)


def _payment(view: View) -> Iterator[str]:
    card = card_being_paid(view)
    yield _title(
        f"{'Rescuing' if view['payment']['owner'] is None else 'Paying for'} {card['name']}"
    )
    for label, y, symbols in (
        ("Cost", 60, card["potions"]),
        ("Paid", 112, view["payment"]["paid"]),
    ):
        yield text(14, y, label, 15, PAPER)
        for place, symbol in enumerate(symbols):
            yield requirement(symbol, 80 + 39 * place, y, 17)


def _swap(view: View) -> Iterator[str]:
    yield _title(f"Offered to {seat_name(view, view['swap']['receiver'])}, for a potion in return")
    yield flask(PALETTE[view["swap"]["colour"]], _MIDDLE, 90, 2)


def _biomes(view: View) -> Iterator[str]:
    yield _title("Biomes: heal and share where you visit")
    step = min(40, 118 / len(view["biomes"]))
    for number, biome in enumerate(view["biomes"]):
        here = [n for n, seat in enumerate(view["seats"]) if seat["visiting"] == number]
        others = [str(seat) for seat in here if not is_reader(view, seat)]
        visitors = ["you"] * (len(others) < len(here))
        visitors += [f"seat{'s' * (len(others) > 1)} {', '.join(others)}"] * bool(others)
        y = 32 + step * (number + 0.5)
        yield spot(
            f"biome:{number}",
            biome,
            rect(10, y - step / 2 + 1, _BESIDE_BUTTON - 4, step - 3, BIOME_SHADES[number][1]),
            paw(28, y, BIOME_SHADES[number][0], 0.8),
            text(46, y, biome, 15, bold=True, room=130),
            text(_BESIDE_BUTTON, y, in_a_row(visitors), 13, anchor="end"),
        )


def critical_row(view: View) -> Row:
    cases = view["coop"]["critical"]
    more = len(cases) - _CRITICAL_SHOWN
    words = "Anyone can rescue these, from any biome, at the cost shown."
    words = f"These five, and {more} more." if more > 0 else words if cases else "No animal is."
    label = text(12, 24, "CRITICAL", 19, "#ffb0a6", bold=True)
    for number, line in enumerate(wrapped(words, 14, CARD_STEP - 24, 4)):
        label += text(12, 54 + 19 * number, line, 14, CHALK)
    panels = [Panel(CARD_STEP, label)]
    for place, case in enumerate(cases[:_CRITICAL_SHOWN]):
        card = with_rescue_cost(case)
        marks = ["CRITICAL", *payment_marks(view, card, None, place)]
        drawn = card_place(
            f"critical:{place}", card, view["biomes"], marks, remark(view, card, None)
        )
        panels.append(Panel(CARD_STEP, at(4, 9, drawn)))
    order = [1] + [0] * (len(panels) - 1) if view["phase"] == "visit" else [1]
    return Row(_CRITICAL_HEIGHT, panels, WELL, vacant=not cases, order=order)
