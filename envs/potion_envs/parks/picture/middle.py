"""What the players of Parks & Potions share: the tray, the field, the CRITICAL row, the supply."""

from collections.abc import Iterator
from functools import cache

from potion_envs.drawing.display import counted, in_a_row
from potion_envs.drawing.furniture import CHALK, MARGIN, WIDTH, well
from potion_envs.drawing.lettering import wrapped
from potion_envs.drawing.svg import GOLD, INK, PAPER, at, path, rect, spot, text
from potion_envs.drawing.tokens import flask
from potion_envs.engine.structs import View
from potion_envs.parks.cards import COLOURS, ICONS
from potion_envs.parks.moves import INGREDIENTS, PRODUCT, TRADE_SECONDARIES
from potion_envs.parks.picture.cards import (
    BIOME_SHADES,
    CARD_HEIGHT,
    CARD_STEP,
    CARD_WIDTH,
    card_place,
    extract,
    paw,
    requirement,
)
from potion_envs.parks.picture.seats import CARDS_LEFT
from potion_envs.parks.potions import unpacked
from potion_envs.parks.words.colours import PALETTE
from potion_envs.parks.words.scores import ending
from potion_envs.parks.words.things import card_being_paid, covered, prompt, status

BAND_HEIGHT, CRITICAL_HEIGHT, SUPPLY_HEIGHT = 152, 138, 86
_TRAY_WIDTH = CARDS_LEFT - MARGIN - 16
_CRITICAL_SHOWN = 5


def band_parts(view: View, top: float) -> Iterator[str]:
    yield at(MARGIN, top, well(0, 0, _TRAY_WIDTH, BAND_HEIGHT), *_tray(view))
    yield well(CARDS_LEFT - 8, top, WIDTH - MARGIN - CARDS_LEFT + 8, BAND_HEIGHT)
    coop = view["coop"]
    for slot, card in enumerate(view["field"]):
        pile = f" · pile of {coop['pile_sizes'][slot]}" if coop else ""
        label = text(2, -13, f"Field {slot}{pile}", 13, CHALK, bold=True)
        drawn = card_place(f"field:{slot}", card, view["biomes"])
        yield at(CARDS_LEFT + slot * CARD_STEP, top + 28, label, drawn)
    if coop:
        stack = _stack("For rescues", coop["experiments_left"], "experiment")
    else:
        stack = spot("deck", "The deck", _stack("Deck", view["deck_size"], "card"))
    yield at(CARDS_LEFT + 3 * CARD_STEP + 4, top + 28, stack)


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
    return _notice(f"Seat {view['turn']}", prompt(view))


def _title(words: str) -> str:
    return text(12, 15, words, 13, CHALK, bold=True, room=_TRAY_WIDTH - 24)


def _spread(place: int, count: int, step: float) -> float:
    return _TRAY_WIDTH / 2 + (place - (count - 1) / 2) * step


def _notice(title: str, words: str) -> Iterator[str]:
    yield _title(title)
    lines = wrapped(words, 18, _TRAY_WIDTH - 40, 4)
    for number, line in enumerate(lines):
        y = 82 + (number - (len(lines) - 1) / 2) * 25
        yield text(_TRAY_WIDTH / 2, y, line, 18, PAPER, anchor="middle")


def _dice(view: View) -> Iterator[str]:
    taken = f" Taken: {view['taken']}." if view["taken"] else ""
    yield _title(f"Dice: everyone takes up to two potions.{taken}")
    for die, face in enumerate(view["dice"]):
        cube = rect(-34, -31, 68, 68, "#b9ae96", 14) + rect(-34, -35, 68, 68, PAPER, 14)
        body = at(0, 0, cube, requirement(face, 0, -1, 24), turn=(-6, 4, -2, 7)[die])
        label = text(0, 55, face, 13, CHALK, anchor="middle", room=88)
        yield at(_spread(die, 4, 92), 76, spot(f"die:{die}", f"{face} die", body, label))


def _pot(view: View) -> Iterator[str]:
    yield _title(f"Pot: pick {view['pick'] + 1} of {2 * len(view['seats'])}, round and back again")
    bowl = "M16 32H368V100q0 42-42 42H58q-42 0-42-42Z"
    yield path(bowl, "#d9c49a", stroke="#6b4426", stroke_width=4)
    rows = [row for row in (view["pot"][:5], view["pot"][5:]) if row]
    for number, row in enumerate(rows):
        y = 90 + (number - (len(rows) - 1) / 2) * 49
        for place, colour in enumerate(row):
            bottle = flask(PALETTE[colour], _spread(place, len(row), 60), y, 1.05)
            yield spot(f"pot:{colour}", f"{colour} potion in the pot", bottle)


def _payment(view: View) -> Iterator[str]:
    card = card_being_paid(view)
    yield _title(f"Paying for {card['name']}")
    for label, y, symbols in (
        ("Cost", 60, card["potions"]),
        ("Paid", 112, view["payment"]["paid"]),
    ):
        yield text(14, y, label, 15, PAPER)
        for place, symbol in enumerate(symbols):
            yield requirement(symbol, 80 + 39 * place, y, 17)


def _swap(view: View) -> Iterator[str]:
    yield _title(f"Offered to seat {view['swap']['receiver']}, for a potion in return")
    yield flask(PALETTE[view["swap"]["colour"]], _TRAY_WIDTH / 2, 90, 2)


def _biomes(view: View) -> Iterator[str]:
    yield _title("Biomes: heal, and share potions, where you visit")
    step = min(40, 120 / len(view["biomes"]))
    for number, biome in enumerate(view["biomes"]):
        seats = [str(n) for n, seat in enumerate(view["seats"]) if seat["visiting"] == number]
        visitors = f"seat{'s' * (len(seats) > 1)} {in_a_row(seats)}" if seats else ""
        y = 28 + step * (number + 0.5)
        yield spot(
            f"biome:{number}",
            biome,
            rect(10, y - step / 2 + 1, _TRAY_WIDTH - 20, step - 3, BIOME_SHADES[number][1]),
            paw(28, y, BIOME_SHADES[number][0], 0.8),
            text(46, y, biome, 15, bold=True, room=180),
            text(_TRAY_WIDTH - 20, y, visitors, 13, anchor="end"),
        )


def critical_parts(view: View, top: float) -> Iterator[str]:
    """A CRITICAL animal shows the cost of the experiment that lies on it."""
    cases = view["coop"]["critical"]
    yield well(MARGIN, top, WIDTH - 2 * MARGIN, CRITICAL_HEIGHT)
    yield text(MARGIN + 12, top + 24, "CRITICAL", 19, "#ffb0a6", bold=True)
    more = len(cases) - _CRITICAL_SHOWN
    words = "Anyone can rescue these, from any biome, at the cost shown."
    words = f"These five, and {more} more." if more > 0 else words
    for number, line in enumerate(wrapped(words, 14, CARD_WIDTH - 20, 4)):
        yield text(MARGIN + 12, top + 54 + 19 * number, line, 14, CHALK)
    if not cases:
        middle = top + CRITICAL_HEIGHT / 2
        yield text(WIDTH / 2, middle, "No animal is CRITICAL", 18, CHALK, anchor="middle")
    for place, case in enumerate(cases[:_CRITICAL_SHOWN]):
        cost = case["experiment"]["potions"] if case["experiment"] else []
        card = {**case["animal"], "potions": cost}
        drawn = card_place(f"critical:{place}", card, view["biomes"], ["CRITICAL"])
        yield at(MARGIN + CARD_STEP * (place + 1), top + 9, drawn)


@cache
def supply(top: float) -> str:
    """The nine colours by name, the icons that cover them, and the mixing guide."""
    parts = [rect(0, 0, WIDTH - 2 * MARGIN, SUPPLY_HEIGHT, "#d9c49a", 12)]
    for tier, icon in enumerate(ICONS[:-1]):
        left = 12 + 186 * tier
        parts += [requirement(icon, left + 22, 15, 10), _label(left + 38, 15, icon)]
        for place, colour in enumerate(covered(icon)):
            x = left + 28 + 54 * place
            name = text(x, 77, colour, 12, anchor="middle")
            parts.append(
                spot(
                    f"supply:{colour}",
                    f"{colour} supply",
                    flask(PALETTE[colour], x, 51, 0.95),
                    name,
                )
            )
    parts += [requirement("any", 580, 15, 10), _label(596, 15, "any colour")]
    bucket = path("M-14-10h28l-3 26h-22ZM-17-16h34v4h-34ZM-5-20h10v4H-5Z", "#6f6558", stroke=INK)
    parts.append(
        at(616, 52, spot("bin", "Discard", bucket, text(0, 25, "discard", 12, anchor="middle")))
    )
    parts += _mixing_guide(700)
    return at(MARGIN, top, *parts)


def _label(x: float, y: float, words: str) -> str:
    return text(x, y, words.replace("-", " "), 13, bold=True)


def _mixing_guide(left: float) -> Iterator[str]:
    mixes = [
        [COLOURS[colour] for colour in (*unpacked(int(INGREDIENTS[move])), PRODUCT[move])]
        for move in range(TRADE_SECONDARIES)
    ]
    _, secondary, specialty, anything = ICONS
    trades = [[secondary, secondary, specialty], [specialty, specialty, anything]]
    for label, y, recipes in (("Mix", 24, mixes), ("Trade", 62, trades)):
        yield _label(left, y, label)
        for number, recipe in enumerate(recipes):
            x = left + 60 + 134 * number
            yield from (requirement(each, x + 42 * n, y, 12) for n, each in enumerate(recipe))
            yield from (
                text(x + 21 + 42 * n, y, sign, 16, anchor="middle") for n, sign in enumerate("+=")
            )
    yield extract(left + 328, 62) + text(left + 349, 62, "=", 16, anchor="middle")
    yield requirement(anything, left + 370, 62, 12)
