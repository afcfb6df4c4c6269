"""Where the module's files may come from, and what it says of the wrong ones."""

import json
import shutil

import pytest

from tests.web.folders import QuietFiles, exported, in_node, served

pytestmark = pytest.mark.slow

WHY = "await load(given).then(() => answer('loaded'), (error) => answer(error.message))"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return exported(tmp_path_factory.mktemp("wëb 1"), ["champion", "easy"], "poison")


@pytest.fixture
def other(folder, tmp_path):
    return shutil.copytree(folder, tmp_path / "other")


def test_every_source_gives_the_same_game(folder):
    script = """
    const [path, fileUrl, address] = given;
    const read = (name) => readFileSync(`${path}/${name}`);
    const [manifest, engine, data] = ["manifest.json", "engine.wasm", "data.bin"].map(read);
    const sources = [
      path, `${path}/`, fileUrl, new URL(fileUrl), address, new URL(address),
      (await import("node:path")).relative(".", path),
      { data: `${address}data.bin` },
      { manifest, engine, data },
      {
        manifest: JSON.parse(manifest),
        engine: new WebAssembly.Module(engine),
        data: Uint8Array.from(data).buffer,
      },
    ];
    const opinion = ({ newGame, assess }) => assess("champion", newGame({ seed: 1 }));
    const expected = await opinion(zoo);
    for (const source of sources) assert.deepEqual(await opinion(await load(source)), expected);
    """
    with served(folder) as address:
        in_node(folder, script, [str(folder), folder.as_uri(), address])


@pytest.mark.parametrize("name", ["data.bin", "engine.wasm", "manifest.json"])
@pytest.mark.parametrize(
    "damage", [lambda data: data[:-16], lambda data: data[:-1] + b"?"], ids=["cut", "changed"]
)
def test_a_damaged_file_is_named(folder, other, name, damage):
    (other / name).write_bytes(damage((other / name).read_bytes()))
    assert in_node(folder, WHY, str(other)).startswith(f"{name} is damaged")


def test_files_of_another_export_are_named(folder, other, tmp_path):
    swapped = exported(tmp_path / "swapped", ["easy", "champion"], "poison")
    shutil.copy(swapped / "data.bin", other)
    assert "data.bin is damaged, or belongs to another export" in in_node(folder, WHY, str(other))
    parks = exported(tmp_path / "parks", ["easy"], "parks")
    assert in_node(folder, WHY, str(parks)).startswith("index.js is damaged, or belongs")
    compiled = WHY.replace("given", "{ engine: new WebAssembly.Module(readFileSync(given)) }")
    assert in_node(folder, compiled, str(parks / "engine.wasm")).startswith("engine.wasm is")


def test_another_version_is_named(folder):
    manifest = json.loads((folder / "manifest.json").read_text()) | {"version": 3}
    assert in_node(folder, WHY, {"manifest": manifest}).endswith("version must be 2, not 3")


class PageForAnything(QuietFiles):
    def send_error(self, *_):
        self.path = "/index.html"
        self.do_GET()


@pytest.mark.parametrize("name", ["data.bin", "engine.wasm", "manifest.json"])
@pytest.mark.parametrize(
    ("handler", "cause"),
    [
        (QuietFiles, "could not be fetched: status 404"),
        (PageForAnything, "is missing: the server sent a web page in its place"),
    ],
)
def test_a_missing_file_is_named(folder, other, name, handler, cause):
    (other / name).unlink()
    with served(other, handler) as address:
        assert in_node(folder, WHY, address) == f"{address}{name} {cause}"
