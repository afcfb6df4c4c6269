"""One seat's belongings and points, and the free actions, which touch nothing else."""

from collections import Counter
from functools import partial

from .parks_potions import COLOURS, RECIPES, SECONDARY, SPECIALTY, contains, payments


class Player:
    def __init__(self, ability, inventory):
        self.ability = ability
        self.inventory = inventory
        self.ability_used = False
        self.hand = [None, None, None]
        self.potions = []
        self.extracts = 0
        self.completed = []
        self.end_day()

    def end_day(self):
        self.limit = self.inventory
        self.efficient_colour = None
        self.wild_colour = None

    def has_room(self):
        return len(self.potions) < self.limit

    def can_use(self, ability):
        return self.ability == ability and not self.ability_used

    def payments(self, card):
        return payments(self.potions, card["potions"], self.efficient_colour, self.wild_colour)

    def fill_lowest_slot(self, name):
        self.hand[self.hand.index(None)] = name

    def animals_by_biome(self, biomes):
        healed = Counter(card["biome"] for card in self.completed if card["kind"] == "animal")
        return [healed[biome] for biome in biomes]

    def printed_points(self, kind):
        return sum(card["points"] for card in self.completed if card["kind"] == kind)

    def parts(self, biomes):
        counts = self.animals_by_biome(biomes)
        return {
            "animals": self.printed_points("animal"),
            "sets": sum(count - 1 for count in counts if count > 0),
            "biomes": 2 * min(counts),
            "experiments": self.printed_points("experiment") * self.extracts,
        }

    def free_actions(self, supply):
        """All but `conjure`, which depends on the roll. `supply` lists the colours to be had."""
        moves = {}
        for name, (spent, gained) in RECIPES.items():
            if gained in supply and contains(self.potions, spent):
                moves[name] = partial(self.brew, spent, gained)
        if self.extracts > 0 and self.has_room():
            for colour in supply:
                moves[f"bottle {colour}"] = partial(self.bottle, colour)
        for colour in self.potions:
            moves[f"discard {colour}"] = partial(self.potions.remove, colour)
        if self.can_use("efficiency"):
            for colour in COLOURS:
                moves[f"efficiency {colour}"] = partial(self.use_efficiency, colour)
        if self.can_use("specialist"):
            for colour in SPECIALTY:
                moves[f"wild {colour}"] = partial(self.use_wild, colour)
        if self.can_use("versatile"):
            for colour in SECONDARY:
                moves[f"wild {colour}"] = partial(self.use_wild, colour)
        if self.can_use("resourceful"):
            moves["resourceful"] = self.use_resourceful
        return moves

    def brew(self, spent, gained):
        for colour in spent:
            self.potions.remove(colour)
        self.potions.append(gained)

    def bottle(self, colour):
        self.extracts -= 1
        self.potions.append(colour)

    def use_efficiency(self, colour):
        self.ability_used = True
        self.efficient_colour = colour

    def use_wild(self, colour):
        self.ability_used = True
        self.wild_colour = colour

    def use_resourceful(self):
        self.ability_used = True
        self.limit += 2
