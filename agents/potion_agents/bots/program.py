"""A bot in any language: `exec:COMMAND` starts a program, and trades lines of JSON with it."""

import asyncio
import atexit
import json
import os
import shlex
import shutil
import subprocess
import sys
import threading
from concurrent.futures import Future
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any, Self, cast

import mslex
import numpy as np

from potion_envs.util.checks import InputError

MAX_LINE_BYTES = 2**24


class Program:
    """It runs in a bot's process, and ends that when the program ends."""

    def __init__(self, command: str) -> None:
        try:
            self._words = (mslex.split if sys.platform == "win32" else shlex.split)(command)
        except ValueError as error:
            raise InputError(f"exec:{command} is not a command: {error}") from None
        # The checksum is of the first file that the command names, apart from an interpreter.
        files = sorted(map(Path, filter(os.path.isfile, self._words)), key=_may_be_interpreter)
        self.sources = {file.name: sha256(file.read_bytes()).digest() for file in files[:1]}

    def load(self) -> Self:
        name, *arguments = self._words or [""]
        try:
            self._program: Any = subprocess.Popen(
                [shutil.which(name) or name, *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
        except OSError as error:
            raise InputError(f"the program {name!r} cannot be run: {error.strerror}") from None
        self._ids, self._waiting = count(), dict[Any, Future[Any]]()
        threading.Thread(target=self._listen, daemon=True).start()
        atexit.register(self._program.wait)  # for as long as the parent lets this process live
        atexit.register(cast(Any, self._program.stdin).close)
        return self

    async def choose(self, view: Any, rng: np.random.Generator, memory: dict[str, Any]) -> Any:
        request = {"id": next(self._ids), "view": view, "seed": int(rng.integers(2**32)), **memory}
        future = self._waiting[request["id"]] = Future()
        try:
            self._program.stdin.write(json.dumps(request).encode() + b"\n")
            self._program.stdin.flush()
        except OSError:
            os._exit(1)
        answer = await asyncio.wrap_future(future)
        if "memory" in answer:
            memory["memory"] = answer["memory"]
        return answer.get("move")

    def _listen(self) -> None:
        """Lines that aren't answers are the program's own output."""
        while line := self._program.stdout.readline(MAX_LINE_BYTES):
            try:
                answer = json.loads(line)
                if "move" in answer and answer.get("id") not in self._waiting and self._waiting:
                    answer = {"id": min(self._waiting), "move": ["with a wrong id", answer]}
                self._waiting.pop(answer["id"]).set_result(answer)
            except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
                sys.stderr.buffer.write(line)
                sys.stderr.flush()
        os._exit(1)


def _may_be_interpreter(file: Path) -> bool:
    is_installed = file.is_absolute() or file.parent.name in ("bin", "Scripts")
    return is_installed and os.access(file, os.X_OK)
