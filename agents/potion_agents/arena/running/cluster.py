"""A contest on a running Ray cluster. No cluster is ever started from here."""

import logging
import os
import signal
import socket
from concurrent.futures import Future
from typing import Any
from urllib.parse import urlsplit

from potion_agents.arena.contest import Played
from potion_agents.arena.running.workers import play_chunk
from potion_agents.arena.stopping import handling
from potion_envs.util.checks import InputError
from potion_envs.util.extras import require

RETRIES = 5  # of a chunk whose worker died
_CONNECT_SECONDS = 5
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_joined: list[str] = []  # the address that we connected to, if we did


class Cluster:
    """It has the methods of a `WorkerPool`."""

    def __init__(self, address: str) -> None:
        self._ray, self._shared = _connected(address), dict[bytes, Any]()
        self._task = self._ray.remote(num_cpus=1, max_retries=RETRIES)(play_chunk)
        self.size = max(1, int(self._ray.cluster_resources().get("CPU", 0)))

    def submit(self, packed: bytes, deals: range) -> Future[Played]:
        def finish(done: Future[Played]) -> None:
            if (error := done.exception()) is None:
                # Ray's arrays lie in its shared memory, which goes with the connection.
                future.set_result(Played.joined([done.result()]))
            elif isinstance(cause := getattr(error, "cause", error), ValueError):
                future.set_exception(cause)
            else:
                future.set_exception(ChildProcessError(f"playing on Ray failed: {cause}"))

        if packed not in self._shared:
            self._shared = {packed: self._ray.put(packed)}
        future = Future[Played]()
        self._task.remote(self._shared[packed], deals).future().add_done_callback(finish)
        return future

    def close(self) -> None:
        """The few chunks under way are never cancelled: Ray can crash if one has just finished."""


def _connected(address: str) -> Any:
    """Ray, on any connection that there is. Disconnecting can crash, so it is left to the exit."""
    require("ray", "ray")
    if address != "auto" and _reach(address) in _LOOPBACK:
        # Read when Ray is imported. Without it, Ray swaps loopback for the machine's own address.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    import ray

    if ray.is_initialized() and _joined not in ([], [address]):
        raise InputError(f"Ray is connected to {_joined[0]}: call ray.shutdown() to join another")
    if not ray.is_initialized():
        try:
            with handling({signal.SIGTERM: signal.getsignal(signal.SIGTERM)}):  # Ray would take it
                ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
        except (ray.exceptions.RayError, RuntimeError, ImportError) as error:
            raise ConnectionError(f"cannot join the Ray cluster at {address}: {error}") from error
        _joined[:] = [address]
    return ray


def _reach(address: str) -> str:
    """The address's host. Ray itself would keep trying a dead address for minutes."""
    try:
        url = urlsplit(address if "://" in address else f"//{address}")
        host, port = url.hostname, url.port
    except (ValueError, TypeError):
        host = port = None
    if not host or not port:
        raise InputError(
            f"ray must be a running cluster's HOST:PORT, or auto; not {address!r}. "
            "For this machine's cores, use jobs"
        )
    try:
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except OSError as error:
        raise ConnectionError(f"no Ray cluster answers at {address}: {error}") from None
    return host
