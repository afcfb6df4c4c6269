"""The round's plays in order: as names, as an array, and from a view."""

from typing import Any

import numpy as np

from potion_envs.copies import copied
from potion_envs.engine.compiled import inline, kernel, wide
from potion_envs.engine.structs import Array
from potion_envs.engine.table import is_legal
from potion_envs.poison.moves import MOVES, card_in
from potion_envs.poison.rules import begin_round, list_legal, put_in
from potion_envs.poison.state import CAULDRONS, DECK_SIZE, KINDS, NO_PLAY, SUITS, Match
from potion_envs.util.checks import InputError, listed

_ACTIONS = {name: action for action, name in enumerate(MOVES)}
_PLACES = np.arange(DECK_SIZE)
_VALID = -1


def named_plays(game: Any) -> list[list[Any]] | None:
    """None if the round was joined without its earlier plays."""
    actions = game.plays[: game.played]
    if NO_PLAY in actions:
        return None
    players, leader = game.players, game.dealer + 1
    return [[seat % players, MOVES[action]] for seat, action in enumerate(actions, leader)]


def play_array(states: Array) -> Array:
    seats = (states["dealer"][:, None] + 1 + _PLACES) % states["players"][:, None]
    plays = np.stack([seats, states["plays"]], axis=-1)
    plays[(states["played"][:, None] <= _PLACES) | (states["plays"] == NO_PLAY)] = NO_PLAY
    return plays


def restore_plays(states: Array, given: Any) -> None:
    """Write the plays into a restored state, if they lead to it."""
    state = states[0]
    state["plays"] = NO_PLAY
    if given is None:
        return
    players, leader = int(state["players"]), int(state["dealer"]) + 1
    actions = []
    for place, play in enumerate(listed(given, "plays", int(state["played"]))):
        seat = (leader + place) % players
        pair = isinstance(play, (list, tuple)) and len(play) == 2 and isinstance(play[1], str)
        if not pair or type(play[0]) is bool or play[0] != seat or play[1] not in _ACTIONS:
            raise InputError(f"plays[{place}] must be seat {seat} and the name of a move")
        actions.append(_ACTIONS[play[1]])
    state["plays"][: len(actions)] = actions
    fault = _replay(states, copied(states))
    if fault == len(actions):
        raise InputError("plays don't lead to these cauldrons, captured cards and unseen cards")
    if fault != _VALID:
        raise InputError(f"plays[{fault}], {MOVES[actions[fault]]!r}, was not legal then")


@kernel
def _replay(games: Array, copies: Array) -> int:
    """The first illegal play; the number of plays if they end elsewhere; or _VALID."""
    game, again = games[0], copies[0]
    again.over = False
    begin_round(again)
    for place in range(game.played):
        move = wide(game.plays[place])
        again.hands[again.turn, card_in(move)] = min(1, again.unplayed[card_in(move)])
        list_legal(again)
        if not is_legal(again, move):
            return place
        put_in(again, move)
    return _VALID if _same_table(game, again) else wide(game.played)


@inline
def _same_table(game: Match, other: Match) -> bool:
    same = True
    for card in range(KINDS):
        same &= game.unplayed[card] == other.unplayed[card]
    for seat in range(game.players):
        for suit in range(SUITS):
            same &= game.captured[seat, suit] == other.captured[seat, suit]
    for place in range(CAULDRONS):
        cauldron, twin = game.cauldrons[place], other.cauldrons[place]
        same &= cauldron.size == twin.size
        for height in range(cauldron.size):
            same &= cauldron.pile[height] == twin.pile[height]
    return same
