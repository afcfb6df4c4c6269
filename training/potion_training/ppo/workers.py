"""Data-parallel workers on torch.distributed: local ones, or those that torchrun started."""

import atexit
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

import cloudpickle
import torch
import torch.distributed as dist
from torch import Tensor

from potion_envs.util.checks import InputError

# The others wait while the leader evaluates. A dead worker is noticed at once, by its socket.
_PATIENCE = timedelta(days=1)
_TIME_TO_MEET = timedelta(minutes=2)
_DIED = "a worker died or failed. The run can be resumed from its last checkpoint"


class Workers:
    """This process's place among them. Each method returns when all of them have called it."""

    def __init__(self, group: Any = None, local_rank: int = 0, on_this_machine: int = 1) -> None:
        self.on_this_machine = on_this_machine  # of those that torchrun started
        self._group, self._local_rank = group, local_rank
        self.rank: int = 0 if group is None else group.rank()
        self.count: int = 1 if group is None else group.size()
        self.leads = self.rank == 0

    def device(self, name: str) -> torch.device:
        """Plain `cuda` gives each of a machine's workers a GPU of its own."""
        if name == "cuda" and self.count > 1:
            torch.cuda.set_device(self._local_rank)
            return torch.device(name, self._local_rank)
        return torch.device(name)

    def average(self, tensor: Tensor) -> None:
        if self.count > 1:
            self._wait(lambda: self._group.allreduce(tensor))
            tensor /= self.count

    def maximum(self, value: float) -> float:
        tensor = torch.tensor([value], dtype=torch.float64)
        if self.count > 1:
            self._wait(lambda: self._group.allreduce(tensor, dist.ReduceOp.MAX))
        return tensor.item()

    def copy_leaders(self, tensor: Tensor) -> None:
        if self.count > 1:
            self._wait(lambda: self._group.broadcast(tensor, 0))

    def share(self, thing: Any = None) -> Any:
        """What the leader gives."""
        if self.count == 1:
            return thing
        data = bytearray(pickle.dumps(thing) if self.leads else b"")
        data += bytes(int(self.maximum(len(data))) - len(data))
        self.copy_leaders(torch.frombuffer(data, dtype=torch.uint8))
        return pickle.loads(data)

    def _wait(self, begin: Callable[[], Any]) -> None:
        try:
            begin().wait()
        except RuntimeError as error:
            raise ChildProcessError(_DIED) from error


def launched_workers() -> Workers | None:
    """Those that torchrun started, if it started this process."""
    if not all(name in os.environ for name in ("RANK", "WORLD_SIZE", "MASTER_ADDR")):
        return None
    if not dist.is_initialized():
        on_gpus = torch.cuda.is_available() and dist.is_nccl_available()
        dist.init_process_group("cpu:gloo,cuda:nccl" if on_gpus else "gloo", timeout=_PATIENCE)
        atexit.register(dist.destroy_process_group)
    local = int(os.environ.get("LOCAL_RANK", 0)), int(os.environ.get("LOCAL_WORLD_SIZE", 1))
    return Workers(dist.group.WORLD, *local)


@contextmanager
def local_workers(count: int, work: Callable[[Workers], object]) -> Iterator[Workers]:
    """This process leads, and the others do `work`. None of them outlives the block."""
    if count == 1:
        yield Workers()
        return
    try:
        packed = cloudpickle.dumps(work)
    except Exception as error:
        raise InputError(
            f"your network, shaping or loss cannot be sent to the workers ({error}): "
            "name it as FILE.py:name"
        ) from error
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        (folder / "work").write_bytes(packed)
        others = [stack.enter_context(_started(folder, rank, count)) for rank in range(1, count)]
        if not all(other.stdout.readline() for other in others):
            raise ChildProcessError(_DIED)
        yield _meet(folder, 0, count)


@contextmanager
def _started(folder: Path, rank: int, count: int) -> Iterator[Any]:
    """A new interpreter, as multiprocessing would run the user's script again."""
    command = [sys.executable, "-m", __name__, str(folder), str(rank), str(count)]
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"}
    # In a session of its own, it hears of Ctrl-C only from the leader.
    with subprocess.Popen(
        command, env=variables, stdout=subprocess.PIPE, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def _meet(folder: Path, rank: int, count: int) -> Workers:
    """They find each other through a file, and listen on loopback alone."""
    store = dist.FileStore(str(folder / "store"), count)  # type: ignore[attr-defined]
    store.set_timeout(_TIME_TO_MEET)
    gloo: Any = dist.ProcessGroupGloo
    options = gloo._Options()
    options._devices = [gloo.create_device(hostname="127.0.0.1")]
    options._timeout, options._threads = _TIME_TO_MEET, 1
    try:
        group = gloo(store, rank, count, options)
    except RuntimeError as error:
        raise ChildProcessError(_DIED) from error
    group.set_timeout(_PATIENCE)
    return Workers(group, rank)


def _serve(folder: Path, rank: int, count: int) -> None:
    ready = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # nobody reads on, so a print would block
    work = pickle.loads((folder / "work").read_bytes())
    os.write(ready, b"ready\n")
    with suppress(KeyboardInterrupt, ChildProcessError):  # the leader tells of these
        try:
            work(_meet(folder, rank, count))
        except ValueError as error:
            sys.exit(f"Error in worker {rank}: {error}")


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), *map(int, sys.argv[2:]))
