"""`potions export --web`."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

from potion_agents.web import wasm
from potion_cli.main import app

SAMPLES = Path(__file__).parents[1] / "samples"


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
def test_the_manifest_keeps_the_keys_of_the_sample():
    export("random --game poison --edition mini --web web")
    kept, now = json.loads((SAMPLES / "web-v1.json").read_text()), manifest()
    for key in ("format", "version", "game", "moves", "players"):
        assert now[key] == kept[key]
    assert now.keys() == kept.keys()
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
