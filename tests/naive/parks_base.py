"""The base game, which the other modes amend.

`phase` names the method that lists the moves now open, each with the function that carries it
out. `waiting` holds the seats still to act in this phase, the one on turn first.
"""

from functools import partial

from .parks_player import Player
from .parks_potions import COLOURS, contains, covered_by, fit


class BaseGame:
    def __init__(self, players, cards, first, abilities, deck, roll, days=None, inventory=6):
        assert sorted(deck) == sorted(card["name"] for card in cards)
        self.players = players
        self.cards = {card["name"]: card for card in cards}
        self.biomes = list(dict.fromkeys(c["biome"] for c in cards if c["kind"] == "animal"))
        self.first = first
        self.seats = [Player(abilities[seat], inventory) for seat in range(players)]
        self.days = days
        self.roll = roll
        self.rolls_finished = 0
        self.rolled = None
        self.day = 1
        self.history = []
        self.over = False
        self.winners = set()
        self.rank = self.challenges = self.loss = None
        self.set_up(list(deck))

    # What callers see

    def legal(self):
        return set(self.moves())

    def play(self, name):
        moves = self.moves()
        if name not in moves:
            raise ValueError(f"{name!r} is not legal")
        self.history.append(name)
        moves[name]()

    @property
    def scores(self):
        if self.phase == "gathering":
            return list(self.scores_before_roll)
        return self.true_scores()

    def inventory(self, seat):
        return sorted(self.seats[seat].potions)

    def extracts(self, seat):
        return self.seats[seat].extracts

    def hand(self, seat):
        return list(self.seats[seat].hand)

    def parts(self, seat):
        return self.seats[seat].parts(self.biomes)

    # Turns

    @property
    def player(self):
        return self.seats[self.turn]

    def moves(self):
        return {} if self.over else getattr(self, f"{self.phase}_moves")()

    def clockwise_from(self, seat):
        return [(seat + step) % self.players for step in range(self.players)]

    def begin(self, phase):
        self.phase = phase
        self.waiting = self.clockwise_from(self.first)
        self.turn = self.first

    def next_seat(self):
        """End the turn, and say whether anyone is left to act in this phase."""
        self.waiting.pop(0)
        if self.waiting:
            self.turn = self.waiting[0]
        return bool(self.waiting)

    def supply(self):
        return COLOURS

    def free_actions(self):
        return self.player.free_actions(self.supply())

    # Set-up

    def set_up(self, deck):
        self.deck = deck
        for player in self.seats:
            player.hand = self.deal_three()
        self.field = self.deal_three()
        self.passed_slots = {}
        self.begin("passing")

    def deal_three(self):
        return [self.deck.pop(0) for _ in range(3)]

    def passing_moves(self):
        return {f"pass card {slot}": partial(self.pass_card, slot) for slot in range(3)}

    def pass_card(self, slot):
        self.passed_slots[self.turn] = slot
        if self.next_seat():
            return
        passed = [self.seats[seat].hand[self.passed_slots[seat]] for seat in range(self.players)]
        for giver, name in enumerate(passed):
            receiver = (giver + 1) % self.players
            self.seats[receiver].hand[self.passed_slots[receiver]] = name
        self.begin_roll()

    # Gathering

    def begin_roll(self):
        self.begin("gathering")
        self.scores_before_roll = self.true_scores()
        self.taken = []
        self.conjuring = False

    def dice(self):
        if self.rolled is None:
            self.rolled = list(self.roll(self.rolls_finished))
            assert len(self.rolled) == 4, f"a roll has four faces: {self.rolled}"
        return [covered_by(face) for face in self.rolled]

    def gathering_moves(self):
        dice = self.dice()
        moves = self.free_actions()
        moves["done"] = self.end_gathering_turn
        if self.player.can_use("conjurer") and not self.taken:
            moves["conjure"] = self.conjure
        if self.player.has_room():
            for colour in COLOURS:
                if self.conjuring or fit([*self.taken, colour], dice):
                    moves[f"take {colour}"] = partial(self.take_potion, colour)
        return moves

    def conjure(self):
        self.player.ability_used = True
        self.conjuring = True

    def take_potion(self, colour):
        self.player.potions.append(colour)
        self.taken.append(colour)
        if len(self.taken) == 2:
            self.end_gathering_turn()

    def end_gathering_turn(self):
        self.taken = []
        self.conjuring = False
        if self.next_seat():
            return
        self.rolled = None
        self.rolls_finished += 1
        if self.rolls_finished < 3 * self.day:
            self.begin_roll()
        else:
            self.begin_healing()

    # Healing

    def begin_healing(self):
        self.begin("healing")

    def healing_moves(self):
        moves = self.free_actions()
        if len(self.player.potions) <= self.player.inventory:
            moves["done"] = self.end_healing_turn
        for name, card, reward in self.things_to_pay_for():
            if self.player.payments(card):
                moves[name] = partial(self.begin_payment, card, reward)
        return moves

    def things_to_pay_for(self):
        """(move name, the card whose cost is due, what happens once it is paid) for each."""
        return [
            (f"complete card {slot}", self.cards[name], partial(self.complete, slot))
            for slot, name in enumerate(self.player.hand)
            if name is not None
        ]

    def begin_payment(self, card, reward):
        self.phase = "paying"
        self.ways_to_pay = self.player.payments(card)
        self.paid = []
        self.reward = reward
        if len(self.ways_to_pay) == 1:
            for colour in self.ways_to_pay[0]:
                self.pay(colour)

    def paying_moves(self):
        return {
            f"pay {colour}": partial(self.pay, colour)
            for colour in COLOURS
            if any(contains(way, [*self.paid, colour]) for way in self.ways_to_pay)
        }

    def pay(self, colour):
        self.player.potions.remove(colour)
        self.paid.append(colour)
        if sorted(self.paid) in self.ways_to_pay:
            self.phase = "healing"
            self.reward()

    def complete(self, slot):
        card = self.cards[self.player.hand[slot]]
        self.player.hand[slot] = None
        self.player.completed.append(card)
        if card["kind"] == "animal" and card["extract"]:
            self.player.extracts += 1

    def end_healing_turn(self):
        if self.next_seat():
            return
        if self.day == (self.days or (6 if self.players == 5 else 5)):
            self.finish()
        else:
            self.begin("refreshing")
            self.begin_refreshing_turn()

    # Refreshing

    def begin_refreshing_turn(self):
        self.held_over = [slot for slot in range(3) if self.player.hand[slot] is not None]
        self.moves_before_turn = len(self.history)
        self.finish_if_out_of_cards()

    def refreshing_moves(self):
        moves = {}
        if None in self.player.hand:
            for slot, name in enumerate(self.field):
                if name is not None:
                    moves[f"take field {slot}"] = partial(self.take_field, slot)
            if self.deck:
                moves["draw"] = self.draw
        else:
            moves["done"] = self.end_refreshing_turn
        if self.deck:
            for slot in self.held_over:
                moves[f"replace card {slot}"] = partial(self.replace, slot)
            if self.turn == self.first and len(self.history) == self.moves_before_turn:
                moves["clear field"] = self.clear_field
        return moves

    def take_field(self, slot):
        self.player.fill_lowest_slot(self.field[slot])
        self.field[slot] = self.deck.pop(0) if self.deck else None
        self.finish_if_out_of_cards()

    def draw(self):
        self.player.fill_lowest_slot(self.deck.pop(0))
        self.finish_if_out_of_cards()

    def replace(self, slot):
        self.held_over.remove(slot)
        self.deck.append(self.player.hand[slot])
        self.player.hand[slot] = self.deck.pop(0)

    def clear_field(self):
        self.deck.extend(self.field)
        self.field = self.deal_three()

    def end_refreshing_turn(self):
        if self.next_seat():
            self.begin_refreshing_turn()
        else:
            self.next_day()

    def next_day(self):
        for player in self.seats:
            player.end_day()
        self.day += 1
        self.first = (self.first + 1) % self.players
        self.begin_roll()

    # The end

    def true_scores(self):
        return [sum(self.parts(seat).values()) for seat in range(self.players)]

    def finish_if_out_of_cards(self):
        if None in self.player.hand and not self.deck and self.field == [None, None, None]:
            self.finish()

    def finish(self):
        self.over = True
        standings = [
            (score, player.extracts, len(player.potions))
            for score, player in zip(self.true_scores(), self.seats, strict=True)
        ]
        self.winners = {seat for seat in range(self.players) if standings[seat] == max(standings)}
