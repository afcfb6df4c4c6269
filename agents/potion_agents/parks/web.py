"""The parts of a web export that are particular to Parks & Potions."""

import re
from pathlib import Path
from typing import Any

from potion_agents.kit.web_bindings import WebBindings
from potion_envs.parks import cards, potions, state
from potion_envs.parks.game import Parks
from potion_envs.parks.moves import INGREDIENTS, MOVES
from potion_envs.parks.rules import coop, solo
from potion_envs.parks.rules.scoring import BIOME_BONUS, fewest_animals, set_bonus
from potion_envs.parks.state import NONE, Kit, Park, Seat, is_simultaneous, kit_seen
from potion_envs.parks.view.describe import limit_with

_NAMES = {
    cards: "COLOURS SYMBOLS",
    potions: "BITS",
    state: "ABILITIES PHASES NONE READY ACTIVE SOLO COOP GATHERING PAYING SWAPPING "
    "CRITICAL_ROW USED_UP",
    coop: "LOSSES",
    solo: "CHALLENGES RANKS",
}
_NUMBERS = {"card": r"card (\d)", "place": r"(?:field|biome|rescue) (\d)", "steps": r"\+(\d)"}


def _constants(game: Parks) -> dict[str, Any]:
    index = game.index
    named = {name: getattr(home, name) for home, names in _NAMES.items() for name in names.split()}
    return named | {"BIOMES": index.biomes, "CARDS": index.describe(range(len(index.cards)))}


def _parts(move: int) -> dict[str, Any]:
    name = MOVES[move]
    colours = [word for word in name.split() if word in cards.COLOURS]
    spent = potions.unpacked(int(INGREDIENTS[move])) if move < len(INGREDIENTS) else []
    numbers = {part: re.search(pattern, name) for part, pattern in _NUMBERS.items()}
    return {
        "verb": re.findall(r"take field|give extract|\w+", name)[0],
        "colour": colours[-1] if colours else None,
        "ingredients": [cards.COLOURS[colour] for colour in spent],
        **{part: found and int(found[1]) for part, found in numbers.items()},
    }


def biome_bonus(game: Park, seat: Seat) -> int:
    return BIOME_BONUS * fewest_animals(game, seat, NONE)


def experiment_points(seat: Seat, kit: Kit) -> int:
    return seat.experiment_value * kit.extracts


_QUERIES = is_simultaneous, kit_seen, limit_with, set_bonus, biome_bonus, experiment_points
BINDINGS = WebBindings(Path(__file__).with_suffix(".js"), _constants, _parts, _QUERIES)
