"""Another host than JavaScript: wasmtime, by the flat exports."""

import json

import pytest
import wasmtime

from potion_agents import load_agent
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game
from tests.web.folders import exported

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", ["poison", "parks"])
def test_wasmtime_plays_pythons_game_by_the_flat_exports(tmp_path, name):
    agents = ["random", "medium", "champion"]
    folder, store = exported(tmp_path, agents, name), wasmtime.Store()
    manifest = json.loads((folder / "manifest.json").read_text())
    module = wasmtime.Module.from_file(store.engine, folder / "engine.wasm")
    engine = wasmtime.Instance(store, module, []).exports(store)
    memory, table, room = engine["memory"], manifest["tables"]["3"], manifest["room"]
    memory.grow(store, manifest["memory"] // 2**16 + 1 - memory.size(store))
    memory.write(store, (folder / "data.bin").read_bytes(), manifest["data"])

    def holds(field, array):
        start = room[field]["offset"]
        return memory.read(store, start, start + array.nbytes) == array.tobytes()

    batch = Batch(make_game(name, players=3), 1, seed=0, restart=False)
    batch.load(batch.game.begun(-5, 2, None))
    assert engine["begin"](store, table["blank"], -5, 2) == batch.states["turn"][0]
    assert not any(engine["play"](store, move) for move in (-1, len(batch.moves), 256))
    assert not any(engine["observe"](store, seat) for seat in (-1, 3))
    own = [load_agent(agent, name, seed=9) for agent in agents]
    while not batch.over[0]:
        observations, masks, (turn,) = batch.observe()
        assert engine["observe"](store, int(turn))
        assert holds("observation", observations) and holds("mask", masks)
        move = engine["choose"](store, table["agents"][agents[turn]], 9)
        assert move == own[turn].act(batch)[0]
        assert engine["play"](store, move)
        batch.advance([move])
    assert engine["choose"](store, table["agents"]["random"], 9) == -1
