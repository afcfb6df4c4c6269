"""What this machine can do for a run, and how a run shares the process that it is in."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

import loky
import psutil
import torch
from threadpoolctl import threadpool_limits
from torch.torch_version import TorchVersion

from potion_agents.arena.stopping import handling
from potion_envs.util.checks import InputError
from potion_envs.util.extras import require
from potion_training.run.plan import Plan
from potion_training.settings import DEEP_SETS, MLP

# More workers make each gradient less noisy, which past this many gains a short run little.
_MOST_CORES = 8
_BYTES_A_WORKER = 2**30
_TOO_BIG = "lower batch_games, rollout, minibatch or workers"


def usable_cores(device: str) -> int:
    """The number of workers that `workers=0` stands for."""
    with_memory = psutil.virtual_memory().available // _BYTES_A_WORKER
    cores = min(loky.cpu_count(only_physical_cores=True), with_memory, _MOST_CORES)
    return 1 if _why_one_worker(device) else max(1, min(cores, _gpus(device) or cores))


def check_workers(device: str, count: int, on_this_machine: int) -> None:
    if count > 1 and (cause := _why_one_worker(device)):
        raise InputError(f"{count} workers cannot train together, as {cause}: use one worker")
    if device.startswith("cuda") and on_this_machine > max(1, gpus := _gpus(device)):
        raise InputError(f"{on_this_machine} workers need a GPU each, and {device} has {gpus}")


def _why_one_worker(device: str) -> str | None:
    if device.startswith("mps"):
        return "torch.distributed cannot average gradients on mps"
    if sys.platform == "win32" and TorchVersion(torch.__version__) < (2, 11):
        return "torch under 2.11 has no gloo on Windows"
    return None


def _gpus(device: str) -> int:
    """Plain `cuda` is all of them, and `cuda:1` is one."""
    return torch.cuda.device_count() if device == "cuda" else int(device.startswith("cuda:"))


def can_run_soap(device: str) -> bool:
    return find_spec("pytorch_optimizer") is not None and _can_decompose(device)


def check_machine(plan: Plan, local_workers: int) -> None:
    settings = plan.settings
    try:
        torch.zeros(1, device=settings.device).cpu()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"the device {settings.device!r} cannot be used: {cause}") from None
    if settings.optimiser == "soap":
        require("train", "pytorch_optimizer")
        if not _can_decompose(settings.device):
            raise InputError(f"soap needs eigh and qr, which {settings.device} lacks: choose adam")
    if settings.tensorboard:
        require("tensorboard", "tensorboard")
    sample = plan.game.layout.dtype.itemsize + len(plan.game.moves)
    if settings.loss is not None or settings.network not in (DEEP_SETS, MLP):
        sample += plan.game.dtype.itemsize  # which `plays` and `states` are worked out from
    needed = local_workers * settings.batch_games * settings.rollout * sample
    if needed > (free := psutil.virtual_memory().available):
        raise InputError(
            f"the rollout needs {needed / 1e9:.1f} GB of memory, and {free / 1e9:.1f} GB is free: "
            + _TOO_BIG
        )


def _can_decompose(device: str) -> bool:
    try:
        matrix = torch.eye(2, device=device)
        torch.linalg.eigh(matrix), torch.linalg.qr(matrix)
    except (RuntimeError, AssertionError, ImportError):
        return False
    return True


@contextmanager
def memory_explained() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # On the CPU, torch has no class for this error.
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "allocate" in str(error):
            raise InputError(f"the run is too big for the memory: {_TOO_BIG}") from error
        raise


@contextmanager
def threads(count: int) -> Iterator[None]:
    """numpy's threads would otherwise spin beside torch's and take its cores."""
    before = torch.get_num_threads()
    with threadpool_limits(1, user_api="blas"):
        torch.set_num_threads(count)
        try:
            yield
        finally:
            torch.set_num_threads(before)


@contextmanager
def deferred_stop() -> Iterator[threading.Event]:
    """Note Ctrl-C or SIGTERM instead of stopping. A second Ctrl-C stops the program at once."""
    asked = threading.Event()

    def note(number: int, _: Any) -> None:
        asked.set()
        if number == signal.SIGINT:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    with handling({signal.SIGINT: note, signal.SIGTERM: note}):
        yield asked
