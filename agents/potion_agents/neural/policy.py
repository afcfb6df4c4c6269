"""A trained policy, and its file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from potion_agents.neural.array_file import read_arrays, write_arrays
from potion_agents.neural.network import Arrays, Network
from potion_envs.catalogue import GAMES, env_id_of, game_class
from potion_envs.game import Game
from potion_envs.util.files import StrPath

POLICY_FILE = "policy.safetensors"
FORMAT_VERSION = 1
MAX_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Policy:
    game: str  # a name or an env id
    options: dict[str, Any]  # the game's options in training
    network: Network
    value_unit: float = 1.0  # points of the training reward in one unit of the value output

    def save(self, path: StrPath) -> None:
        game = game_class(self.game)
        facts = {
            "env_id": game.env_id,
            "options": self.options,
            "layout": _shapes(game),
            "value_unit": self.value_unit,
        }
        write_arrays(path, "policy", FORMAT_VERSION, self.network.arrays, facts)


def load_policy(path: StrPath, game: str | None = None) -> Policy:
    """Read a policy file, or the policy of a run folder. Nothing is unpickled."""
    file = Path(path) / POLICY_FILE if Path(path).is_dir() else Path(path)
    arrays, header = read_arrays(file, "policy", FORMAT_VERSION, MAX_BYTES)
    wanted = list(GAMES) if game is None else [env_id_of(game)]
    if header.get("env_id") not in wanted:
        raise ValueError(
            f"{file} was trained on {header.get('env_id')}, not on {' or '.join(wanted)}"
        )
    made_for = game_class(header["env_id"])
    if header.get("layout") != _shapes(made_for):
        raise ValueError(f"{file} was trained on another observation layout")
    options, value_unit = header.get("options"), header.get("value_unit")
    if not isinstance(options, dict) or not isinstance(value_unit, int | float):
        raise ValueError(f"{file} is damaged: its header is incomplete")
    if not _works(arrays, made_for):
        raise ValueError(f"{file} is damaged: its arrays don't make a network for this game")
    return Policy(made_for.env_id, options, Network(arrays), value_unit)


def _shapes(game: type[Game]) -> list[list[Any]]:
    return [[name, *field.shape] for name, field in game.layout.fields.items()]


def _works(arrays: Arrays, game: type[Game]) -> bool:
    try:
        logits, _ = Network(arrays)(np.zeros((2, game.layout.size), np.float32))
    except (KeyError, ValueError, IndexError, TypeError):
        return False
    finite = all(np.isfinite(array).all() for array in arrays.values())
    return finite and logits.shape == (2, len(game.moves))
