"""What a network, its critic or a loss may ask for by name, beside the observations."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from potion_agents.kit.plays import plays_from_mover
from potion_envs.batch import Batch, batch_of
from potion_envs.engine.structs import Array
from potion_envs.game import Game

Reader = Callable[[str], Tensor]


def _states_from_mover(batch: Batch, rows: Array) -> Array:
    """Every seat's observation, the mover's first. Seats that a table lacks are zero."""
    movers, players = batch.states["turn"][rows], batch.states["players"][rows]
    seen = np.zeros((len(rows), batch.players, batch.layout.size), np.float32)
    for seat in range(batch.players):
        seated = np.flatnonzero(players > seat)
        places = (seat - movers[seated]) % players[seated]
        seen[seated, places] = batch.game.observe(batch.states, rows[seated], seat)[0]
    return seen


# A new input is one more entry.
INPUTS = {"plays": plays_from_mover, "states": _states_from_mover}


def reader(largest: Game, games: Array, rows: Array, device: torch.device | str) -> Reader:
    """Works an input out for these rows of the engine's `games`, when it is first asked for."""

    @cache
    def read(name: str) -> Tensor:
        return torch.as_tensor(INPUTS[name](batch_of(largest, games), rows), device=device)

    return read


def parameters_of(function: Any) -> set[str]:
    try:
        return set(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # no function, or a built-in one
        return set()


class Wants:
    """The inputs that a network's `forward` and its `critic` name."""

    def __init__(self, network: nn.Module) -> None:
        self.forward = parameters_of(network.forward) & {"plays"}  # a player may know no more
        critic = getattr(network, "critic", None)
        named = parameters_of(getattr(critic, "forward", critic)) & INPUTS.keys()
        # Many networks call a plain value head their critic.
        self.critic = named if "states" in named else set()


def call(function: Any, observations: Tensor, names: set[str], read: Reader) -> Any:
    return function(observations, **{name: read(name) for name in names})
