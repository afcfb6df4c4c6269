"""A game whose first player, abilities, deck or rolls the caller chooses."""

from collections.abc import Mapping
from typing import Any

from potion_envs.engine.compiled import kernel
from potion_envs.engine.structs import Array
from potion_envs.parks.card_index import CardIndex
from potion_envs.parks.cards import COLOURS, DICE, SYMBOLS
from potion_envs.parks.rules.set_up import lay_out
from potion_envs.parks.state import ABILITIES, DRAFT, ROLLS_A_DAY, TAKES_A_ROLL
from potion_envs.util.checks import InputError, listed, one_of, whole


def arrange(states: Array, chosen: Mapping[str, Any], index: CardIndex) -> None:
    state = states[0]
    players = int(state["players"])
    if "first" in chosen:
        state["first"] = whole(chosen["first"], "first", 0, players - 1)
    if "abilities" in chosen:
        if not state["has_abilities"]:
            raise InputError("abilities cannot be chosen in a game without them")
        names = listed(chosen["abilities"], "abilities", players)
        abilities = [one_of(name, "each of abilities", ABILITIES) for name in names]
        if len(set(abilities)) < players:
            raise InputError("abilities must all differ")
        state["seats"]["ability"][:players] = abilities
    if "deck" in chosen:
        deck = index.numbers_of(listed(chosen["deck"], "deck", len(index.cards)), "deck")
        for name, number in index.numbers.items():
            if number not in deck:
                raise InputError(f"deck must name every card once, but lacks {name!r}")
        state["order"][: len(deck)] = deck
    if "rolls" in chosen:
        _script_rolls(state, chosen["rolls"])
    _lay_out_again(states)


def _script_rolls(state: Any, rolls: Any) -> None:
    drafting = state["mode"] == DRAFT
    size, words = (TAKES_A_ROLL * int(state["players"]), COLOURS) if drafting else (DICE, SYMBOLS)
    for number, roll in enumerate(listed(rolls, "rolls", 0, int(state["days"]) * ROLLS_A_DAY)):
        key = f"rolls[{number}]"
        state["script"][number, :size] = [
            one_of(word, f"each of {key}", words) for word in listed(roll, key, size)
        ]
    state["script_length"] = len(rolls)


def check_script(state: Any) -> None:
    if state["script_failed"]:
        number = int(state["day"]) * ROLLS_A_DAY + int(state["roll"])
        raise InputError(f"the bag cannot supply rolls[{number}]")


@kernel
def _lay_out_again(games: Array) -> None:
    lay_out(games[0])
