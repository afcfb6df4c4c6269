"""Training Parks & Potions."""

from dataclasses import replace
from typing import Any

from potion_agents.neural.trained import CHAMPIONS
from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_training.recipes import Recipe
from potion_training.recipes.parks_networks import blueprint_for
from potion_training.recipes.parks_symmetry import renamings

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
_TAUGHT: dict[str, Any] = {
    "imitate": "heuristic",
    "guidance": 0.1,
    "symmetry": 0.95,
    "optimiser": "soap",
    "learning_rate": 1.2e-3,
    "entropy": 0.003,
}
_AT_A_TABLE: dict[str, Any] = {
    **_TAUGHT,
    "mixed_tables": True,
    "minibatch": 2048,
    "evaluations": 10,
    "eval_games": 2000,
}
_CHAMPION_BY_MODE: dict[str, dict[str, Any]] = {
    "solo": {"steps": 32_000_000, "imitate": "heuristic", "imitate_share": 0.06, "evaluations": 32},
    "base": {
        **_AT_A_TABLE,
        "steps": 32_000_000,
        "imitate_share": 0.03,
        "width": 224,
        "item_width": 112,
    },
    "draft": {
        **_AT_A_TABLE,
        "steps": 28_000_000,
        "imitate_share": 0.0,
        "start_from": str(CHAMPIONS / "parks-base.safetensors"),
    },
    "coop": {**_AT_A_TABLE, "steps": 32_000_000, "imitate_share": 0.05},
}
# Points for a win where nothing else is scored, or where it is the whole aim.
_WIN_POINTS = 10.0
# Co-op's shaping, in points: its only real reward is too rare for a beginner to find.
_PER_HEALED, _PER_CRITICAL = 1.0, 2.0
_VALUE_UNIT = 3.0


def recipe(game: Game) -> Recipe:
    presets = {"champion": _CHAMPION | _CHAMPION_BY_MODE[game.variant]}
    to_win = _DEFAULTS | {"win_bonus": _WIN_POINTS}
    # Rivals hardly touch each other's scores, so a margin would only add their luck to ours.
    usual = Recipe(
        blueprint_for(game),
        "score",
        _VALUE_UNIT,
        _DEFAULTS,
        presets,
        measure="score",
        renamings=renamings(game),
    )
    if game.variant == "coop":
        taught = to_win | _TAUGHT | {"imitate_share": 0.3, "minibatch": 1024}
        return replace(usual, defaults=taught, shaping=_team_progress, measure="win_rate")
    if game.options["challenge"]:
        return replace(usual, defaults=to_win, measure="win_rate")
    return usual


def _team_progress(states: Array) -> Array:
    healed = states["seats"]["animals"].sum(axis=(1, 2))
    return _PER_HEALED * healed - _PER_CRITICAL * states["critical_count"]
