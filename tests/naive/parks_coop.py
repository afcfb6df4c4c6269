"""Co-op mode: three open decks, biome visits, gifts, and animals that get worse each day."""

from functools import partial

from .parks_base import BaseGame


class CoopGame(BaseGame):
    """An animal in a hand is URGENT if its name is in `urgent`, and otherwise SICK."""

    # Set-up and refreshing

    def set_up(self, deck):
        cards = [self.cards[name] for name in deck]
        animals = [card["name"] for card in cards if card["kind"] == "animal"]
        assert len(animals) >= 3 * self.players
        self.unhealed = set(animals)
        self.experiments = [c for c in cards if c["kind"] == "experiment" and c["points"] == 3]
        sizes = [len(animals[start::3]) for start in range(3)]
        self.decks = [[animals.pop(0) for _ in range(size)] for size in sizes]
        self.urgent = set()
        self.critical = []  # (animal, experiment), oldest first
        self.begin("choosing")

    @property
    def field(self):
        return [deck[0] if deck else None for deck in self.decks]

    def choosing_moves(self):
        return {f"take field {j}": partial(self.choose, j) for j in range(3) if self.decks[j]}

    def choose(self, slot):
        self.player.fill_lowest_slot(self.decks[slot].pop(0))
        if None not in self.player.hand:
            self.urgent.add(self.player.hand[2])
            if not self.next_seat():
                self.begin_roll()

    def refreshing_moves(self):
        return {f"take field {j}": partial(self.take_field, j) for j in range(3) if self.decks[j]}

    def take_field(self, slot):
        self.player.fill_lowest_slot(self.decks[slot].pop(0))
        self.skip_those_who_can_take_nothing()

    def skip_those_who_can_take_nothing(self):
        while None not in self.player.hand or not any(self.decks):
            if not self.next_seat():
                self.next_day()
                return

    # Visiting

    def begin_healing(self):
        self.begin("visiting")
        self.visited = {}
        self.gifts_given = [0] * self.players

    def visiting_moves(self):
        moves = self.free_actions()
        for number, biome in enumerate(self.biomes):
            moves[f"visit biome {number}"] = partial(self.visit, biome)
        return moves

    def visit(self, biome):
        self.visited[self.turn] = biome
        if not self.next_seat():
            self.begin("healing")
            self.owed_a_turn = set(range(self.players))

    # Healing

    def healing_moves(self):
        return super().healing_moves() | self.gifts()

    def things_to_pay_for(self):
        things = []
        for step, owner in enumerate(self.clockwise_from(self.turn)):
            for slot, name in enumerate(self.seats[owner].hand):
                if name is not None and self.cards[name]["biome"] == self.visited[self.turn]:
                    move = f"complete card {slot}" + (f" of +{step}" if step else "")
                    things.append((move, self.cards[name], partial(self.heal, owner, slot)))
        for index, (_, experiment) in enumerate(self.critical):
            things.append((f"rescue {index}", experiment, partial(self.rescue, index)))
        return things

    def heal(self, owner, slot):
        name = self.seats[owner].hand[slot]
        self.seats[owner].hand[slot] = None
        self.release(self.cards[name])

    def rescue(self, index):
        animal, _ = self.critical.pop(index)
        self.release(animal)

    def release(self, animal):
        self.unhealed.remove(animal["name"])
        if animal["extract"]:
            self.player.extracts += 1
        if not self.unhealed:
            self.finish()

    def end_healing_turn(self):
        self.owed_a_turn.remove(self.turn)
        owed = [seat for seat in self.clockwise_from(self.turn) if seat in self.owed_a_turn]
        if owed:
            self.turn = owed[0]
        else:
            self.end_healing()

    # Gifts

    def gifts(self):
        moves = {}
        if self.gifts_given[self.turn] == 6:
            return moves
        for step, receiver in enumerate(self.clockwise_from(self.turn)):
            if receiver != self.turn and self.visited[receiver] == self.visited[self.turn]:
                for colour in self.player.potions:
                    moves[f"give {colour} to +{step}"] = partial(self.give_potion, colour, receiver)
                if self.player.extracts > 0:
                    moves[f"give extract to +{step}"] = partial(self.give_extract, receiver)
        return moves

    def count_gift(self, receiver):
        self.gifts_given[self.turn] += 1
        self.owed_a_turn.add(receiver)

    def give_extract(self, receiver):
        self.count_gift(receiver)
        self.player.extracts -= 1
        self.seats[receiver].extracts += 1

    def give_potion(self, colour, receiver):
        self.count_gift(receiver)
        self.player.potions.remove(colour)
        if self.seats[receiver].has_room():
            self.seats[receiver].potions.append(colour)
        else:
            # The gift is in neither inventory until the swap ends, so the limit always holds.
            self.phase = "swapping"
            self.offered = colour
            self.partner = self.seats[receiver]

    def swapping_moves(self):
        return {f"take {colour}": partial(self.swap, colour) for colour in self.partner.potions}

    def swap(self, colour):
        self.partner.potions.remove(colour)
        self.partner.potions.append(self.offered)
        self.player.potions.append(colour)
        self.phase = "healing"

    # The end of a day, and of the game

    def end_healing(self):
        self.worsen_animals()
        self.loss = self.reason_for_loss()
        if self.loss or self.day == (self.days or 5):
            self.finish()
        else:
            self.begin("refreshing")
            self.skip_those_who_can_take_nothing()

    def worsen_animals(self):
        for seat in self.clockwise_from(self.first):
            hand = self.seats[seat].hand
            for slot, name in enumerate(hand):
                if name in self.urgent:
                    hand[slot] = None
                    experiment = self.experiments.pop(0) if self.experiments else None
                    self.critical.append((self.cards[name], experiment))
        self.urgent = {name for player in self.seats for name in player.hand if name is not None}

    def reason_for_loss(self):
        biomes = [animal["biome"] for animal, _ in self.critical]
        if len(set(biomes)) < len(biomes):
            return "two-in-one-biome"
        if set(biomes) == set(self.biomes):
            return "one-in-every-biome"
        if any(experiment is None for _, experiment in self.critical):
            return "no-experiment"
        if self.critical and self.day == (self.days or 5):
            return "critical-at-end"
        return None

    def true_scores(self):
        return [1 if self.winners else 0] * self.players

    def finish(self):
        self.over = True
        self.winners = set() if self.loss else set(range(self.players))
