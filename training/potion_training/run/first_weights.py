"""What a run starts from: its seeds, its network and that network's first weights."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from potion_agents.loading import load_agent
from potion_agents.neural.architecture import Arrays
from potion_agents.neural.network import Network
from potion_agents.neural.trained import NetworkAgent
from potion_envs.util.checks import InputError
from potion_training.network.blueprint import extended, untrained_arrays
from potion_training.network.mlp import Mlp
from potion_training.network.models import DeepSetsModel, OwnModel
from potion_training.network.symmetry import symmetric_start
from potion_training.run.checkpoint import Checkpoint, load_checkpoint
from potion_training.run.folder import CHECKPOINT_FILE
from potion_training.run.plan import Plan
from potion_training.settings import DEEP_SETS

_SEEDS = 5


def seeds_for(plan: Plan, start: int = 0, rank: int = 0) -> list[int]:
    """Start 0 has the seeds of the first weights and of the evaluations."""
    key = (start, rank) if rank else (start,)
    sequence = np.random.SeedSequence(plan.settings.seed, spawn_key=key)
    return sequence.generate_state(_SEEDS, np.uint64).tolist()


def model_for(
    plan: Plan, custom: Mapping[str, Any], arrays: Arrays | None = None
) -> DeepSetsModel | OwnModel:
    """The run's network, with these weights or untrained."""
    settings, seed = plan.settings, seeds_for(plan)[0]
    if settings.network != DEEP_SETS:
        network = custom.get("network") or partial(Mlp, width=settings.width)
        return OwnModel(plan.origin, plan.largest, network, seed, arrays)
    if arrays is None:
        sizes, rng = (settings.width, settings.item_width), np.random.default_rng(seed)
        arrays = untrained_arrays(plan.recipe.blueprint, plan.game, *sizes, rng)
        arrays = symmetric_start(arrays, plan.permutations)
    return DeepSetsModel(plan.origin, arrays)


def first_checkpoint(plan: Plan, custom: Mapping[str, Any]) -> Checkpoint:
    name = plan.settings.start_from
    inherited = None if name is None else _weights_of(name, custom.get(name, name), plan)
    return Checkpoint(model_for(plan, custom, inherited).arrays())


def _weights_of(name: str, agent: Any, plan: Plan) -> Arrays:
    parent = load_agent(agent, plan.game.env_id)
    if not isinstance(parent, NetworkAgent):
        raise InputError(f"{name} has no network to fine-tune; it can be imitated instead")
    network = parent.policy_for(plan.game).network
    if isinstance(network, Network) != (plan.settings.network == DEEP_SETS):
        raise InputError(
            f"{name} has another network than {plan.settings.network}: to fine-tune it, name the "
            "network that it was trained with. Any agent can be imitated instead"
        )
    if isinstance(network, Network):
        if plan.settings.mix:  # whose games it must be able to tell apart
            return extended(network.arrays, plan.recipe.blueprint, plan.game)
        return network.arrays
    if not Path(name).expanduser().is_dir():
        raise InputError(f"an ONNX file cannot be fine-tuned: name {name}'s run, or imitate it")
    state = load_checkpoint(Path(name).expanduser() / CHECKPOINT_FILE)
    return state.best or state.network
