"""The rules of Parks & Potions hold however the primaries, or the specialties, are shuffled."""

from collections.abc import Sequence

import numpy as np

from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_envs.parks.cards import COLOURS
from potion_envs.parks.observation.fields import COST, MATE_LACKS
from potion_envs.parks.observation.needs import LACKING, MIXABLE, SPARE
from potion_envs.parks.potions import PRIMARY, SECONDARY, SPECIALTY, TIER_SIZE
from potion_training.network.blueprint import Permutation, places

# Every shuffle is made of these. A secondary follows the primaries that it is mixed from.
_SWAPS = (
    (("red", "blue"), ("green", "orange")),
    (("blue", "yellow"), ("purple", "orange")),
    (("white", "gray"),),
    (("gray", "black"),),
)
# Where the nine colours begin, along the last axis of each field that has them.
_COLOURS_AT = {
    **dict.fromkeys(("faces", "on_offer", "potions", "named_colour", "paid"), (0,)),
    **dict.fromkeys(("hands", "field", "next_card", "critical"), (COST,)),
    **dict.fromkeys(("needs", "pair_needs", "patient_needs"), (LACKING, SPARE)),
    "mates": (MATE_LACKS,),
}
_WITH_MIXABLE = ("needs", "pair_needs", "patient_needs")
# A block of hidden units has one for each colour of these tiers, and then some about no colour.
_UNIT_TIERS = (PRIMARY, SECONDARY, SPECIALTY)
_BLOCK = 16


def permutations(game: Game) -> list[Permutation]:
    return [_permutation(game, swaps) for swaps in _SWAPS]


def _permutation(game: Game, swaps: Sequence[tuple[str, str]]) -> Permutation:
    names = dict(swaps) | {second: first for first, second in swaps}
    colours = np.array([COLOURS.index(names.get(colour, colour)) for colour in COLOURS])
    by_tier = colours.reshape(-1, TIER_SIZE) % TIER_SIZE
    units = np.arange(_BLOCK)
    for number, tier in enumerate(_UNIT_TIERS):
        _shuffle(units, number * TIER_SIZE, by_tier[tier])
    at = places(game)
    for field, starts in _COLOURS_AT.items():
        for start in starts:
            _shuffle(at[field], start, colours)
    for field in _WITH_MIXABLE:
        _shuffle(at[field], MIXABLE, by_tier[SECONDARY])
    observation = np.concatenate([np.ravel(field) for field in at.values()])
    moves = [game.moves.index(_renamed(move, names)) for move in game.moves]
    return Permutation(observation, np.array(moves), units)


def _shuffle(array: Array, start: int, order: Array) -> None:
    array[..., start : start + len(order)] = array[..., start + order]


def _renamed(move: str, names: dict[str, str]) -> str:
    words = [names.get(word, word) for word in move.split()]
    if words[0] == "trade":
        words[1:3] = sorted(words[1:3], key=COLOURS.index)
    return " ".join(words)
