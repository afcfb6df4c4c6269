"""`potions export --web`."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import llvmlite.binding.targets
import pytest
from typer.testing import CliRunner

from potion_agents.neural.policy import load_policy
from potion_agents.web import folder, wasm
from potion_cli.main import app

SAMPLES = Path(__file__).parents[1] / "samples"
FORCE = "easy --game parks --web web --force"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def export(words):
    return CliRunner().invoke(app, ["export", *words.split()])


def manifest():
    return json.loads(Path("web/manifest.json").read_text())


@pytest.mark.parametrize(
    ("words", "limit"),
    [
        ("easy medium hard --game poison --edition classic", 1_000_000),
        *[(f"hard --game parks --mode {mode}", 2_500_000) for mode in ("base", "solo", "draft")],
    ],
)
@pytest.mark.slow
def test_a_folder_with_a_champion_is_small(words, limit):
    assert export(f"champion {words} --web web").exit_code == 0
    for table in manifest()["tables"].values():
        assert {"champion", "hard"} <= set(table["agents"])
    assert sum(file.stat().st_size for file in Path("web").iterdir()) < limit


@pytest.mark.slow
def test_a_run_goes_by_its_path_or_by_a_given_name():
    shutil.copytree(SAMPLES / "run-v2", "lr=3")
    assert export("lr=3 mine=lr=3 gentle=easy --game poison --players 5 --web web").exit_code == 0
    agents = manifest()["tables"]["5"]["agents"]
    assert (manifest()["players"], list(agents)) == (5, ["lr=3", "mine", "gentle"])
    assert agents["lr=3"] == agents["mine"] != agents["gentle"]


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
def test_the_manifest_keeps_the_keys_of_the_samples(version):
    export("random --game poison --edition mini --web web")
    kept, now = json.loads((SAMPLES / f"web-v{version}.json").read_text()), manifest()
    for key in ("format", "game", "moves", "players"):
        assert now[key] == kept[key]
    assert now.keys() >= kept.keys()
    assert (now.keys() == kept.keys()) == (now["version"] == kept["version"])
    assert now["tables"]["2"].keys() == kept["tables"]["2"].keys()
    for field in ("state", "observation", "mask"):
        assert now["room"][field].keys() == kept["room"][field].keys()


@pytest.mark.slow
def test_a_second_export_builds_nothing_and_needs_force(monkeypatch):
    export("random --game poison --web web")
    monkeypatch.delattr(wasm, "_object_code")
    Path("web/mine.txt").write_text("kept")
    assert "add --force" in export("easy --game poison --web web").output
    assert export("easy --game poison --edition classic --web web --force").exit_code == 0
    assert list(manifest()["tables"]["4"]["agents"]) == ["easy"]
    assert Path("web/mine.txt").read_text() == "kept"


def contents():
    return {file.name: file.read_bytes() for file in Path("web").iterdir()}


@pytest.fixture(params=["version 1", "this version"])
def fresh(request):
    """What `FORCE` writes into an empty folder. An earlier export is left in its place."""
    export(FORCE)
    files = contents()
    shutil.rmtree("web")
    if request.param == "version 1":
        shutil.unpack_archive(SAMPLES / "web-v1.zip", "web")
        Path("web/game.json").unlink()
    else:
        export("random --game poison --web web")
    return files


@pytest.mark.slow
def test_force_replaces_an_unchanged_export_and_mends_a_damaged_one(fresh):
    Path("web/data.bin").write_bytes(b"cut")
    assert "Kept" not in export(FORCE).output
    assert contents() == fresh


@pytest.mark.slow
@pytest.mark.parametrize("name", ["index.html", "package.json", "index.d.ts"])
def test_force_keeps_a_changed_file_every_time(fresh, name):
    Path("web", name).write_text("mine")
    for _ in range(2):
        assert f"Kept {Path('web', name)}" in export(FORCE).output
        assert contents() == fresh | {name: b"mine"}


@pytest.mark.slow
def test_force_writes_nothing_beside_a_changed_module(fresh):
    Path("web/index.js").write_text("mine")
    before = contents()
    assert "index.js was changed" in export(FORCE).output
    assert contents() == before


@pytest.mark.slow
@pytest.mark.parametrize("last", ["index.d.ts", "manifest.json"])
def test_force_finishes_an_export_that_was_stopped(fresh, monkeypatch, last):
    def write(file, content):
        if file.name == last:
            raise OSError("the disk is full")
        file.write_bytes(content)

    with monkeypatch.context() as patch:
        patch.setattr(folder, "write_atomically", write)
        assert export(FORCE).exit_code
    export(FORCE)
    assert contents() == fresh


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.* was trained")
@pytest.mark.parametrize(
    ("cards", "flags", "expected"),
    [
        ("hard", "", ("solo", "hard")),
        ("hard", "--mode coop", ("coop", "hard")),
        ("hard", "--cards standard", ("solo", "standard")),
        ("generated:train", "", ("solo", "standard")),
    ],
)
def test_a_policy_brings_its_own_options(cards, flags, expected):
    own = {"players": 1, "mode": "solo", "cards": cards, "challenge": None}
    replace(load_policy(SAMPLES / "policy-v2.safetensors"), options=own).save("own.safetensors")
    assert export(f"easy own.safetensors --game parks {flags} --web web").exit_code == 0
    options = manifest()["tables"][str(manifest()["players"])]["options"]
    assert (options["mode"], options["cards"]) == expected


def test_the_target_is_the_same_on_windows(monkeypatch):
    monkeypatch.setattr(llvmlite.binding.targets, "os", SimpleNamespace(name="nt"))
    assert wasm._target_machine().triple == "wasm32-unknown-unknown"


def test_a_folder_of_the_users_own_is_never_written_into():
    Path("web").mkdir()
    Path("web/manifest.json").write_text('{"name": "My app"}')
    assert "is in use" in export("easy --game poison --web web --force").output
    assert [file.name for file in Path("web").iterdir()] == ["manifest.json"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("search --game poison", "search searches in Python"),
        ("easy best=master:8 --game parks", "master:8 searches in Python"),
        ("bot.py --game poison", "bot.py is Python code"),
        ("bot.py:choose --game poison", "is Python code"),
        ("bot:choose --game poison", "is Python code"),
        ("mine.onnx --game poison", "game.observation(seat)"),
        ("mine.safetensors --game poison", "was trained on potions/parks-v0"),
        ("mediun --game poison", "Did you mean medium?"),
        ("easy easy --game poison", "easy is given twice"),
        ("easy --game parks --mode solo --mode coop", "--mode is given twice"),
        ("exec:./bots/mine --game poison", "is Python code"),
        ("mix:easy=1,hard=2 --game poison", "leave mixes and temperatures to the app"),
        ("champion@0.5 --game poison", "leave mixes and temperatures to the app"),
        ("easy", "--web needs --game"),
        ("easy --game poison --mode solo", "poison has no option 'mode'"),
        ("easy --game parks --cards generated:test", "one set is needed"),
        ("champion --game poison --onnx a.onnx", "either --onnx FILE or --web DIR"),
    ],
)
def test_bad_input_is_refused_in_a_sentence_and_writes_nothing(words, cause):
    Path("bot.py").write_text("raise SystemExit('it ran')")
    shutil.copy(SAMPLES / "policy-v1.onnx", "mine.onnx")
    shutil.copy(SAMPLES / "policy-v2.safetensors", "mine.safetensors")
    result = export(f"{words} --web web")
    assert (result.exit_code, Path("web").exists()) == (2, False)
    assert cause in result.output


def test_onnx_takes_one_policy():
    assert "takes one policy" in export("champion champion-v1 --game poison --onnx a.onnx").output
