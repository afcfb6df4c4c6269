"""What was written or stored with an earlier release still works. `pin.py` made the samples."""

import inspect
import json
import subprocess
import sys
from importlib import import_module

import pytest
from sb3_contrib import MaskablePPO

from tests.release import pin

RELEASES = sorted(pin.SAMPLES.glob("release-*"))
every_release = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def stored(release, name):
    return json.loads((release / f"{name}.json").read_text())


def assert_takes(thing, promised, name):
    if promised is not None:
        now = pin.parameters(thing)
        assert now["by_position"][: len(promised["by_position"])] == promised["by_position"], name
        assert set(promised["by_keyword"]) <= {*now["by_keyword"], *now["by_position"]}, name


@every_release
def test_a_saved_self_play_model_plays_and_trains_on(release):
    model = MaskablePPO.load(release / "self-play.zip", env=pin.self_play_games())
    assert pin.likeliest_moves(model) == stored(release, "self-play")
    assert model.learn(120).rollout_buffer.dones.any(axis=0).all()


@pytest.mark.long
@every_release
def test_a_copy_of_a_training_script_trains(release, tmp_path):
    flags = "--steps 256 --batch-games 16 --rollout 16 --eval-games 8 --rounds 1 --out run"
    command = [sys.executable, release / "train_poison.py", *flags.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "heuristic" in done.stdout
    assert (tmp_path / "run/policy.safetensors").exists()


@every_release
def test_the_exported_names_take_the_same_arguments(release):
    for module, names in stored(release, "names")["modules"].items():
        for name, promised in names.items():
            assert_takes(getattr(import_module(module), name), promised, f"{module}.{name}")


@pytest.mark.slow
@every_release
def test_the_members_take_the_same_arguments(release):
    things = pin.examples()
    for kind, members in stored(release, "names")["members"].items():
        for name, promised in members.items():
            member = inspect.getattr_static(things[kind], name)
            assert_takes(member, promised, f"{kind}.{name}")


@every_release
def test_the_commands_keep_their_flags(release):
    now = pin.flags()
    for command, promised in stored(release, "names")["flags"].items():
        assert set(promised) <= set(now[command]), command
