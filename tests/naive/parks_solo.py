"""Solo mode: the opening swap, the ranks and the challenges."""

from functools import partial

from .parks_base import BaseGame

RANKS = [
    (46, "Legendary Wildlife Healer"),
    (41, "Masterful Park Protector"),
    (33, "Distinguished Habitat Healer"),
    (28, "Seasoned Conservationist"),
    (22, "Aspiring Wildlife Guardian"),
    (0, "Rookie Ranger in Training"),
]


class SoloGame(BaseGame):
    def __init__(self, players, cards, first, abilities, deck, roll, challenge, **house_rules):
        assert players == 1
        super().__init__(players, cards, first, abilities, deck, roll, **house_rules)
        self.challenge = challenge

    def passing_moves(self):
        return {
            f"swap card {mine} for field {theirs}": partial(self.swap, mine, theirs)
            for mine in range(3)
            for theirs in range(3)
        }

    def swap(self, mine, theirs):
        hand = self.player.hand
        hand[mine], self.field[theirs] = self.field[theirs], hand[mine]
        self.begin_roll()

    def finish(self):
        self.over = True
        score = self.true_scores()[0]
        self.rank = next(title for least, title in RANKS if score >= least)
        self.challenges = self.challenges_met(score)
        won = score >= 30 if self.challenge is None else self.challenge in self.challenges
        self.winners = {0} if won else set()

    def challenges_met(self, score):
        verbs = {name.split()[0] for name in self.history}
        healed = self.player.animals_by_biome(self.biomes)
        from_experiments = self.parts(0)["experiments"]
        easy = {
            "natural-mastery": not self.player.ability_used,
            "careful-conservationist": "discard" not in verbs,
            "natures-ally": "replace" not in verbs and "clear" not in verbs,
        }
        normal = {
            "habitat-hero": min(healed) >= 3,
            "mad-scientist": from_experiments >= 24,
            "back-to-basics": "bottle" not in verbs and score - from_experiments >= 32,
        }
        hard = {
            "biome-bias": max(healed) >= 7,
            "ranger-ready": sum(healed) >= 12,
            "expert-extraction": self.player.extracts >= 6,
        }
        met_by_level = [
            {name for name, holds in level.items() if holds and score >= least}
            for least, level in [(30, easy), (32, normal), (35, hard)]
        ]
        met = set().union(*met_by_level)
        if all(met_by_level):
            met.add("advanced-alchemist")
        return met
