"""Poison's moves, events and scores in plain words."""

from functools import partial

from potion_envs.drawing.display import (
    Choice,
    counted,
    in_a_row,
    is_reader,
    seat_does,
    verdict,
    whose_turn,
)
from potion_envs.drawing.paints import DARK, PRIMARIES, SKULL, Paint, with_sign
from potion_envs.engine.structs import View
from potion_envs.poison.state import CARD_NAMES, POISON_PENALTY, SUIT_NAMES, value_of

Pile = dict[str, int]

PALETTE = PRIMARIES | {"poison": Paint("#5fb833", DARK, SKULL, 70)}
signed = partial(with_sign, PALETTE)


def suit_and_value(card: str) -> tuple[str, int]:
    return card.partition(" ")[0], value_of(CARD_NAMES.index(card))


def is_immune(piles: list[Pile], seat: int, suit: str) -> bool:
    others = (pile[suit] for other, pile in enumerate(piles) if other != seat)
    return suit != "poison" and piles[seat][suit] > max(others)


def penalty(piles: list[Pile], seat: int) -> int:
    return sum(_cost(piles, seat, suit) for suit in SUIT_NAMES)


def _cost(piles: list[Pile], seat: int, suit: str) -> int:
    each = POISON_PENALTY if suit == "poison" else 1
    return 0 if is_immune(piles, seat, suit) else each * piles[seat][suit]


def chapter(view: View) -> str:
    return f"Round {view['round'] + 1}"


def status(view: View) -> str:
    if view["over"]:
        return verdict(view)
    return f"{chapter(view)} is over" if view["turn"] is None else whose_turn(view, "play a card")


def prompt(view: View) -> str:
    limit = view["limit"]
    return f"Play a card into a cauldron. Go over {limit} and you take the cards that were in it."


def choices(view: View) -> list[Choice]:
    plays = [card_and_place(move) for move in view["legal"]]
    cards = [card for card, _ in plays]
    offered = []
    for move, (card, place) in zip(view["legal"], plays, strict=True):
        clicks = [f"card:{card}"] + [f"cauldron:{place}"] * (cards.count(card) > 1)
        words = f"Play {_play(view, move, 'overflows, and you take')}"
        offered.append(Choice(move, words, "Cards", [clicks]))
    return offered


def narration(before: View, move: str, after: View) -> str:
    return f"played {_play(before, move, 'overflowed, taking')}"


def hand_title(view: View) -> str:
    return "Your hand" if is_reader(view, view["seat"]) else f"Hand of seat {view['seat']}"


def card_and_place(move: str) -> tuple[str, int]:
    card, _, place = move.partition(" in ")
    return card, int(place)


def _play(view: View, move: str, overflow: str) -> str:
    card, place = card_and_place(move)
    cauldron = view["cauldrons"][place]
    total = cauldron["total"] + suit_and_value(card)[1]
    words = f"{signed(card)} into cauldron {place}"
    if total <= view["limit"]:
        return f"{words}, making {total}"
    suits = [suit_and_value(each)[0] for each in cauldron["cards"]]
    taken = [f"{suits.count(suit)} {signed(suit)}" for suit in SUIT_NAMES if suit in suits]
    return f"{words}: it {overflow} {in_a_row(taken)}"


def news(before: View, after: View) -> list[str]:
    if after["round"] == before["round"]:
        return []
    return [*_last_round(after, before["round"]), f"{chapter(after)} is next."]


def scoring(view: View) -> list[str]:
    if view["forfeited"] is not None:
        return [f"{verdict(view)}."]
    totals = ", ".join(
        f"you have {score}" if is_reader(view, seat) else f"seat {seat} has {score}"
        for seat, score in enumerate(view["scores"])
    )
    return [
        f"A captured card costs 1 point and a poison {POISON_PENALTY}. "
        "Whoever alone has the most cards of a colour is immune to it.",
        *_last_round(view, view["round"]),
        f"After {counted(view['rounds'], 'round')}, {totals}.",
        f"{verdict(view)}, with the fewest points lost.",
    ]


def _last_round(view: View, number: int) -> list[str]:
    piles = view["last_captured"]
    lines = [f"Round {number + 1} is scored."]
    for seat, pile in enumerate(piles):
        costs = [
            f"{_cost(piles, seat, suit)} for {count} {signed(suit)}"
            + " (immune)" * is_immune(piles, seat, suit)
            for suit, count in pile.items()
            if count
        ]
        lost = counted(penalty(piles, seat), "point")
        causes = ", ".join(costs) or "nothing captured"
        lines.append(f"{seat_does(view, seat, 'lose')} {lost}: {causes}.")
    return lines
