"""Poison in plain Python, written apart from the engine so that each can check the other."""

from collections import Counter
from itertools import cycle

COLOURS = ["red", "blue", "yellow"]
VALUES = {
    "zaubertraenke": [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7],
    "classic": [1, 1, 1, 2, 2, 2, 4, 4, 5, 5, 5, 7, 7, 7],
}


def full_deck(edition):
    if edition == "mini":
        return ["red 7"] * 3 + ["blue 2"] + ["blue 7"] * 2 + ["poison"] * 2
    return [f"{colour} {value}" for colour in COLOURS for value in VALUES[edition]] + ["poison"] * 8


def colour_of(card):
    return card.split()[0]


def value_of(card):
    return 4 if card == "poison" else int(card.split()[1])


def penalties(piles):
    """Each seat's penalty points for one round's captured cards."""
    counts = [Counter(colour_of(card) for card in pile) for pile in piles]
    result = []
    for seat, mine in enumerate(counts):
        others = counts[:seat] + counts[seat + 1 :]
        points = 2 * mine["poison"]
        for colour in COLOURS:
            immune = all(mine[colour] > other[colour] for other in others)
            if not immune:
                points += mine[colour]
        result.append(points)
    return result


class NaivePoison:
    """A match. `deal(round_index)` gives a round's hands by seat, and is called on first need."""

    def __init__(self, players, edition, rounds, dealer, deal, limit=None, deck=None):
        self.players = players
        self.edition = edition
        self.rounds = rounds or (1 if edition == "mini" else players)
        self.limit = limit or (9 if edition == "mini" else 13)
        self.deck = deck or full_deck(edition)
        self.dealer = dealer
        self.deal = deal
        self.round = 0
        self.scores = [0] * players
        self.over = False
        self.winners = set()
        self.start_round()

    def legal(self):
        if self.over:
            return set()
        if self.hands is None:
            self.take_deal()
        return {
            f"{card} in {cauldron}"
            for card in self.hands[self.turn]
            for cauldron in self.cauldrons_for(card)
        }

    def play(self, name):
        if name not in self.legal():
            raise ValueError(f"{name!r} is not legal")
        card, number = name.split(" in ")
        cauldron = self.cauldrons[int(number)]
        self.hands[self.turn].remove(card)
        if sum(value_of(held) for held in cauldron) + value_of(card) > self.limit:
            self.piles[self.turn].extend(cauldron)
            cauldron.clear()
        cauldron.append(card)
        self.plays.append([self.turn, name])
        if any(self.hands):
            self.turn = (self.turn + 1) % self.players
        else:
            self.end_round()

    def cauldrons_for(self, card):
        if card == "poison":
            return [0, 1, 2]
        if self.edition != "classic":
            return [COLOURS.index(colour_of(card))]
        colours = [{colour_of(held) for held in cards} - {"poison"} for cards in self.cauldrons]
        matching = [number for number in range(3) if colour_of(card) in colours[number]]
        return matching or [number for number in range(3) if not colours[number]]

    def start_round(self):
        self.hands = None
        self.plays = []
        self.cauldrons = [[], [], []]
        self.piles = [[] for _ in range(self.players)]
        self.turn = (self.dealer + 1) % self.players

    def take_deal(self):
        hands = [list(hand) for hand in self.deal(self.round)]
        round_the_table = [(self.dealer + 1 + step) % self.players for step in range(self.players)]
        while len(round_the_table) < (4 if self.edition == "classic" else 3):
            round_the_table.append("spare hand")
        receivers = [receiver for receiver, _ in zip(cycle(round_the_table), self.deck)]
        sizes = [receivers.count(seat) for seat in range(self.players)]
        assert [len(hand) for hand in hands] == sizes, f"hand sizes should be {sizes}: {hands}"
        extra = Counter(card for hand in hands for card in hand) - Counter(self.deck)
        assert not extra, f"the deck does not hold {extra}"
        self.hands = hands

    def end_round(self):
        lost = penalties(self.piles)
        self.scores = [self.scores[seat] - lost[seat] for seat in range(self.players)]
        self.round += 1
        if self.round == self.rounds:
            self.over = True
            best = max(self.scores)
            self.winners = {seat for seat in range(self.players) if self.scores[seat] == best}
        else:
            self.dealer = (self.dealer + 1) % self.players
            self.start_round()
