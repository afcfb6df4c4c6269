"""The cache of compiled code, tried on a package so small that it compiles at once."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest

from potion_envs.engine.cache import CheckedCache, _identity

SOURCES = {
    "__init__.py": "",
    "amounts.py": "STEP = 1\n",
    "rules.py": """
from potion_envs.engine.compiled import jit
from scratch.amounts import (
    STEP,
)

@jit
def advance(number):
    return number + STEP
""",
    "loops.py": """
from potion_envs.engine.compiled import kernel

def build(rule):
    @kernel
    def run(number):
        return rule(number)
    return run
""",
    "game.py": """
from scratch import loops, rules

run = loops.build(rules.advance)
""",
    "pictures.py": "WIDTH = 1\n",
}
# potion_envs/__init__.py would import every game, which takes longer than the test itself.
PROGRAM = """
import importlib.util, sys
spec = importlib.util.find_spec("potion_envs")
sys.modules["potion_envs"] = importlib.util.module_from_spec(spec)
from scratch.game import run
print(run(10), "cached" if run.stats.cache_hits else "compiled")
"""


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "scratch"
    folder.mkdir()
    for name, source in SOURCES.items():
        (folder / name).write_text(source)
    return folder


def run(package, **variables):
    kept = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    command = [sys.executable, "-B", "-c", PROGRAM]
    output = subprocess.check_output(command, cwd=package.parent, env=kept | variables, text=True)
    return output.strip()


def edit(file, old, new):
    """Keep the size and the time, as an upgrade might."""
    before = file.stat()
    file.write_text(file.read_text().replace(old, new))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.slow
def test_code_is_compiled_again_when_anything_that_it_uses_changes_and_only_then(package):
    assert run(package) == "11 compiled"
    edit(package / "pictures.py", "1", "2")
    assert run(package) == "11 cached"
    edit(package / "rules.py", "+", "-")
    assert run(package) == "9 compiled"
    edit(package / "amounts.py", "1", "5")
    assert run(package) == "5 compiled"
    assert run(package, NUMBA_BOUNDSCHECK="1") == "5 compiled"


@pytest.mark.long
def test_a_second_process_compiles_nothing_of_the_real_games():
    program = """
from potion_agents import evaluate
from potion_agents.reports.console import compile_notice
from potion_envs import parks_v0, poison_v0

with compile_notice():
    for game in (poison_v0, parks_v0):
        env, batch = game.env(), game.batch(1)
        env.reset()
        env.step(env.last()[0]["action_mask"].argmax())
        batch.step(batch.reset().action_mask.argmax(axis=1))
        evaluate("search:1", env.game.name, "greedy", games=1)
"""
    for seed in "123":
        variables = os.environ | {"PYTHONHASHSEED": seed}
        done = subprocess.run([sys.executable, "-c", program], env=variables, capture_output=True)
        assert done.returncode == 0, done.stderr
        assert seed == "1" or not done.stderr


@pytest.mark.slow
def test_a_damaged_file_is_compiled_again_and_mended(package):
    assert run(package) == "11 compiled"
    (index,), (code,) = package.rglob("*.nbi"), package.rglob("*.nbc")
    index.write_bytes(b"")
    assert run(package) == "11 compiled"
    # This still unpickles, so without a checksum it would reach the linker.
    code.write_bytes(code.read_bytes().replace(b"\0" * 8, b"\1" * 8))
    assert run(package) == "11 compiled"
    assert run(package) == "11 cached"


def test_an_entry_that_another_process_overwrote_counts_as_missing(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    ours, theirs = (CheckedCache(edit)._cache_file for _ in range(2))
    save_data = ours._save_data

    def save_late(name, data):
        """They read the index before we wrote it, and finish before we write our code."""
        monkeypatch.setattr(theirs, "_load_index", dict)
        theirs.save("floats", "code for floats")
        save_data(name, data)

    with monkeypatch.context() as patch:
        patch.setattr(ours, "_save_data", save_late)
        ours.save("integers", "code for integers")
    assert ours.load("floats") is None
    ours.save("floats", "code for floats")
    ours.save("integers", "code for integers")
    assert (ours.load("floats"), ours.load("integers")) == ("code for floats", "code for integers")


@pytest.mark.slow
def test_running_without_the_compiler_is_refused_in_a_sentence():
    command = [sys.executable, "-m", "potion_cli", "play", "poison"]
    variables = os.environ | {"NUMBA_DISABLE_JIT": "1"}
    done = subprocess.run(command, env=variables, capture_output=True, text=True, input="")
    message = "Error: Potion Zoo's games run only as compiled code: unset NUMBA_DISABLE_JIT\n"
    assert (done.returncode, done.stderr) == (2, message)


@pytest.mark.slow
def test_an_install_with_nowhere_to_write_still_runs(package):
    # Files stand where the cache folders would go, because permissions don't stop the root user.
    blocked = package / "__pycache__"
    blocked.touch()
    assert run(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == "11 compiled"
    assert not list(package.parent.rglob("*.nbi"))


@pytest.mark.parametrize("change", [1.0, 1e-12], ids=["hidden by dots", "hidden by rounding"])
@pytest.mark.parametrize("wrap", [lambda array: array, lambda array: (array,)])
def test_kernels_that_close_over_arrays_which_print_alike_have_different_keys(change, wrap):
    def closing_over(held):
        return lambda: held

    one, other = np.ones(5000), np.ones(5000)
    assert _identity(closing_over(wrap(one))) == _identity(closing_over(wrap(other)))
    other[2500 if change == 1 else 0] += change
    assert repr(one) == repr(other)
    assert _identity(closing_over(wrap(one))) != _identity(closing_over(wrap(other)))
