import pickle
import shutil
import sys
from pathlib import Path
from types import ModuleType

import pytest

from potion_agents import load_agent
from potion_envs import poison_v0
from tests.arena.helpers import FirstAction, first_move, save_policy

BOT = """
from dataclasses import dataclass

def choose(view):
    return view["legal"][-1]

@dataclass
class Picker:
    place: int = 1

    def choose(self, view):
        return view["legal"][self.place]

third = Picker(2)
NUMBER = 3
"""


@pytest.fixture
def view():
    batch = poison_v0.batch(1, seed=0)
    batch.reset()
    return batch.view(0)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my_bot.py").write_text(BOT)
    Path("my_bots").mkdir()
    Path("my_bots/one.py").write_text(BOT)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "place"),
    [
        ("my_bot.py:choose", -1),
        ("my_bot.py", -1),
        (Path("my_bot.py"), -1),
        ("my_bot.py:Picker", 1),
        ("my_bot.py:third", 2),
        ("my_bot.py:third.choose", 2),
        ("my_bot:choose", -1),
        ("my_bots.one:Picker", 1),
        ("my_bots/one.py:third", 2),
        (first_move, 0),
        (lambda view: view["legal"][3], 3),
        (FirstAction, 0),
        (FirstAction(), 0),
    ],
)
def test_each_way_to_give_code(agent, place, view):
    assert load_agent(agent, "poison").choose(view) == view["legal"][place]


def test_a_run_folder_is_its_policy_file(tmp_path, view):
    file = save_policy(tmp_path / "policy.safetensors")
    chances = [load_agent(each, "poison").probabilities(view) for each in (file, str(tmp_path))]
    assert chances[0] == chances[1]
    assert load_agent(file, "poison", temperature=2).probabilities(view) != chances[0]


def test_search_takes_a_budget():
    assert load_agent("search:17", "poison").budget == 17
    assert load_agent("search", "poison").budget > 17


def test_a_file_does_not_hide_a_built_in_agent():
    Path("greedy").write_text("notes")
    assert load_agent("greedy", "poison").name == "greedy"


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("gredy", "no agent, file or folder 'gredy'. Did you mean greedy"),
        ("", "no agent, file or folder ''"),
        ("x" * 5000, "no agent, file or folder"),
        ("runs/none.safetensors", "no agent, file or folder"),
        ("my_bots", "policy.safetensors does not exist"),
        ("greedy:5", "greedy takes nothing after a colon"),
        ("search:", "budget must be a whole number"),
        ("search:-4", "budget must be a whole number"),
        ("search:0", "budget must be a whole number from 1"),
        ("gone.py:choose", "gone.py does not exist"),
        ("gone.module:choose", "No module named 'gone'"),
        ("my_bot.py:chose", "has no 'chose'; it defines choose, Picker, third"),
        ("my_bot.py:NUMBER", "my_bot.py:NUMBER is not an agent"),
        (None, "None is not an agent"),
        (lambda view, generator: "", "is not an agent.*may also take rng"),
        (type("Needy", (), {"__init__": lambda self, depth: None}), "Needy needs arguments"),
        (type("Broken", (), {"__init__": lambda self: 1 / 0}), "Broken failed to start: ZeroDiv"),
    ],
    ids=lambda value: str(value)[:20] if isinstance(value, str) else "object",
)
def test_what_is_no_agent_is_refused_by_name(agent, message):
    with pytest.raises(ValueError, match=message):
        load_agent(agent, "poison")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\ny = z", r"NameError.*bad\.py, line 2"),
        ("x = 1\ndef (", r"SyntaxError.*bad\.py, line 2"),
        ("import json\njson.loads('')", r"JSONDecodeError.*bad\.py, line 2"),
        ("raise SystemExit(3)", "SystemExit"),
    ],
)
def test_a_file_that_fails_says_where(source, message):
    Path("bad.py").write_text(source)
    with pytest.raises(ValueError, match=message):
        load_agent("bad.py:choose", "poison")


def test_a_file_saved_on_windows_loads(view):
    Path("my bot.py").write_bytes(BOT.replace("\n", "\r\n").encode("utf-8-sig"))
    assert load_agent("my bot.py:choose", "poison").choose(view) == view["legal"][-1]


@pytest.mark.parametrize("agent", ["greedy", "search", "my_bot.py", first_move])
def test_only_a_policy_takes_a_temperature(agent):
    with pytest.raises(ValueError, match="no temperature"):
        load_agent(agent, "poison", temperature=1)


def test_a_loaded_agent_comes_back_but_only_for_its_game():
    agent = load_agent("greedy", "poison")
    assert load_agent(agent, "poison") is agent
    with pytest.raises(ValueError, match="plays poison, not parks"):
        load_agent(agent, "parks")
    with pytest.raises(ValueError, match="already loaded"):
        load_agent(agent, "poison", temperature=1)


def versioned_bot(folder, place):
    Path(folder).mkdir()
    Path(folder, "weights.py").write_text(f"PLACE = {place}")
    Path(folder, "bot.py").write_text(
        "import weights\ndef choose(view):\n    return view['legal'][weights.PLACE]"
    )
    return load_agent(f"{folder}/bot.py:choose", "poison")


def test_two_versions_of_a_bot_keep_their_own_modules(view):
    old, new = versioned_bot("old", 0), versioned_bot("new", 1)
    assert [old.choose(view), new.choose(view)] == view["legal"][:2]


LATE_IMPORTS = {
    "in a function": "def choose(v):\n    import weights\n    return v['legal'][weights.PLACE]",
    "by a neighbour": "from tools.late import choose",
    "in a constructor": (
        "class choose:\n"
        "    def __init__(self): self.place = __import__('weights').PLACE\n"
        "    def choose(self, view): return view['legal'][self.place]"
    ),
}


@pytest.mark.parametrize("source", LATE_IMPORTS.values(), ids=LATE_IMPORTS)
def test_a_late_import_finds_the_bots_own_module(source, view, monkeypatch):
    callers = ModuleType("weights")
    callers.__file__ = str(Path("weights.py").absolute())
    monkeypatch.setitem(sys.modules, "weights", callers)
    for place in range(2):
        Path(f"{place}/tools").mkdir(parents=True)
        Path(f"{place}/tools/late.py").write_text(LATE_IMPORTS["in a function"])
        Path(f"{place}/weights.py").write_text(f"PLACE = {place}")
        Path(f"{place}/bot.py").write_text(source)
    bots = [load_agent(f"{place}/bot.py", "poison") for place in range(2)]
    bots += pickle.loads(pickle.dumps(bots))
    assert [bot.choose(view) for bot in bots * 2] == view["legal"][:2] * 4
    assert (sys.modules["weights"], sys.modules.get("tools")) == (callers, None)


def test_a_late_import_runs_once(view):
    Path("tally.py").write_text("import itertools\ncalls = itertools.count()")
    Path("bot.py").write_text(
        "def choose(v):\n    import tally\n    return v['legal'][next(tally.calls)]"
    )
    bot = load_agent("bot.py", "poison")
    assert [bot.choose(view) for _ in range(3)] == view["legal"][:3]


def test_a_bot_travels_with_its_modules(view):
    sent = pickle.dumps(versioned_bot("far", 4))
    Path("far/weights.py").write_text("PLACE = 0  # edited during the run")
    assert pickle.loads(sent).choose(view) == view["legal"][4]
    shutil.rmtree("far")
    assert pickle.loads(sent).choose(view) == view["legal"][4]
