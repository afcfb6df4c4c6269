"""A view of Poison as a picture: the seats along the top, the cauldrons, and the hand."""

from collections.abc import Iterator

from potion_envs.drawing.display import Names, counted, seat_label
from potion_envs.drawing.furniture import CHALK, MARGIN, WIDTH, board, pill, table, well
from potion_envs.drawing.svg import (
    FAINT_INK,
    GOLD,
    INK,
    PAPER,
    at,
    circle,
    document,
    ellipse,
    path,
    rect,
    spot,
    text,
)
from potion_envs.drawing.tokens import symbol
from potion_envs.engine.structs import View
from potion_envs.poison.state import POISON_PENALTY
from potion_envs.poison.words import PALETTE, is_immune, penalty, status, suit_and_value

HEIGHT = 760
_FELT = "#33305e"
_CARD_WIDTH, _CARD_HEIGHT = 62, 92
_SEAT_WIDTH, _SEAT_HEIGHT = 184, 168
_IRON = "#17161d"


def picture(view: View, names: Names = None) -> str:
    parts = [
        *table(HEIGHT, _FELT, "Poison", status(view)),
        text(130, 40, f"Round {view['round'] + 1} of {view['rounds']}", 17, CHALK),
    ]
    players = len(view["scores"])
    step = min(240, (WIDTH - 2 * MARGIN - _SEAT_WIDTH) / (players - 1))
    for seat in range(players):
        left = (WIDTH - _SEAT_WIDTH) / 2 + (seat - (players - 1) / 2) * step
        parts.append(at(left, 72, *_seat(view, seat, names)))
    for place, cauldron in enumerate(view["cauldrons"]):
        title = f"Cauldron {place}, total {cauldron['total']}"
        pot = spot(f"cauldron:{place}", title, *_cauldron(cauldron, place, view["limit"]))
        parts.append(at(WIDTH / 2 + (place - 1) * 380, 384, pot))
    rules = (
        f"Go over {view['limit']} and you take the cauldron's cards. Each costs 1 point and a "
        f"poison {POISON_PENALTY}, but a colour is free for whoever alone has the most of it."
    )
    parts += [*_hand(view), text(WIDTH / 2, HEIGHT - 29, rules, 14, CHALK, anchor="middle")]
    return document(WIDTH, HEIGHT, "A game of Poison", parts)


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
    yield board(_SEAT_WIDTH, _SEAT_HEIGHT, seat == view["turn"] or seat in view["winners"])
    yield text(10, 20, seat_label(view, seat, names), 16, bold=True, room=_SEAT_WIDTH - 20)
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
        yield pill(_SEAT_WIDTH - 10, -2, "dealer", 11, _IRON, PAPER, anchor="end")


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
        yield pill(0, 29, "most", 10, _IRON, GOLD)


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
    yield text(0, 66, cauldron["total"], 50, PAPER, anchor="middle", bold=True)
    if colour:
        yield symbol(PALETTE[colour], -54, 66, 13, brew) + symbol(PALETTE[colour], 54, 66, 13, brew)
    for notch in range(limit):
        fill = brew if notch < cauldron["total"] else "#3a3848"
        yield rect(1 - 5 * limit + 10 * notch, 96, 8, 10, fill, 2)
    yield text(0, 120, f"room for {limit - cauldron['total']}", 14, CHALK, anchor="middle")
    label = f"Cauldron {place}: {colour or 'no colour yet'}"
    yield text(0, 186, label, 15, CHALK, anchor="middle", bold=True)
    for number, card in enumerate(cards):
        offset = number - (len(cards) - 1) / 2
        drawn = _card(card, covered=number < len(cards) - 1)
        yield at(38 * offset, -78 + offset**2, drawn, turn=3 * offset)


def _hand(view: View) -> Iterator[str]:
    yield well(MARGIN, 588, WIDTH - 2 * MARGIN, 126)
    hand = view["hand"]
    if not hand:
        words = "A spectator sees no hands" if hand is None else "No cards left in hand"
        words = f"Game over. {status(view)}." if view["over"] else words
        yield text(WIDTH / 2, 651, words, 22, CHALK, anchor="middle")
        return
    yield text(MARGIN + 14, 601, f"Hand of seat {view['seat']}", 13, CHALK, bold=True)
    for number, card in enumerate(hand):
        x = WIDTH / 2 + (number - (len(hand) - 1) / 2) * (_CARD_WIDTH + 5)
        yield at(x, 660, spot(f"card:{card}", card, _card(card)))
