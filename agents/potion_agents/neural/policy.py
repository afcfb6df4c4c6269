"""A trained policy, and its file."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from potion_agents.catalogue import strategies_of
from potion_agents.kit.objective import Objective, Training
from potion_agents.kit.plays import plays_from_mover
from potion_agents.neural.architecture import Arrays
from potion_agents.neural.array_file import read_arrays, write_arrays
from potion_agents.neural.network import Network
from potion_agents.neural.onnx_network import FORMAT_VERSION as ONNX_VERSION
from potion_agents.neural.onnx_network import OnnxNetwork, read_onnx
from potion_envs.batch import Batch
from potion_envs.catalogue import GAMES, env_id_of, game_class, make_game
from potion_envs.engine.structs import Array
from potion_envs.game import Game
from potion_envs.util.checks import InputError, keyed
from potion_envs.util.files import StrPath, write_atomically
from potion_envs.util.formats import check_version

BEST = "policy"  # the stem of a run folder's policy
SUFFIXES = _OURS, _ONNX = ".safetensors", ".onnx"
FORMAT_VERSION = 2
MAX_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Policy:
    game: str  # a name or an env id
    options: dict[str, Any]  # the game's options in training, if they are known
    network: Network | OnnxNetwork
    value_unit: float = 1.0  # points of the training reward in one unit of the value output
    training: Training | None = None
    file: Path | None = None  # if it was read from one

    @property
    def objective(self) -> Objective:
        if self.training is not None:
            return self.training.objective
        return strategies_of(self.game).reward.usual_objective(self.options)

    @property
    def trained_on(self) -> tuple[dict[str, Any], ...]:
        """The options of each kind of game that it met."""
        return (self.training and self.training.mix) or (self.options,)

    @property
    def suffix(self) -> str:
        return _ONNX if isinstance(self.network, OnnxNetwork) else _OURS

    def inputs(self, batch: Batch, rows: Array) -> tuple[Array, ...]:
        """The network's arguments for the seats on turn: observations, masks and perhaps plays."""
        observations, masks, _ = batch.observe(rows)
        if isinstance(self.network, OnnxNetwork) and self.network.reads_plays:
            return observations, masks, plays_from_mover(batch, rows)
        return observations, masks

    def assess(self, observations: Array, masks: Array, *plays: Array) -> tuple[Array, Array]:
        """Logits with -inf for illegal moves, and values in points of the training reward."""
        logits, values = self.network(observations, masks, *plays)
        return np.where(masks, logits, -np.inf), values * self.value_unit

    def save(self, path: StrPath) -> None:
        if isinstance(self.network, OnnxNetwork):
            write_atomically(path, self.network.model)
            return
        game = game_class(self.game)
        facts = {
            "env_id": game.env_id,
            "options": self.options,
            "layout": _shapes(game),
            "value_unit": self.value_unit,
            "training": self.training and asdict(self.training),
        }
        write_arrays(path, "policy", FORMAT_VERSION, self.network.arrays, facts)


def policy_in(folder: Path, stem: str = BEST) -> Path:
    """A run's policy file, of whichever kind it has."""
    files = [folder / (stem + suffix) for suffix in SUFFIXES]
    return next((file for file in files if file.exists()), files[0])


def load_policy(path: StrPath, game: str | None = None) -> Policy:
    """Read a policy file, an ONNX model, or the policy of a run folder. Nothing is unpickled."""
    file = policy_in(Path(path)) if Path(path).is_dir() else Path(path)
    wanted = list(GAMES) if game is None else [env_id_of(game)]
    load = _load_onnx if file.suffix.lower() == _ONNX else _load_ours
    return replace(load(file, wanted), file=file)


def _load_ours(file: Path, wanted: list[str]) -> Policy:
    arrays, header = read_arrays(file, "policy", FORMAT_VERSION, MAX_BYTES)
    made_for = _checked_game(file, header.get("env_id"), wanted)
    if header.get("layout") != _shapes(made_for):
        raise InputError(f"{file} was trained on another observation layout")
    options, value_unit = header.get("options"), header.get("value_unit")
    if not isinstance(options, dict) or not isinstance(value_unit, int | float):
        raise InputError(f"{file} is damaged: its header is incomplete")
    training = _training_from(header.get("training"), file)
    if not _is_valid_network(arrays, made_for):
        raise InputError(f"{file} is damaged: its arrays don't make a network for this game")
    return Policy(made_for.env_id, options, Network(arrays), value_unit, training)


def _load_onnx(file: Path, wanted: list[str]) -> Policy:
    """Another trainer's model may have no metadata. Then its inputs show which game it plays."""
    network = read_onnx(file, MAX_BYTES)
    version = network.metadata.get("format_version", "1")
    check_version(int(version) if version.isdecimal() else version, ONNX_VERSION, file)
    fitting = [each for each in wanted if game_class(each).layout.size == network.observation_size]
    game = _checked_game(file, network.metadata.get("env_id", [*fitting, *wanted][0]), wanted)
    try:
        options = dict(keyed(json.loads(network.metadata.get("options", "{}")), "options", ()))
        training = json.loads(network.metadata.get("training", "null"))
    except (ValueError, RecursionError):
        raise InputError(f"{file} is damaged: its metadata's options are no JSON object") from None
    rules = make_game(game.env_id)
    plays = [rules.plays(rules.blank().repeat(2))] if network.reads_plays else []
    observations = np.zeros((2, game.layout.size), np.float32)
    network(observations, np.zeros((2, len(game.moves)), np.int8), *plays)
    return Policy(game.env_id, options, network, training=_training_from(training, file))


def _training_from(data: Any, file: Path) -> Training | None:
    try:
        if data is None:
            return None
        mix = tuple(dict(keyed(options, "mix", ())) for options in data["mix"])
        return Training(Objective(**data["objective"]), mix)
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{file} is damaged: it doesn't say rightly how it was trained") from None


def _checked_game(file: Path, env_id: Any, wanted: list[str]) -> type[Game]:
    if env_id not in wanted:
        raise InputError(f"{file} was trained on {env_id}, not on {' or '.join(wanted)}")
    return game_class(env_id)


def _shapes(game: type[Game]) -> list[list[Any]]:
    return [[name, *field.shape] for name, field in game.layout.fields.items()]


def _is_valid_network(arrays: Arrays, game: type[Game]) -> bool:
    try:
        logits, _ = Network(arrays)(np.zeros((2, game.layout.size), np.float32))
    except (KeyError, ValueError, IndexError, TypeError):
        return False
    finite = all(np.isfinite(array).all() for array in arrays.values())
    return finite and logits.shape == (2, len(game.moves))
