"""This tree and release 0.2's, to measure side by side."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAST_RELEASE = "a9b9ede"


def last_release() -> Path:
    """It comes from git, and is kept in the virtual environment."""
    folder = Path(sys.prefix, f"release-{LAST_RELEASE}")
    if not folder.exists():
        archive = subprocess.check_output(["git", "archive", LAST_RELEASE], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
    return folder


def python_path(tree: Path) -> str:
    return os.pathsep.join(str(tree / part) for part in ("envs", "agents", "training", "cli"))
