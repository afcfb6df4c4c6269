"""An export's `data.bin`, and the manifest that says what lies where in the engine's memory."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, cast

import numpy as np

from potion_agents.agent import Agent
from potion_agents.catalogue import strategies_of
from potion_agents.levels import LEVELS, Level
from potion_agents.loading import load_agent
from potion_agents.neural.compiled_pass import pack
from potion_agents.neural.network import Network
from potion_agents.neural.trained import NetworkAgent
from potion_agents.web.exports import NETWORK, NO_LEVEL, ROOM, Opponent, room_of
from potion_envs.catalogue import make_game
from potion_envs.engine.structs import Array, dtype_of
from potion_envs.engine.table import MAX_SEATS
from potion_envs.game import Game

FORMAT, FORMAT_VERSION = "potion-zoo-web", 2
_ALIGNMENT = 16


def _tables(game: Game) -> list[Game]:
    """The game at each size of table that its other options allow."""
    tables = []
    for players in range(1, MAX_SEATS + 1):
        with suppress(ValueError):
            tables.append(make_game(game.env_id, **game.options | {"players": players}))
    return tables


class _Data:
    """Arrays one after another, as they will lie in the module's memory. None is kept twice."""

    def __init__(self, start: int) -> None:
        self.start = self.end = start + -start % _ALIGNMENT
        self._addresses: dict[bytes, int] = {}

    def add(self, array: Array) -> int:
        content = array.tobytes() + bytes(-array.nbytes % _ALIGNMENT)
        if content not in self._addresses:
            self._addresses[content] = self.end
            self.end += len(content)
        return self._addresses[content]

    def __bytes__(self) -> bytes:
        return b"".join(self._addresses)


def manifest_and_data(game: Game, agents: Mapping[str, Agent]) -> tuple[dict[str, Any], bytes]:
    room, own = room_of(type(game)), strategies_of(game.name).web
    data = _Data(ROOM + room.itemsize)
    tables = {
        table.players: {
            "options": table.options,
            "blank": data.add(table.blank()),
            "agents": {name: _opponent(agent, table, data) for name, agent in agents.items()},
        }
        for table in _tables(game)
    }
    manifest = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "game": game.env_id,
        "title": game.title,
        "moves": game.moves,
        "parts": {move: own.parts(action) for action, move in enumerate(game.moves)},
        "networks": [name for name, agent in agents.items() if isinstance(agent, NetworkAgent)],
        "players": game.players,
        "tables": tables,
        "memory": data.end,
        "data": data.start,
        "room": _fields(room, ROOM),
        "constants": own.constants(game),
    }
    return manifest, bytes(data)


def _opponent(agent: Agent, table: Game, data: _Data) -> int:
    """Add an agent's `Opponent` struct, and any network of its, and give the struct's address."""
    own = strategies_of(table.name)
    scripts, struct = list(own.scripts), np.zeros(1, dtype_of(Opponent))
    struct["level"] = NO_LEVEL
    if isinstance(agent, Level):
        struct["level"], struct["impulse"] = LEVELS.index(agent.name), scripts.index(own.impulse)
        agent = load_agent(own.planner, table.name)
    if isinstance(agent, NetworkAgent):
        policy = agent.policy_for(table)
        packed, struct["value_unit"] = pack(cast(Network, policy.network).arrays), policy.value_unit
        scratch = np.zeros(packed.scratch_size, np.float32)
        arrays = {"weights": packed.weights, "plan": packed.plan, "scratch": scratch}
        for name, array in arrays.items():
            struct[name] = data.add(array), len(array)
    struct["script"] = NETWORK if isinstance(agent, NetworkAgent) else scripts.index(agent.name)
    return data.add(struct)


def _fields(struct: np.dtype[Any], start: int = 0) -> dict[str, Any]:
    """`size` is that of one element, and an inner struct's `type` is its own fields."""
    return {
        name: {
            "offset": start + offset,
            "type": _fields(kind.base) or kind.base.name,
            "size": kind.base.itemsize,
            "shape": kind.shape,
        }
        for name, (kind, offset, *_) in (struct.fields or {}).items()
    }
