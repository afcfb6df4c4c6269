"""Each game's settings, where they differ from `RunSettings`. `--help` reads them from here.

Later layers override earlier ones: the game's, those with a teacher or from scratch, a special
case's, fine-tuning's, a preset of `champions.py`, and what the user chose.
"""

from typing import Any

Layer = dict[str, Any]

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
    # The champion never saw these rules, and would warn of it.
    "poison house rules": {"judge": "heuristic"},
    "poison with adam": {"learning_rate": 2e-3},
    # Rivals hardly touch each other's scores, so a margin would only add their luck to ours.
    "parks": {"minutes": 5.0, "reward": "score", "fine": 2.0, "eval_games": 400},
    # Our network with no teacher, tuned for 3 million decisions: a small one, often updated.
    "parks from scratch": {
        "batch_games": 96,
        "rollout": 48,  # a seat may wait 25 decisions for its next
        "minibatch": 512,
        "stagger": 256,
        "asset_bonus": 1.0,
        "skip_certain": 0.75,
        "optimiser": "soap",
        "learning_rate": 6e-3,
        "entropy": 0.013,
        "log_barrier": 0.01,
        "gae_lambda": 0.5,
        "value_coefficient": 3.0,
        "width": 96,
        "item_width": 48,
        "symmetry": 0.95,
    },
    "parks solo from scratch": {"batch_games": 192, "rollout": 24},
    # A team's returns are noisier.
    "parks coop from scratch": {"minibatch": 640, "gae_lambda": 0.45, "value_coefficient": 2.0},
    "parks with a teacher": {
        "imitate_share": 0.5,
        "guidance": 0.1,
        "symmetry": 0.95,
        "optimiser": "soap",
        "learning_rate": 1.2e-3,
        "entropy": 0.003,
    },
    "parks with adam": {"learning_rate": 2e-3},
    "parks challenge": {"imitate": "heuristic", "imitate_share": 0.3},
}

# A beginner's steps and entropy bonus would wreck a trained policy within one update.
FINE_TUNING: Layer = {
    "learning_rate": 1e-4,
    "entropy": 0.003,
    "minibatch": 2048,
    "imitate_share": 0.0,
    "symmetry": 0.0,
}
