"""What `make train` does on a new machine, with stand-ins for Python and the graphics driver."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PYTHON = """#!/bin/sh
echo "$*" >> calls
case "$*" in
  -c*) exit $OLD ;;
  *"-m venv"*) mkdir -p .venv/bin && cp "$0" .venv/bin/python && cp "$0" .venv/bin/potions ;;
  *--index-url*) exit $OFFLINE ;;
esac
"""


def make_train(folder, old=0, offline=0, nvidia=False):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, folder)
    tools = {"python3": PYTHON, "uname": "#!/bin/sh\necho Linux"}
    for name, text in (tools | {"nvidia-smi": f"#!/bin/sh\nexit {int(not nvidia)}"}).items():
        (folder / name).write_text(text)
        (folder / name).chmod(0o755)
    variables = {"PATH": f"{folder}:{os.environ['PATH']}", "OLD": f"{old}", "OFFLINE": f"{offline}"}
    done = subprocess.run(
        ["make", "train"], cwd=folder, env=variables, capture_output=True, text=True
    )
    return done, (folder / "calls").read_text()


@pytest.mark.parametrize("offline", [0, 1])
@pytest.mark.parametrize("nvidia", [False, True])
def test_only_what_training_needs_is_installed(tmp_path, offline, nvidia):
    done, calls = make_train(tmp_path, offline=offline, nvidia=nvidia)
    assert done.returncode == 0
    assert calls.endswith("--editable .[train]\ntrain poison --workers 0\n")
    assert ("/whl/cpu torch" in calls) != nvidia
    assert ("out of reach" in done.stdout) == (offline and not nvidia)


def test_an_old_python_is_named_and_leaves_nothing_in_the_way(tmp_path):
    done, _ = make_train(tmp_path, old=1)
    assert done.returncode != 0
    assert "needs Python 3.11 or later" in done.stderr
    assert not (tmp_path / ".venv").exists()
    assert make_train(tmp_path)[0].returncode == 0
