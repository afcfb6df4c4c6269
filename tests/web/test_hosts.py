"""Other hosts than Node: wasmtime by the flat exports, and Chromium on the example page."""

import json
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import wasmtime
from playwright.sync_api import expect

from potion_agents import load_agent
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game
from potion_envs.records import load_record
from tests.cli.test_web_browser import browser, page  # noqa: F401 (fixtures)
from tests.pictures.games import MARKUP, awkward_cards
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


class QuietFiles(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def served(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietFiles, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=[0.05]).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@pytest.mark.filterwarnings("ignore:champion.* was trained")
@pytest.mark.parametrize(
    ("name", "options"),
    [("poison", {"rounds": 1}), ("parks", {"days": 1, "cards": awkward_cards()})],
    ids=["poison", "parks"],
)
def test_a_person_plays_a_whole_game_on_the_example_page(page, tmp_path, name, options):  # noqa: F811
    with served(exported(tmp_path / "web", ["easy", "champion"], name, **options)) as address:
        page.goto(address)
        page.select_option("[name=players]", "5")
        page.select_option("[name=agent]", "champion")
        page.fill("[name=seed]", "7")
        page.get_by_role("button", name="New game").click()
        shown, buttons = page.inner_text("main"), page.locator("#moves button")
        buttons.first.click()
        while buttons.count():
            buttons.first.dispatch_event("click")
        expect(page.get_by_role("status")).to_contain_text("The game is over")
        with page.expect_download() as download:
            page.get_by_role("link", name="Save").click()
        record = load_record(download.value.path())
    assert (record.seed, record.game.players) == (7, 5)
    *views, last = record.views(0)
    assert ", ".join(map(str, last["scores"])) in page.inner_text("main")
    first = next(view for view in views if view["legal"])
    assert (", ".join(first["hand"]) if name == "poison" else MARKUP) in shown
