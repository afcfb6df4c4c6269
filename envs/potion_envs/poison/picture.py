"""A view of Poison as a scene: the seats along the top, the cauldrons, and the hand."""

from collections.abc import Iterator

from potion_envs.drawing.display import Names, counted, seat_label
from potion_envs.drawing.furniture import BOARD, CHALK, LIT_BOARD, WELL, heading, notes, pill
from potion_envs.drawing.scene import Panel, Row, Scene
from potion_envs.drawing.svg import (
    FAINT_INK,
    GOLD,
    INK,
    PAPER,
    at,
    circle,
    ellipse,
    path,
    rect,
    spot,
    text,
)
from potion_envs.drawing.tokens import symbol
from potion_envs.engine.structs import View
from potion_envs.poison.state import POISON_PENALTY
from potion_envs.poison.words import PALETTE, hand_title, is_immune, penalty, status, suit_and_value

_FELT = "#33305e"
_CARD_WIDTH, _CARD_HEIGHT = 62, 92
_SEAT_WIDTH, _SEAT_HEIGHT = 184, 168
_CAULDRON_WIDTH = 260
# Large, so that three cauldrons can shrink to a phone's width.
_CAULDRON_TEXT = 24
_IRON = "#17161d"
_RULES = (
    "Go over {limit} and you take the cauldron's cards.",
    f"Each costs 1 point, and a poison {POISON_PENALTY}.",
    "A colour is free for whoever alone has the most of it.",
)


def scene(view: View, names: Names = None) -> Scene:
    seats = [
        Panel(_SEAT_WIDTH + 8, at(4, 10, *_seat(view, seat, names)))
        for seat in range(len(view["scores"]))
    ]
    cauldrons = []
    for place, cauldron in enumerate(view["cauldrons"]):
        title = f"Cauldron {place}, total {cauldron['total']}"
        pot = spot(f"cauldron:{place}", title, *_cauldron(cauldron, place, view["limit"]))
        cauldrons.append(Panel(_CAULDRON_WIDTH, at(_CAULDRON_WIDTH / 2, 126, pot), _CAULDRON_TEXT))
    holder = text(100, 7, hand_title(view) if view["hand"] else "", 13, CHALK, anchor="middle")
    time = f"Round {view['round'] + 1} of {view['rounds']}"
    own_first = [1 if seat == view["seat"] else 2 for seat in range(len(seats))]
    rows = [
        heading("Poison", time, status(view)),
        Row(_SEAT_HEIGHT + 14, seats, spread=True, order=own_first),
        Row(322, cauldrons, spread=True),
        Row(14, [Panel(200, holder)]),
        Row(102, list(_hand(view)), WELL),
        notes([(rule.format(limit=view["limit"]), CHALK) for rule in _RULES])._replace(order=[3]),
    ]
    return Scene("A game of Poison", time, _FELT, rows)


def _card(name: str, covered: bool = False) -> str:
    """Drawn around its centre, and readable when only its left half shows."""
    suit, value = suit_and_value(name)
    paint = PALETTE[suit]
    left, top = -_CARD_WIDTH / 2, -_CARD_HEIGHT / 2
    return (
        rect(left, top, _CARD_WIDTH, _CARD_HEIGHT, PAPER, 7, stroke=INK)
        + rect(left + 3, top + 3, _CARD_WIDTH - 6, _CARD_HEIGHT - 6, paint.fill, 5)
        + text(left + 16, top + 19, value, 26, paint.mark, anchor="middle", bold=True)
        + symbol(paint, left + 16, top + 44, 8)
        + ("" if covered else symbol(paint, 9, 24, 15))
    )


def _seat(view: View, seat: int, names: Names) -> Iterator[str]:
    label = seat_label(view, seat, names)
    lit = seat == view["turn"] or seat in view["winners"]
    fill, edge = (LIT_BOARD, GOLD) if lit else (BOARD, None)
    board = rect(0, 0, _SEAT_WIDTH, _SEAT_HEIGHT, fill, 12, stroke=edge, stroke_width=5)
    yield spot(f"seat:{seat}", label, board)
    yield text(10, 20, label, 16, bold=True, room=_SEAT_WIDTH - 20)
    size = view["hand_sizes"][seat]
    for card in range(size):
        yield rect(10 + 4.5 * card, 36, 20, 28, "#55489a", 3, stroke=PAPER)
    yield text(10, 75, counted(size, "card"), 12, FAINT_INK)
    yield text(174, 50, view["scores"][seat], 25, anchor="end", bold=True, room=66)
    yield text(174, 75, "score", 12, FAINT_INK, anchor="end")
    piles = view["captured"]
    for place, (suit, count) in enumerate(piles[seat].items()):
        yield at(29 + 42 * place, 108, *_pile(suit, count, is_immune(piles, seat, suit)))
    stake = f"captured cards cost {penalty(piles, seat)}"
    yield text(_SEAT_WIDTH / 2, 155, stake, 12, FAINT_INK, anchor="middle")
    if seat == view["dealer"]:
        yield pill(_SEAT_WIDTH - 10, 0, "dealer", 12, _IRON, PAPER, anchor="end")


def _pile(suit: str, count: int, immune: bool) -> Iterator[str]:
    paint = PALETTE[suit]
    if not count:
        yield rect(-17, -22, 34, 45, "none", 5, stroke="#b3a78d", stroke_dasharray="3 3")
        yield symbol(paint, 0, 0, 8, "#b3a78d")
        return
    yield rect(-17, -22, 34, 45, paint.fill, 5, stroke=INK)
    yield symbol(paint, 0, 12, 7)
    yield text(0, -6, count, 18, paint.mark, anchor="middle", bold=True)
    if immune:
        yield pill(0, 29, "most", 12, _IRON, GOLD)


def _cauldron(cauldron: View, place: int, limit: int) -> Iterator[str]:
    """Drawn around the middle of its rim, with its cards fanned out above."""
    colour, cards = cauldron["colour"], cauldron["cards"]
    brew = PALETTE[colour].fill if colour else PALETTE["poison"].fill if cards else "#4a4858"
    yield ellipse(0, 160, 112, 13, "#000", fill_opacity=0.3)
    yield path("M-66 118-84 160h20l24-26M66 118 84 160H64L40 134", _IRON)
    flames = "M-50 162q-16-20 2-42 4 16 14 16 4-22 34-26 30 4 34 26 10 0 14-16 18 22 2 42Z"
    yield path(flames, "#f58a24")
    yield path("M-28 162q-6-14 8-28h40q14 14 8 28Z", GOLD)
    for side in (-1, 1):
        yield circle(side * 112, 44, 15, "none", stroke="#8d8aa0", stroke_width=5)
    yield path("M-92 6C-140 70-96 144 0 144S140 70 92 6Z", _IRON, stroke="#5d5a72", stroke_width=2)
    yield path("M-90 48q-10 34 14 60", "none", stroke="#45435a", stroke_width=6)
    yield ellipse(0, 0, 106, 25, "#5d5a72")
    yield ellipse(0, 0, 94, 17, brew)
    for x, y, radius in ((-58, -2, 5), (-20, 6, 3.5), (26, 2, 6), (62, -3, 4))[: len(cards)]:
        yield circle(x, y, radius, "#fff", fill_opacity=0.45)
    yield text(0, 56, cauldron["total"], 50, PAPER, anchor="middle", bold=True)
    if colour:
        yield symbol(PALETTE[colour], -54, 56, 13, brew) + symbol(PALETTE[colour], 54, 56, 13, brew)
    for notch in range(limit):
        fill = brew if notch < cauldron["total"] else "#3a3848"
        yield rect(1 - 5 * limit + 10 * notch, 83, 8, 10, fill, 2)
    room = f"room for {limit - cauldron['total']}"
    yield text(0, 110, room, _CAULDRON_TEXT, CHALK, anchor="middle")
    label = f"Cauldron {place}: {colour}" if colour else f"Cauldron {place}"
    yield text(0, 182, label, _CAULDRON_TEXT, CHALK, anchor="middle")
    step = min(38, (_CAULDRON_WIDTH - _CARD_WIDTH - 16) / max(1, len(cards) - 1))
    for number, card in enumerate(cards):
        offset = step * (number - (len(cards) - 1) / 2)
        drawn = _card(card, covered=number < len(cards) - 1)
        yield at(offset, -76 + (offset / 38) ** 2, drawn, turn=offset / 13)


def _hand(view: View) -> Iterator[Panel]:
    hand = view["hand"]
    if not hand:
        words = "A spectator sees no hands" if hand is None else "No cards left in hand"
        words = "Game over" if view["over"] else words
        yield Panel(300, text(150, 51, words, 22, CHALK, anchor="middle"))
    for card in hand or ():
        # A card could shrink further and stay legible, but would be hard to touch.
        yield Panel(_CARD_WIDTH + 5, at(33.5, 51, spot(f"card:{card}", card, _card(card))), 13.5)
