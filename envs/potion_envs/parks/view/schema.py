"""The JSON Schema of Parks & Potions' options, and of its own keys of a view."""

from potion_envs.parks.cards import COLOURS, DICE, FACES, MAX_BIOMES, MAX_CARDS, MAX_POINTS, SYMBOLS
from potion_envs.parks.cards.named import BUILT_IN, GENERATED
from potion_envs.parks.rules.coop import LOSSES
from potion_envs.parks.rules.solo import CHALLENGES, RANKS
from potion_envs.parks.state import (
    ABILITIES,
    MAX_DAYS,
    MAX_GIFTS,
    MAX_LIMIT,
    MAX_PLAYERS,
    MAX_POT,
    MODES,
    PHASES,
    ROLLS_A_DAY,
    SLOTS,
)
from potion_envs.util.schemas import FLAG, TEXT, array, exactly, integer, mapping, or_null, word

_COLOUR, _SYMBOL = word(COLOURS), word(SYMBOLS)
_SEAT_NUMBER = integer(0, MAX_PLAYERS - 1)
_CARD_FACTS = {
    "name": TEXT,
    "kind": word(("animal", "experiment")),
    "biome": or_null(TEXT),
    "points": integer(0, MAX_POINTS),
    "extract": FLAG,
    "potions": array(_SYMBOL, 1),
}
_CARD = {"anyOf": [mapping(_CARD_FACTS, ["name"]), TEXT]}
_SLOTS, _NAMES = exactly(SLOTS, or_null(_CARD)), array(TEXT, 0, MAX_CARDS)
_CARD_SET = {
    "cards": array(mapping(_CARD_FACTS, list(_CARD_FACTS)), 1, MAX_CARDS),
    "dice": exactly(DICE, exactly(FACES, _SYMBOL)),
}
_SET_NAME = TEXT | {"pattern": f"^({'|'.join(BUILT_IN)}|{GENERATED}[0-9]+)$"}
_KIT = {
    "potions": array(_COLOUR, 0, MAX_LIMIT),
    "limit": integer(1, MAX_LIMIT),
    "extracts": integer(),
    "ability": or_null(word(ABILITIES)),
    "ability_used": FLAG,
    "ability_active": FLAG,
    "ability_colour": or_null(_COLOUR),
}
_KIT_KEYS = ("potions", "extracts", "ability_used", "ability_active", "ability_colour")
_SEAT = _KIT | {
    "hand": _SLOTS,
    "held_over": exactly(SLOTS, FLAG),
    "passing": or_null(integer(0, SLOTS - 1)),
    "acted": FLAG,
    "completed": _NAMES,
    "animals": array(integer(), 1, MAX_BIOMES),
    "experiment_value": integer(),
    "parts": mapping(dict.fromkeys(("animals", "sets", "biomes", "experiments"), integer())),
    "urgent": exactly(SLOTS, FLAG),
    "visiting": or_null(integer(0, MAX_BIOMES - 1)),
    "gifts": integer(0, MAX_GIFTS),
}
_PAYMENT = {"owner": or_null(_SEAT_NUMBER), "slot": integer(), "paid": array(_COLOUR)}
_SWAP = {"receiver": _SEAT_NUMBER, "colour": _COLOUR}
_CASE = {"animal": _CARD, "experiment": or_null(_CARD)}
_COOP = {
    "critical": array(mapping(_CASE, list(_CASE))),
    "pile_sizes": exactly(SLOTS, integer()),
    "experiments_left": integer(),
    "experiments_used": _NAMES,
    "loss": or_null(word(LOSSES)),
}
_HABITS = dict.fromkeys(("discarded", "replaced", "bottled"), FLAG)
_SOLO = _HABITS | {"rank": or_null(word(RANKS.values())), "challenges": array(word(CHALLENGES))}

OPTIONS = {
    "players": integer(1, MAX_PLAYERS),
    "mode": or_null(word(MODES)),
    "cards": {"anyOf": [_SET_NAME, mapping(_CARD_SET, list(_CARD_SET))]},
    "challenge": or_null(word(CHALLENGES)),
    "days": or_null(integer(1, MAX_DAYS)),
    "inventory": integer(1, MAX_LIMIT),
    "abilities": FLAG,
}
_KEYS = {
    "day": integer(0, MAX_DAYS - 1),
    "days": integer(1, MAX_DAYS),
    "phase": word(PHASES),
    "first": _SEAT_NUMBER,
    "roll": integer(0, ROLLS_A_DAY),
    "biomes": array(TEXT, 1, MAX_BIOMES),
    "seats": array(
        mapping(_SEAT, (*_KIT_KEYS, "ability", "hand", "completed", "acted")), 1, MAX_PLAYERS
    ),
    "field": _SLOTS,
    "deck_size": integer(0, MAX_CARDS),
    "under_deck": _NAMES,
    "may_clear": FLAG,
    "shown": or_null(mapping(_KIT, _KIT_KEYS)),
    "dice": array(_SYMBOL, 0, DICE),
    "pot": array(_COLOUR, 0, MAX_POT),
    "pick": integer(0, MAX_POT - 1),
    "taken": or_null(_COLOUR),
    "payment": or_null(mapping(_PAYMENT, list(_PAYMENT))),
    "swap": or_null(mapping(_SWAP, list(_SWAP))),
    "coop": or_null(mapping(_COOP, ("critical", "pile_sizes", "experiments_used"))),
    "solo": or_null(mapping(_SOLO, list(_HABITS))),
}
VIEW = mapping(_KEYS, ("day", "phase", "first", "roll", "seats", "field", "under_deck"))
