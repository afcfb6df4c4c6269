"""This tree and release 0.2's, to measure side by side."""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from typing import Any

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


def started(tree: Path, *arguments: str, **variables: str) -> subprocess.Popen[bytes]:
    """Python, with that tree's packages."""
    path = os.pathsep.join(str(tree / part) for part in ("envs", "agents", "training", "cli"))
    return subprocess.Popen(
        [sys.executable, *arguments],
        env=os.environ | variables | {"PYTHONPATH": path},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        bufsize=0,
    )


def ask(process: Any, question: str = "") -> float:
    """Give such a process its turn, and read the speed that it then measures."""
    process.stdin.write(f"{question}\n".encode())
    return float(process.stdout.readline())
