"""The settings of `--preset champion`, which made the shipped weights."""

from importlib.resources import files
from itertools import cycle, islice

from potion_envs.parks.rules.solo import CHALLENGES
from potion_training.recipes.defaults import Layer


def _shipped(name: str) -> str:
    return str(files("potion_agents") / "champions" / f"{name}.safetensors")


# Self-play alone never shows what a weak or odd player does.
_STRANGERS = [
    *["mix:random=3,greedy=2,easy,medium,heuristic=2"] * 2,
    "random",
    "mix:random,greedy,heuristic,champion-v3=3",
]
_ZAUBERTRAENKE: Layer = {
    "steps": 100_000_000,
    "start_from": _shipped("v2/poison-zaubertraenke"),
    "mixed_tables": True,
    "against": [*_STRANGERS, *["champion-v3"] * 2],
    "mixed_seats": True,
    "self_play": 0.28,
    "evaluations": 1,
    "eval_games": 2000,
    "batch_games": 2048,
    "minibatch": 4096,
    "learning_rate": 3e-3,
    "entropy": 0.03,
    "gae_lambda": 0.4,
    "skip_certain": 0.75,
}
_CLASSIC: Layer = _ZAUBERTRAENKE | {
    "steps": 40_000_000,
    "start_from": _shipped("v2/poison-classic"),
    "batch_games": 1024,
    "minibatch": 2048,
}
_PARKS: Layer = {
    "mixed_tables": True,
    "imitate": "heuristic",
    "judge": "heuristic",
    "symmetry": 0.95,
    "optimiser": "soap",
    "learning_rate": 9e-4,
    "entropy": 0.003,
    "gae_lambda": 0.8,
    "minibatch": 2048,
    "skip_certain": 0.75,
    "batch_games": 1536,
    "rollout": 40,
    "evaluations": 4,
    "eval_games": 800,
}


def _mixed(count: int, mode: str, cards: str, taught: float, challenge: str = "none") -> list[str]:
    table = f"mode={mode} players={1 if mode == 'solo' else 3}"
    return [f"{table} cards={cards} challenge={challenge} taught={taught}"] * count


_VARIED = "generated:train"
_HARDEST = ("natural-mastery", "back-to-basics", *["natures-ally"] * 3, *["biome-bias"] * 5)
# It learns base and drafting too, as reading strange cards is the same skill in each.
# On the standard cards it starts out stronger than its teacher, so there it isn't taught.
_SOLO: Layer = _PARKS | {
    "steps": 44_000_000,
    "start_from": _shipped("v1/parks-draft"),
    "imitate_share": 0.0,
    "guidance": 0.3,
    "mix": [
        *_mixed(2, "solo", "standard", 0),
        *_mixed(10, "solo", _VARIED, 0.2),
        *_mixed(5, "base", "standard", 0),
        *_mixed(9, "base", _VARIED, 0.2),
        *_mixed(6, "draft", "standard", 0),
        *_mixed(9, "draft", _VARIED, 0.2),
        *(e for each in (*CHALLENGES, *_HARDEST) for e in _mixed(1, "solo", "standard", 1, each)),
        *(e for each in CHALLENGES for e in _mixed(1, "solo", _VARIED, 1, each)),
    ],
}
_BASE: Layer = _PARKS | {
    "steps": 40_000_000,
    "start_from": _shipped("v2/parks-solo"),
    "imitate_share": 0.0,
    "guidance": 0.03,
    "learning_rate": 8e-4,
    "entropy": 0.002,
    "eval_games": 2000,
    "mix": [
        *_mixed(3, "base", "standard", 0),
        *_mixed(1, "base", _VARIED, 0.2),
        *_mixed(5, "draft", "standard", 0),
        *_mixed(1, "draft", _VARIED, 0.2),
    ],
}
_DRAFT: Layer = _BASE | {
    "steps": 20_000_000,
    "start_from": _shipped("v2/parks-base"),
    "learning_rate": 6e-4,
    "mix": [*_mixed(9, "draft", "standard", 0), *_mixed(1, "draft", _VARIED, 0.2)],
}
# The three challenges in which the solo champion is far behind its teacher.
_CHALLENGES: Layer = _PARKS | {
    "steps": 38_000_000,
    "start_from": _shipped("v2/parks-solo"),
    "imitate_share": 0.0,
    "guidance": 0.4,
    "guidance_share": 1.0,
    "symmetry": 0.8,
    "learning_rate": 1.2e-3,
    "mix": [
        *_mixed(6, "solo", "standard", 1, "biome-bias"),
        *_mixed(4, "solo", "standard", 1, "back-to-basics"),
        *_mixed(3, "solo", "standard", 1, "habitat-hero"),
        *_mixed(1, "solo", _VARIED, 1, "biome-bias"),
        *_mixed(1, "solo", _VARIED, 1, "back-to-basics"),
        *_mixed(1, "solo", _VARIED, 1, "habitat-hero"),
    ],
}
# PPO gains slowly among sets of every difficulty, so benchmarks/close_sets.py picks close games.
_CLOSE_SETS = (files("potion_training") / "recipes/close_sets.txt").read_text("utf-8").splitlines()
_BUILT_IN_SETS = cycle(
    [f"cards=hard players={players} taught=0" for players in (3, 3, 2, 3, 3, 4, 3, 3, 5, 3, 3)]
    + ["cards=standard players=2 taught=0"]
)
_COOP: Layer = _PARKS | {
    "steps": 60_000_000,
    "start_from": _shipped("v2/parks-coop"),
    "mixed_tables": False,
    "against": [*["heuristic"] * 9, "hard"],
    "self_play": 0.52,
    "league": 0.03,
    "mixed_seats": True,
    "imitate_share": 0.0,
    "guidance": 0.03,
    "guidance_share": 0.4,
    "win_bonus": 20.0,
    "fine": 8.0,
    "learning_rate": 1.2e-3,
    "entropy": 0.04,
    "minibatch": 4096,
    "evaluations": 8,
    "mix": [entry for each in _CLOSE_SETS for entry in (each, *islice(_BUILT_IN_SETS, 2))],
}
# By game and speciality.
CHAMPIONS: dict[str, Layer] = {
    "poison zaubertraenke": _ZAUBERTRAENKE,
    "poison classic": _CLASSIC,
    "parks solo": _SOLO,
    "parks base": _BASE,
    "parks draft": _DRAFT,
    "parks coop": _COOP,
    "parks challenges": _CHALLENGES,
}
