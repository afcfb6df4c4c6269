"""Poison's parts of a web export."""

from pathlib import Path
from typing import Any

from potion_agents.kit.web_bindings import WebBindings
from potion_envs.poison.game import Poison
from potion_envs.poison.moves import card_in, cauldron_in
from potion_envs.poison.rules import lead, overflows, put_in
from potion_envs.poison.state import CARD_NAMES, COLOURLESS, SUIT_NAMES, Match, suit_of, value_of


def _constants(game: Poison) -> dict[str, Any]:
    return {"CARD_NAMES": CARD_NAMES, "SUIT_NAMES": SUIT_NAMES, "COLOURLESS": COLOURLESS}


def _parts(move: int) -> dict[str, Any]:
    card, place = card_in(move), cauldron_in(move)
    named = {"colour": SUIT_NAMES[suit_of(card)], "card": CARD_NAMES[card]}
    return {"verb": "play", **named, "value": value_of(card), "place": place}


def put_card(game: Match, move: int) -> bool:
    """A move without the next deal, which clears the table. Say whether it captured."""
    captures = overflows(game.cauldrons[cauldron_in(move)], card_in(move))
    put_in(game, move)
    return captures


def is_immune(game: Match, seat: int, colour: int) -> bool:
    return lead(game, seat, colour) > 0


BINDINGS = WebBindings(Path(__file__).with_suffix(".js"), _constants, _parts, (put_card, is_immune))
