"""What `potions export --web` writes."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numpy as np

from potion_agents.agent import Agent
from potion_agents.catalogue import strategies_of
from potion_agents.levels import LEVELS, Level
from potion_agents.loading import load_agent, named, runs_code
from potion_agents.neural.compiled_pass import pack
from potion_agents.neural.network import Network
from potion_agents.neural.trained import NetworkAgent
from potion_agents.web.exports import NETWORK, NO_LEVEL, ROOM, Opponent, engine_of, room_of
from potion_agents.web.wasm import Progress
from potion_envs.catalogue import make_game
from potion_envs.engine.structs import Array, dtype_of
from potion_envs.engine.table import MAX_SEATS
from potion_envs.game import Game
from potion_envs.util.checks import InputError
from potion_envs.util.files import prepare_folder, write_atomically
from potion_envs.util.formats import has_format

FORMAT, FORMAT_VERSION = "potion-zoo-web", 1
MANIFEST = "manifest.json"
_HERE = Path(__file__).parent
_ALIGNMENT = 16


def export_web(
    names: Sequence[str], game: Game, folder: Path, show: Progress, force: bool = False
) -> None:
    """Write agents, each as AGENT or NAME=AGENT, and this game at every table size that it has."""
    manifest, data = _manifest_and_data(game, _agents(names, game))
    if not has_format(folder / MANIFEST, FORMAT):
        prepare_folder(folder)
    elif not force:
        raise InputError(f"{folder} holds an earlier export: choose another folder, or add --force")
    own_code = strategies_of(game.name).web.source
    own_types = own_code.with_suffix(".d.ts")
    files: dict[str, str | bytes] = {
        MANIFEST: json.dumps(manifest),  # first, so that --force knows a half-written folder
        "engine.wasm": engine_of(type(game), show),
        "data.bin": data,
        "index.js": b"\n".join(map(Path.read_bytes, (_HERE / "index.js", own_code))),
        "index.d.ts": b"\n".join(map(Path.read_bytes, (_HERE / "index.d.ts", own_types))),
        "index.html": (_HERE / "index.html").read_bytes(),
        "package.json": '{"type": "module", "main": "index.js"}\n',
    }
    for name, content in files.items():
        write_atomically(folder / name, content)


def _agents(names: Sequence[str], game: Game) -> dict[str, Agent]:
    agents = {}
    for name, spec in map(named, names):
        if name in agents:
            raise InputError(f"{name} is given twice")
        if spec.partition(":")[0] in ("search", "master"):
            raise InputError(f"{spec} searches in Python, so it cannot be exported: try champion")
        # Loading a bot would run its code.
        if runs_code(spec):
            raise InputError(f"{spec} is Python code, so it cannot be exported")
        agent = agents[name] = load_agent(spec, game.name)
        if isinstance(agent, NetworkAgent) and agent.policy_to_play(game).suffix == ".onnx":
            raise InputError(
                f"{spec} is an ONNX network: export another agent for the engine, and give "
                "game.observation(seat) to onnxruntime-web, as docs/web.md shows"
            )
    return agents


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


def _manifest_and_data(game: Game, agents: Mapping[str, Agent]) -> tuple[dict[str, Any], bytes]:
    room = room_of(type(game))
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
        "players": game.players,
        "tables": tables,
        "memory": data.end,
        "data": data.start,
        "room": _fields(room, ROOM),
        "constants": strategies_of(game.name).web.constants(game),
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
        packed = pack(cast(Network, agent.policy_for(table).network).arrays)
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
