"""Parks & Potions in plain Python, written apart from the engine so each can check the other."""

from .parks_base import BaseGame
from .parks_coop import CoopGame
from .parks_draft import DraftGame
from .parks_solo import SoloGame


def NaiveParks(players, mode, cards, first, abilities, deck, roll, challenge=None, **house_rules):
    """A game in the given mode.

    `cards` holds dicts in file order and `deck` their names, top first. `roll(index)` gives the
    game's index-th roll (in drafting, the pot), and is called on first need. The house rules are
    `days` and `inventory`; an ability may be None.
    """
    if mode == "solo":
        return SoloGame(players, cards, first, abilities, deck, roll, challenge, **house_rules)
    game = {"base": BaseGame, "coop": CoopGame, "draft": DraftGame}[mode]
    return game(players, cards, first, abilities, deck, roll, **house_rules)
