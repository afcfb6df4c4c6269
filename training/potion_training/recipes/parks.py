"""Training Parks & Potions: cards share their weights, and so do pairs of cards."""

from collections.abc import Iterable
from itertools import combinations_with_replacement
from typing import Any

from potion_agents.trained import CHAMPIONS
from potion_envs.game import Game
from potion_envs.parks.cards import COLOURS, MAX_BIOMES
from potion_envs.parks.state import MAX_PLAYERS, MAX_RESCUES, SLOTS
from potion_envs.structs import Array
from potion_training.blueprint import Blueprint, Group, places, together
from potion_training.recipes import Recipe

Places = dict[str, Array]
Roles = list[list[str]]

_DEFAULTS: dict[str, Any] = {
    "minutes": 5.0,
    "learning_rate": 2e-3,
    "entropy": 0.02,
    "gae_lambda": 0.85,
    "minibatch": 512,
    "width": 128,
    "item_width": 64,
    "eval_games": 400,
}
_CHAMPION: dict[str, Any] = {
    "judge": "heuristic",
    "eval_games": 1000,
    "learning_rate": 1e-3,
    "entropy": 0.01,
    "minibatch": 1024,
}
_FROM_SOLO: dict[str, Any] = {
    "start_from": str(CHAMPIONS / "parks-solo.safetensors"),
    "mixed_tables": True,
}
_CHAMPION_BY_MODE: dict[str, dict[str, Any]] = {
    "solo": {"steps": 32_000_000, "imitate": "heuristic", "imitate_share": 0.06, "evaluations": 32},
    "base": {**_FROM_SOLO, "steps": 3_000_000, "learning_rate": 3e-4, "evaluations": 4},
    "draft": {
        **_FROM_SOLO,
        "steps": 7_000_000,
        "against": ["heuristic"],
        "learning_rate": 6e-4,
        "evaluations": 5,
        "eval_games": 2000,
    },
    "coop": {
        "steps": 12_000_000,
        "imitate": "heuristic",
        "imitate_share": 0.12,
        "mixed_tables": True,
        "learning_rate": 2e-3,
        "eval_games": 600,
    },
}
# Points for a win where nothing else is scored, or where it is the whole aim.
_WIN_POINTS = 10.0
# Co-op's shaping, in points: its only real reward is too rare for a beginner to find.
_PER_HEALED, _PER_CRITICAL = 1.0, 2.0
_VALUE_UNIT = 3.0
_COOP_FIELDS = ("seated", "first", "acted", "visiting", "gifts")


def recipe(game: Game) -> Recipe:
    presets = {"champion": _CHAMPION | _CHAMPION_BY_MODE[game.variant]}
    blueprint, to_win = _blueprint(game), _DEFAULTS | {"win_bonus": _WIN_POINTS}
    if game.variant == "coop":
        taught = to_win | {"imitate": "heuristic", "imitate_share": 0.3, "minibatch": 1024}
        return Recipe(blueprint, "score", _VALUE_UNIT, taught, presets, _team_progress, "win_rate")
    if game.options["challenge"]:
        return Recipe(blueprint, "score", _VALUE_UNIT, to_win, presets, measure="win_rate")
    # Rivals hardly touch each other's scores, so a margin would only add their luck to ours.
    return Recipe(blueprint, "score", _VALUE_UNIT, _DEFAULTS, presets, measure="score")


def _team_progress(states: Array) -> Array:
    healed = states["seats"]["animals"].sum(axis=(1, 2))
    return _PER_HEALED * healed - _PER_CRITICAL * states["critical_count"]


def _blueprint(game: Game) -> Blueprint:
    """Solo, base and drafting have the same network, so that each can start from another."""
    at, coop = places(game), game.variant == "coop"
    context = together(
        *(at[field] for field in ("takes_left", "room", "days_left", "on_offer")),
        *(at[field][0] for field in ("extracts", "experiment_value", "ability_active")),
    )
    own = (at[field][0] for field in ("potions", "ability", "animals", "scores"))
    table = ("phase", "rolls_left", "faces", "named_colour", "paid", "deck")
    by_mode = _COOP_FIELDS if coop else ("seated", "first", "pick", "may_clear", "habits")
    plain = together(context, *own, *(at[field] for field in (*table, *by_mode)))
    groups = {"field": _field(at, context)}
    if coop:
        groups["animals"] = _team_cards(at)
        plain = together(plain, at["potions"][1:], at["extracts"][1:])
    else:
        groups |= {"cards": _own_cards(at, context), "pairs": _pairs(at, context)}
    return Blueprint(plain, _trunk_roles(game, coop), groups)


def _trunk_roles(game: Game, coop: bool) -> Roles:
    """One output a move, but trades and gifts are sums of a few outputs that they share."""
    by_card = ("complete", "rescue", "replace", "pass", "swap", "take field")
    shared = (*by_card, "trade", "give") + (() if coop else ("visit",))
    roles = [[move] for move in game.moves if not move.startswith(shared)]
    roles += [_starting(game.moves, verb) for verb in ("complete", "replace", "take field")]
    trades = _starting(game.moves, "trade")
    roles += [[move for move in trades if move.endswith(colour)] for colour in COLOURS]
    for tier in (COLOURS[3:6], COLOURS[6:]):
        pairs = combinations_with_replacement(tier, 2)
        roles += [_starting(trades, f"trade {first} {second}") for first, second in pairs]
    if coop:
        gifts = _starting(game.moves, "give")
        roles += [_starting(gifts, f"give {thing}") for thing in (*COLOURS, "extract")]
        roles += [[m for m in gifts if m.endswith(f"+{steps}")] for steps in range(1, MAX_PLAYERS)]
    return roles


def _starting(moves: Iterable[str], words: str) -> list[str]:
    return [move for move in moves if move.startswith(words)]


def _potion_roles(with_abilities: bool = True) -> Roles:
    """What a card, or a pair of them, has to say about gaining and losing each colour."""
    gaining = [[f"take {colour}", f"bottle {colour}"] for colour in COLOURS]
    losing = [[f"discard {colour}", f"pay {colour}"] for colour in COLOURS]
    mixing = [[f"mix {colour}"] for colour in COLOURS[3:6]]
    easing = [[f"efficiency {colour}"] for colour in COLOURS if with_abilities]
    return [*gaining, *losing, *mixing, *easing, [f"bottle {colour}" for colour in COLOURS]]


def _own_cards(at: Places, context: Array) -> Group:
    inputs, roles = [], []
    for slot in range(SLOTS):
        about = [at[field][0, slot] for field in ("hands", "gains", "paying")]
        inputs.append(together(*about, at["needs"][slot], context))
        swaps = [f"swap card {slot} for field {other}" for other in range(SLOTS)]
        own = [[f"complete card {slot}"], [f"replace card {slot}"], [f"pass card {slot}", *swaps]]
        roles.append(own + _potion_roles())
    return Group(inputs, roles)


def _pairs(at: Places, context: Array) -> Group:
    inputs, roles = [], []
    for left_out in range(SLOTS):
        slots = [(left_out + 1) % SLOTS, (left_out + 2) % SLOTS]
        worth = at["hands"][0, slots, :3], at["gains"][0, slots], at["paying"][0, slots]
        inputs.append(together(at["pair_needs"][left_out], *worth, context))
        roles.append([[f"complete card {slot}" for slot in slots], *_potion_roles()])
    return Group(inputs, roles)


def _field(at: Places, context: Array) -> Group:
    inputs, roles = [], []
    for slot in range(SLOTS):
        about = at["field"][slot], at["field_short"][slot], at["gains"][1, slot]
        inputs.append(together(*about, context))
        swaps = [f"swap card {own} for field {slot}" for own in range(SLOTS)]
        roles.append([[f"take field {slot}", *swaps]])
    return Group(inputs, roles, width=0.5)


def _team_cards(at: Places) -> Group:
    """Every animal in play, as anyone may heal it."""
    context = together(at["potions"][0], at["takes_left"], at["room"], at["first"])
    visits = [[f"visit biome {biome}"] for biome in range(MAX_BIOMES)]
    potions = _potion_roles(with_abilities=False)
    # The observer always has a seat, and a co-op game never has a challenge.
    yes, no = at["seated"][0], at["challenge"][0]
    inputs, roles = [], []
    for steps in range(MAX_PLAYERS):
        for slot in range(SLOTS):
            fields = ("hands", "short", "paying", "urgent", "in_reach")
            own = no if steps else yes
            inputs.append(together(*(at[field][steps, slot] for field in fields), no, own, context))
            completing = f"complete card {slot}" + (f" of +{steps}" if steps else "")
            roles.append([[completing], *visits, *potions])
    for place in range(MAX_RESCUES):
        about = at["critical"][place], at["critical_short"][place], at["rescuing"][place]
        inputs.append(together(*about, no, no, yes, no, context))
        roles.append([[f"rescue {place}"], *([] for _ in visits), *potions])
    return Group(inputs, roles, width=0.75)
