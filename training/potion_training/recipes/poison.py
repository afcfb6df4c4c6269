"""Training Poison: the three colours share their weights."""

from potion_envs.game import Game
from potion_envs.poison.state import CAULDRONS, COLOURS, POISON_SUIT, SUIT_NAMES, VALUES
from potion_training.network.blueprint import Blueprint, Group, places, together
from potion_training.recipes.recipe import Recipe

_VALUE_UNIT = 5.0


def recipe(game: Game) -> Recipe:
    rulebooks = {"edition": game.published_variant, "players": game.table_sizes[-1]}
    case = "poison house rules" if game.unseen_rules(rulebooks) else None
    return Recipe(_blueprint(game), _VALUE_UNIT, "margin", case)


def _blueprint(game: Game) -> Blueprint:
    at = places(game)
    fixed_cauldrons = game.published_variant == "zaubertraenke"
    context = together(
        at["hand_poison"], at["unseen_poison"], at["seated"][3:], at["hand_sizes"][0]
    )
    by_colour = ("hand", "unseen", "lead", "colour_placed", "colour_total", "colour_cards")
    colours = Group(
        [
            together(*(at[field][c] for field in by_colour), at["captured"][:, c], context)
            for c in range(COLOURS)
        ],
        [
            _card_roles(c) + ([[f"poison in {c}"]] if fixed_cauldrons else [])
            for c in range(COLOURS)
        ],
    )
    by_cauldron = ("total", "cards", "full", "lead", "hand")
    cauldrons = Group(
        [
            together(*(at[f"cauldron_{field}"][c] for field in by_cauldron), context)
            for c in range(CAULDRONS)
        ],
        [_cauldron_roles(c) for c in range(CAULDRONS)],
        width=0.5,
    )
    plain = together(
        context,
        at["hand_sizes"][1:],
        at["captured"][:, POISON_SUIT],
        at["score_gaps"],
        at["lateness"],
    )
    groups = {"colours": colours} | ({} if fixed_cauldrons else {"cauldrons": cauldrons})
    return Blueprint(plain, [[f"poison in {c}"] for c in range(CAULDRONS)], groups)


def _card_roles(colour: int) -> list[list[str]]:
    return [
        [f"{SUIT_NAMES[colour]} {value} in {cauldron}" for cauldron in range(CAULDRONS)]
        for value in range(1, VALUES + 1)
    ]


def _cauldron_roles(cauldron: int) -> list[list[str]]:
    by_value = [
        [f"{colour} {value} in {cauldron}" for colour in SUIT_NAMES[:COLOURS]]
        for value in range(1, VALUES + 1)
    ]
    return [*by_value, [f"poison in {cauldron}"]]
