"""Store what users of a release may hold: python -m tests.release.pin tests/samples/release-X.Y

Run it once, with that release installed. `test_promises.py` holds each later one to the result.
"""

import inspect
import json
import re
import shutil
import sys
from importlib import import_module
from pathlib import Path

import gymnasium
import typer.main
from sb3_contrib import MaskablePPO

from potion_agents import evaluate, load_agent, tournament
from potion_cli.main import app
from potion_envs import poison_v0
from potion_envs.records import Record
from potion_training import PerSeatBuffer, PotionVecEnv

SAMPLES = Path(__file__).parents[1] / "samples"
MODULES = (
    "potion_envs",
    "potion_envs.poison_v0",
    "potion_envs.parks_v0",
    "potion_envs.records",
    "potion_agents",
    "potion_training",
)
# What the training scripts import.
FOR_SCRIPTS = {
    "potion_training.command": ["FolderFlags", "print_results", "train_from_flags"],
    "potion_training.console": ["compile_notice", "friendly"],
    "potion_training.flags": ["GameFlags", "with_flags"],
    "potion_training.settings": ["Settings"],
}


def self_play_games():
    return PotionVecEnv(poison_v0.batch(2, seed=0, reward="margin", rounds=1))


def _save_model(file):
    games = self_play_games()
    model = MaskablePPO(
        "MlpPolicy",
        games,
        seed=0,
        n_steps=60,
        batch_size=60,
        n_epochs=1,
        policy_kwargs={"net_arch": [4]},
        rollout_buffer_class=PerSeatBuffer,
        rollout_buffer_kwargs={"env": games},
    )
    model.learn(120).save(file)
    return likeliest_moves(model)


def likeliest_moves(model):
    step = poison_v0.batch(16, seed=1).reset()
    actions, _ = model.predict(step.observation, action_masks=step.action_mask, deterministic=True)
    return actions.tolist()


def examples():
    """One of each kind of object that the public functions hand out."""
    env, parallel, batch = poison_v0.env(), poison_v0.parallel_env(), poison_v0.batch(2, seed=0)
    env.reset(seed=0)
    results = tournament("poison", ["greedy", "random"], games=4, rounds=1)
    vec_env = self_play_games()
    vec_env.reset()
    return {
        "env": env,
        "parallel_env": parallel,
        "step": batch.reset(),
        "batch": batch,
        "layout": env.layout,
        "game": env.game,
        "gymnasium": gymnasium.make("potions/Poison-v0"),
        "vector": gymnasium.make_vec("potions/Poison-v0", 2),
        "vec_env": vec_env,
        "champion": load_agent("champion", "poison"),
        "search": load_agent("search", "poison"),
        "evaluation": evaluate("greedy", "poison", games=4, rounds=1),
        "results": results,
        "standing": results.leaderboard[0],
        "head_to_head": results.head_to_head[0],
        "difference": results.differences[0],
        "seat": results.seats[0],
        "record": Record(env.game, 0, 0, []),
    }


def parameters(thing):
    """The names of a function's parameters, and separately of those that go by position."""
    try:
        found = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return None
    return {
        "by_position": [p.name for p in found if p.kind == p.POSITIONAL_OR_KEYWORD],
        "by_keyword": [p.name for p in found if p.kind == p.KEYWORD_ONLY],
    }


def flags(command=None, words="potions"):
    command = command or typer.main.get_command(app)
    found = {words: [flag for each in command.params for flag in each.opts if flag[0] == "-"]}
    for name, inner in getattr(command, "commands", {}).items():
        found |= flags(inner, f"{words} {name}")
    return found


def _names(root):
    """All that is exported, and each member that the manual and the examples mention."""
    files = [root / "README.md", *root.glob("docs/*.md"), *root.glob("examples/*.py")]
    files += root.glob("notebooks/*.*")
    mentioned = set(re.findall(r"[.`](\w+)", " ".join(file.read_text() for file in files)))
    exported = {module: import_module(module).__all__ for module in MODULES} | FOR_SCRIPTS
    return {
        "modules": {
            module: {name: parameters(getattr(import_module(module), name)) for name in names}
            for module, names in exported.items()
        },
        "members": {
            kind: {
                name: parameters(inspect.getattr_static(thing, name))
                for name in dir(thing)
                if name in mentioned and not name.startswith("_")
            }
            for kind, thing in examples().items()
        },
        "flags": flags(),
    }


def pin(folder, root):
    folder.mkdir()
    moves = _save_model(folder / "self-play.zip")
    (folder / "self-play.json").write_text(json.dumps(moves) + "\n")
    (folder / "names.json").write_text(json.dumps(_names(root)) + "\n")
    shutil.copy(root / "training/train_poison.py", folder)


if __name__ == "__main__":
    pin(Path(sys.argv[1]), Path(__file__).parents[2])
