"""Each game's settings, where they differ from `RunSettings`. `--help` reads them from here.

Later layers override earlier ones: the game's, a special case's, fine-tuning's, a preset, and what
the user chose.
"""

from importlib.resources import files
from typing import Any

Layer = dict[str, Any]

# Points for a win where nothing else is scored, or where it is the whole aim.
_WIN_POINTS = 10.0
_TAUGHT: Layer = {
    "imitate": "heuristic",
    "guidance": 0.1,
    "symmetry": 0.95,
    "optimiser": "soap",
    "learning_rate": 1.2e-3,
    "entropy": 0.003,
}

DEFAULTS: dict[str, Layer] = {
    # Tuned for strength after two minutes. The deal's luck drowns a long return, hence the lambda.
    "poison": {
        "reward": "margin",
        "batch_games": 1024,
        "rollout": 32,
        "minibatch": 2048,
        "optimiser": "soap",
        "learning_rate": 1e-2,
        "entropy": 0.05,
        "gae_lambda": 0.35,
        "width": 96,
        # Within a minute, results against the scripted agents stop telling the better policy.
        "judge": "champion-v1",
        "evaluations": 6,
    },
    "poison with adam": {"learning_rate": 2e-3},
    # Rivals hardly touch each other's scores, so a margin would only add their luck to ours.
    "parks": {"minutes": 5.0, "reward": "score", "eval_games": 400},
    "parks coop": _TAUGHT | {"win_bonus": _WIN_POINTS, "imitate_share": 0.3},
    "parks challenge": _TAUGHT | {"reward": "win", "win_bonus": _WIN_POINTS, "imitate_share": 0.3},
}

# A beginner's steps and entropy bonus would wreck a trained policy within one update.
FINE_TUNING: Layer = {
    "learning_rate": 1e-4,
    "entropy": 0.003,
    "minibatch": 2048,
    "imitate_share": 0.0,
    "symmetry": 0.0,
}


def _shipped(name: str) -> str:
    return str(files("potion_agents") / "champions" / "v1" / f"{name}.safetensors")


_POISON_CHAMPION: Layer = {
    "steps": 40_000_000,
    "mixed_tables": True,
    "against": ["heuristic"],
    "self_play": 0.8,
    "league": 0.05,
    "evaluations": 8,
    "eval_games": 4000,
    "learning_rate": 6e-3,
    "entropy": 0.04,
    "gae_lambda": 0.45,
    "width": 128,
    "item_width": 96,
}
_PARKS_AT_A_TABLE: Layer = _TAUGHT | {
    "judge": "heuristic",
    "mixed_tables": True,
    "minibatch": 2048,
    "evaluations": 10,
    "eval_games": 2000,
}
# By game and edition or mode.
CHAMPIONS: dict[str, Layer] = {
    "poison zaubertraenke": _POISON_CHAMPION,
    "poison classic": _POISON_CHAMPION,
    "parks solo": {
        "steps": 32_000_000,
        "imitate": "heuristic",
        "imitate_share": 0.06,
        "judge": "heuristic",
        "evaluations": 32,
        "eval_games": 1000,
        "learning_rate": 1e-3,
        "entropy": 0.01,
        "minibatch": 1024,
    },
    "parks base": _PARKS_AT_A_TABLE
    | {"steps": 32_000_000, "imitate_share": 0.03, "width": 224, "item_width": 112},
    "parks draft": _PARKS_AT_A_TABLE
    | {"steps": 28_000_000, "imitate_share": 0.0, "start_from": _shipped("parks-base")},
    "parks coop": _PARKS_AT_A_TABLE | {"steps": 32_000_000, "imitate_share": 0.05},
}
