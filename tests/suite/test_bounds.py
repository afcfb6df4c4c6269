import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.long
@pytest.mark.xdist_group("processes")  # groups start first, and this is the longest test
def test_games_and_mutated_views_with_bounds_checks_on():
    """The switch is read when code is compiled, so it needs a process of its own."""
    tests = Path(__file__).with_name("bounds_checked.py")
    run = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-x", "-p", "no:cacheprovider", tests],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1", "PYTEST_ADDOPTS": ""},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stdout + run.stderr
