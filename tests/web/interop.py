"""The export in other people's tools. `make interop-web` installs them, and runs this."""

import json
import os
import re
import shutil
import signal
import subprocess
from pathlib import Path
from queue import Queue

import onnx
import pytest
from playwright.sync_api import expect
from typer.testing import CliRunner

from potion_agents import load_agent
from potion_cli.main import app
from potion_envs.catalogue import make_game
from potion_envs.records import Record
from tests.cli.test_web_browser import browser, page  # noqa: F401 (fixtures)
from tests.web.folders import QuietFiles, exported, in_node, served

# ruff: noqa: F811
ROOT = Path(__file__).parents[2]
MODULES = ROOT / ".venv-js/node_modules"
MANUAL = (ROOT / "docs/web.md").read_text()


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("node_modules").symlink_to(MODULES)


def run(command):
    tool, *words = command.split()
    subprocess.run([MODULES / ".bin" / tool, *words], check=True)


def potions(command):
    assert CliRunner().invoke(app, command.split()).exit_code == 0


BUNDLERS = {
    "webpack": "webpack ./app.js --mode production --output-path dist --output-filename app.js",
    "vite": "vite build",
    "esbuild": "esbuild app.js --bundle --format=esm --outfile=dist/app.js",
}
BUNDLED = """
import { load } from "./poison/index.js";

async function play(source) {
  const { newGame, choose } = await load(source), game = newGame({ seed: 7 });
  while (!game.over) game.play(await choose("greedy", game));
  return game.scores;
}
const fetched = (name) => fetch(`/files/${name}`).then((response) => response.arrayBuffer());
Promise.all(["manifest.json", "engine.wasm", "data.bin"].map(fetched))
  .then(async ([manifest, engine, data]) => [
    "files", "/files/", new URL("/files/", location.href), { manifest, engine, data },
    { manifest, engine: await WebAssembly.compile(engine), data }, BESIDE
  ])
  .then((sources) => Promise.all(sources.map(play)))
  .then((scores) => (document.title = `${scores.length}: ${[...new Set(scores.map(String))]}`));
"""
PLAY = """
const game = newGame({ seed: 7 });
while (!game.over) game.play(await choose("greedy", game));
answer(String(game.scores));
"""


@pytest.mark.parametrize("bundler", BUNDLERS)
def test_a_bundle_loads_from_every_source_under_the_manuals_policy(page, bundler):
    folder = exported(Path("poison").absolute(), ["greedy"], "poison")
    copies_files = bundler != "esbuild"
    Path("app.js").write_text(BUNDLED.replace("BESIDE", "undefined" * copies_files))
    policy = re.search("^Content-Security-Policy: (.*)", MANUAL, re.MULTILINE)[1]
    Path("index.html").write_text(
        f'<meta http-equiv="Content-Security-Policy" content="{policy}; img-src data:">'
        '<link rel="icon" href="data:,"><script type="module" src="./app.js"></script>'
    )
    run(BUNDLERS[bundler])
    if bundler != "vite":
        shutil.copy("index.html", "dist")
    shutil.copytree(folder, "dist/files")
    with served(Path("dist").absolute()) as address:
        page.goto(address)
        expect(page).to_have_title(f"{5 + copies_files}: {in_node(folder, PLAY)}", timeout=30_000)


def test_a_worker_without_files_addresses_or_a_compiler_takes_what_it_is_given():
    folder = exported(Path("poison").absolute(), ["greedy"], "poison")
    run("esbuild poison/index.js --bundle --format=iife --global-name=zoo --outfile=worker.js")
    script = """
    const { runInNewContext } = await import("node:vm");
    const { Module, instantiate } = WebAssembly;
    const globals = { URL, TextEncoder, Uint8Array, WebAssembly: { Module, instantiate } };
    const worker = runInNewContext(`${readFileSync("worker.js")}; zoo`, globals);
    {
      const { newGame, choose } = await worker.load({
        manifest: JSON.parse(readFileSync("poison/manifest.json")),
        engine: new Module(readFileSync("poison/engine.wasm")),
        data: readFileSync("poison/data.bin"),
      });
      PLAY
    }
    """
    assert in_node(folder, script.replace("PLAY", PLAY)) == in_node(folder, PLAY)


def test_vue_follows_a_game():
    script = """
    const { computed, reactive, ref } = await import("vue");
    const game = ref(newGame({ names: reactive(["a", "b", "c", "d"]) }));
    const events = computed(() => game.value.events(0).length), counts = [events.value];
    game.value.play(await choose("greedy", game.value));
    counts.push(events.value);
    const saved = reactive(game.value.save());
    game.value.undo();
    counts.push(events.value);
    game.value = newGame(saved);
    answer([...counts, events.value]);
    """
    folder = exported(Path("poison").absolute(), ["greedy"], "poison")
    assert in_node(folder, script) == [0, 1, 0, 1]


@pytest.mark.parametrize("rows", [None, 1, 8])
def test_the_manuals_onnx_example_plays_as_the_champion(rows):
    potions("export champion --game poison --onnx mine.onnx")
    if rows:
        model = onnx.load("mine.onnx")
        for each in (*model.graph.input, *model.graph.output):
            each.type.tensor_type.shape.dim[0].dim_value = rows
        onnx.save(model, "mine.onnx")
    exported(Path("poison"), ["random"], "poison")
    example = re.search(r"```js\n(import \{ InferenceSession.*?)```", MANUAL, re.DOTALL)[1]
    Path("app.mjs").write_text(f"""{example}
        const game = newGame({{ seed: 7 }});
        for (let move = 0; move < 20; move++) game.play(await myMove(game));
        console.log(JSON.stringify(game.save().moves));""")
    moves = json.loads(subprocess.check_output(["node", "app.mjs"]))
    record, champion = Record(make_game("poison"), 7, 0, moves), load_agent("champion", "poison")
    views = [list(record.views(seat)) for seat in range(4)]
    assert moves == [champion.choose(views[views[0][n]["turn"]][n]) for n in range(20)]


# No driver is needed: this page plays the others in a frame, and posts what it found.
DRIVER = """<iframe width="390" height="844"></iframe><script type="module">
const frame = document.querySelector("iframe"), pause = () => new Promise((go) => setTimeout(go));
const find = (selector) => frame.contentDocument.querySelector(selector);
async function open(address, selector) {
  await new Promise((loaded) => Object.assign(frame, { onload: loaded, src: address }));
  while (!find(selector) && !find("[role=alert]")?.textContent) await pause();
}
const found = {};
try {
  await open("game/index.html", "#moves button");
  for (; find("#moves button"); await pause()) find("#moves button").click();
  found.status = find("[role=status]").textContent;
  found.error = find("[role=alert]").textContent;
  found.saved = JSON.parse(Object.values(localStorage)[0]);
  await open("game/index.html?again", "#log li");
  found.reloaded = find("[role=status]").textContent;
  await open("replay.html", "svg");
  const [slider, first] = [find("#slider"), find("#table").textContent];
  slider.value = slider.max;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  found.replayed = find("#table").textContent !== first && find("#table").clientHeight > 100;
} catch (error) {
  found.error = String(error);
}
fetch("/", { method: "POST", body: JSON.stringify(found) });
</script>"""
# Firefox looks up no host, and checks no connection.
FIREFOX_PREFERENCES = """
user_pref("network.dns.disabled", true);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
"""


def command_of(engine):
    if engine == "webkit":
        return ["xvfb-run", "-a", next(Path("/usr/lib").glob("*/webkit2gtk-4.*/MiniBrowser"))]
    Path("profile").mkdir()
    Path("profile/user.js").write_text(FIREFOX_PREFERENCES)
    return ["firefox-esr", "--headless", "--no-remote", "--profile", "profile"]


@pytest.mark.filterwarnings("ignore:.* was trained")
@pytest.mark.parametrize("engine", ["firefox", "webkit"])
@pytest.mark.parametrize(("name", "options"), [("poison", {"rounds": 1}), ("parks", {"days": 2})])
def test_another_browser_plays_the_page_and_opens_a_replay(tmp_path, engine, name, options):
    exported(Path("game"), ["champion"], name, **options)
    game = make_game(name, **options)
    played = PLAY.replace("greedy", "champion").replace("String(game.scores)", "game.save()")
    Path("game.json").write_text(json.dumps(in_node(tmp_path / "game", played)))
    potions("replay game.json --html replay.html")
    Path("index.html").write_text(DRIVER)
    reports = Queue()

    class Reported(QuietFiles):
        def do_POST(self):
            reports.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            self.send_response(204)
            self.end_headers()

    with served(tmp_path, Reported) as address:
        command, home = [*command_of(engine), address], os.environ | {"HOME": str(tmp_path)}
        with subprocess.Popen(command, env=home, start_new_session=True) as process:
            try:
                found = reports.get(timeout=120)
            finally:
                os.killpg(process.pid, signal.SIGTERM)
    assert (found["error"], found.get("replayed")) == ("", True)
    assert found["status"].startswith("The game is over") and found["reloaded"] == found["status"]
    *_, last = Record(game, found["saved"]["seed"], 0, found["saved"]["moves"]).views()
    assert (last["over"], last["scores"]) == (True, found["saved"]["scores"])
