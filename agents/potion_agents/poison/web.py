"""Poison's parts of a web export."""

from pathlib import Path
from typing import Any

from potion_agents.kit.web_bindings import WebBindings
from potion_envs.poison.game import Poison
from potion_envs.poison.state import CARD_NAMES, COLOURLESS, SUIT_NAMES


def _constants(game: Poison) -> dict[str, Any]:
    return {"CARD_NAMES": CARD_NAMES, "SUIT_NAMES": SUIT_NAMES, "COLOURLESS": COLOURLESS}


BINDINGS = WebBindings(Path(__file__).with_suffix(".js"), _constants)
