"""A child process that runs what it is sent. Neither it nor its own children outlive the parent."""

import ctypes
import os
import pickle
import select
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.pool import ExceptionWithTraceback  # type: ignore[attr-defined]
from pathlib import Path
from typing import Any, cast

_POLL_SECONDS = 0.1
_EXIT_SECONDS = 1  # for a child that is no longer needed to flush its files
# The pipes are put out of the way before anything can print.
_START = (
    "import os, sys; pipes = os.dup(0), os.dup(1); os.dup2(2, 1); "
    "sys.path[:], sys.argv[1:] = sys.argv[1:], []; "
    f"from {__name__} import serve; serve(*pipes)"
)

# It is given a function with which to send messages before it returns.
Task = Callable[[Callable[[Any], None]], Any]


class Ended(Exception):
    """The child died, or was killed for being late."""

    def __init__(self, was_late: bool) -> None:
        self.was_late = was_late


class Process:
    def __init__(self, folder: Path | None = None) -> None:
        self._parent = os.getpid()
        self._child: Any = subprocess.Popen(
            [sys.executable, "-c", _START, *map(os.path.abspath, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder if folder and folder.is_dir() else None,
            env={"OMP_NUM_THREADS": "1", "PYTHONHASHSEED": "0", **os.environ},
            # In a group of its own, it leaves Ctrl-C to the parent.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._kill_group: Callable[[], Any] | None = _group_killer(self._child)
        if sys.platform == "linux":
            import fcntl

            with suppress(OSError):  # a batch then passes at once, which saves a sixth of the time
                fcntl.fcntl(cast(Any, self._child.stdin), fcntl.F_SETPIPE_SZ, 2**20)

    def __del__(self) -> None:
        with suppress(OSError, AttributeError), self._child.stdout:
            self._child.stdin.close()

    @property
    def is_usable(self) -> bool:
        """A fork of the parent must start a child of its own."""
        return self._kill_group is not None and self._parent == os.getpid()

    def run(self, task: Task, patience: float | None = None, messages: Any = None) -> Any:
        """What the task returns or raises. It may be silent for `patience` seconds at a time."""
        arrays: list[Any] = []  # they go into the pipe without being copied first
        request = pickle.dumps(task, 5, buffer_callback=arrays.append)
        ending, heard = list[Any](), time.monotonic()

        def exchange() -> None:
            nonlocal heard
            with suppress(Exception):  # the child is gone, or has written into the pipe
                pickle.dump((request, arrays), self._child.stdin, 5)
                self._child.stdin.flush()
                while not (message := pickle.load(self._child.stdout))[0]:
                    messages.append(message[1])
                    heard = time.monotonic()
                ending.append(message[1])

        # On Windows only a thread can wait for a pipe with a time limit.
        thread = threading.Thread(target=exchange, daemon=True)
        try:
            thread.start()
            while thread.is_alive():
                if patience is not None and time.monotonic() - heard > patience:
                    raise Ended(was_late=True)
                if self._child.poll() is not None:  # its own children may hold the pipes open
                    self.kill()
                    thread.join(_EXIT_SECONDS)
                    break
                thread.join(_POLL_SECONDS)
            if not ending:
                raise Ended(was_late=False)
        except BaseException:
            self.kill()
            raise
        if isinstance(ending[0], Exception):
            raise ending[0]
        return ending[0]

    def close(self) -> None:
        """Let an idle child end by itself."""
        if self.is_usable:
            with suppress(OSError, subprocess.TimeoutExpired):
                self._child.stdin.close()
                self._child.wait(_EXIT_SECONDS)
            self.kill()

    def kill(self) -> None:
        kill_group, self._kill_group = self._kill_group, None
        if kill_group is not None:
            with suppress(OSError):
                kill_group()
            self._child.wait()


def _group_killer(child: Any) -> Callable[[], Any]:
    if sys.platform != "win32":
        return lambda: os.killpg(child.pid, signal.SIGKILL)
    # A job's processes end when its handle is closed, which the parent's death does too.
    windows, limits = ctypes.windll.kernel32, (ctypes.c_uint32 * 36)(0, 0, 0, 0, 0x2000)
    job = windows.CreateJobObjectW(None, None)
    windows.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
    windows.AssignProcessToJobObject(job, int(child._handle))
    return lambda: (windows.CloseHandle(job), child.kill())


def serve(tasks: int, answers: int) -> None:
    """The child's whole life."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = sys.stderr
    if sys.platform != "win32":
        # A fork that comes back here must not answer as well.
        os.register_at_fork(after_in_child=lambda: os.dup2(0, answers))
        if os.fork() == 0:
            _end_with_parent(tasks)
    reader, writer = os.fdopen(tasks, "rb"), os.fdopen(answers, "wb")

    def send(message: Any, is_last: bool = False) -> None:
        try:
            writer.write(pickle.dumps((is_last, message)))
            writer.flush()
        except OSError:
            os._exit(1)

    while reader.peek(1):
        try:
            request, arrays = pickle.load(reader)
            send(pickle.loads(request, buffers=arrays)(send), is_last=True)
        except Exception as error:
            send(ExceptionWithTraceback(error, error.__traceback__), is_last=True)


def _end_with_parent(tasks: int) -> None:
    """This is a process, not a thread, so that it ends even a child that is stuck in C code."""
    os.closerange(1, 3)
    hang_up = select.poll()
    hang_up.register(tasks, select.POLLHUP)
    hang_up.poll()
    time.sleep(_EXIT_SECONDS)
    os.killpg(0, signal.SIGKILL)
