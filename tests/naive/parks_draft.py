"""Drafting mode: a snake draft from a pot in place of each roll, and a bag that can run short."""

from collections import Counter
from functools import partial

from .parks_base import BaseGame
from .parks_potions import COLOURS, contains


class DraftGame(BaseGame):
    """`rolled` is the pot, or None between drafts."""

    def bag(self):
        bag = Counter(COLOURS * 15)
        for player in self.seats:
            bag.subtract(player.potions)
        bag.subtract(self.rolled or [])
        return bag

    def supply(self):
        bag = self.bag()
        return [colour for colour in COLOURS if bag[colour] > 0]

    def begin_roll(self):
        self.begin("drafting")
        self.waiting = self.waiting + self.waiting[::-1]
        self.taken = []
        self.conjuring = False

    def pot(self):
        if self.rolled is None:
            drawn = list(self.roll(self.rolls_finished))
            assert len(drawn) == 2 * self.players, f"a pot has two potions a player: {drawn}"
            assert contains(self.bag(), drawn), f"the bag cannot supply {drawn}"
            self.rolled = drawn
        return self.rolled

    def drafting_moves(self):
        pot = self.pot()
        moves = self.free_actions()
        moves["done"] = self.end_gathering_turn
        is_first_pick = self.waiting.count(self.turn) == 2
        if self.player.can_use("conjurer") and is_first_pick:
            moves["conjure"] = self.conjure
        if self.player.has_room():
            if self.conjuring:
                for colour in self.supply():
                    moves[f"take {colour}"] = partial(self.take_potion, colour)
            else:
                for colour in pot:
                    moves[f"take {colour}"] = partial(self.pick, colour)
        return moves

    def conjure(self):
        super().conjure()
        self.waiting = [self.turn] + [seat for seat in self.waiting if seat != self.turn]

    def pick(self, colour):
        self.rolled.remove(colour)
        self.player.potions.append(colour)
        self.end_gathering_turn()
