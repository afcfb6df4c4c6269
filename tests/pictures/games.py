"""Played games and an awkward card set, for the tests of pictures, words and records."""

import random
from functools import cache

from potion_envs.aec import Env
from potion_envs.catalogue import make_game
from potion_envs.parks.cards import ICONS, SYMBOLS
from potion_envs.records import Record

MARKUP = "</script><img src=x onerror=alert(1)>&amp;\"'[red]$${x}<!--"
_NAMES = (MARKUP, "W" * 58, "The Greater Spotted Long-Tailed Mountain Salamander of Old", "猫" * 58)
_BIOMES = ("<b>&bog</b>", "m" * 60, "high alpine meadow above the last of the trees", "sea", "ice")


def awkward_cards():
    """Long names with markup, five biomes, the dearest costs, and icons on the dice."""
    cards = [
        {
            "name": f"{number:02}{_NAMES[number % 4]}",
            "kind": "animal" if number < 45 else "experiment",
            "biome": _BIOMES[number % 5] if number < 45 else None,
            "points": 20 if number < 45 else 3,
            "extract": number < 45,
            "potions": list(SYMBOLS[number % 6 :][:8]) if number % 3 == 0 else ["any", "any"],
        }
        for number in range(60)
    ]
    return {"cards": cards, "dice": [[*ICONS, "red", "white"]] * 4}


TABLES = {
    "poison-3": ("poison", {"players": 3, "rounds": 1}),
    "poison-6-classic": ("poison", {"players": 6, "rounds": 2, "edition": "classic"}),
    "base-2": ("parks", {"players": 2}),
    "solo": ("parks", {"mode": "solo", "challenge": "ranger-ready"}),
    "draft-5": ("parks", {"mode": "draft", "players": 5}),
    "coop-2": ("parks", {"mode": "coop", "players": 2}),
    "awkward-base-5": ("parks", {"players": 5, "cards": awkward_cards()}),
    "awkward-coop-5": ("parks", {"mode": "coop", "players": 5, "cards": awkward_cards()}),
}
_LIKING = {"complete": 200, "rescue": 200, "take": 20, "mix": 5, "done": 4, "discard": 0.2}


@cache
def played(table):
    """A whole game of random moves, weighted so that cards get completed."""
    name, options = TABLES[table]
    seed = 4 if table == "awkward-coop-5" else 0  # a game with a swap and a rescue
    env, chance, moves = Env(make_game(name, **options)), random.Random(seed), []
    env.reset(seed)
    while legal := env.view(env.agent_selection)["legal"]:
        moves += chance.choices(legal, [_LIKING.get(move.split()[0], 1) for move in legal])
        env.step(env.moves.index(moves[-1]))
    return Record(env.game, seed, 0, moves)


@cache
def views_on_turn(table):
    """Each position as the seat on turn saw it, and the end."""
    record = played(table)
    by_seat = [record.views(seat) for seat in range(record.game.players)]
    return [views[views[0]["turn"] or 0] for views in zip(*by_seat, strict=True)]
