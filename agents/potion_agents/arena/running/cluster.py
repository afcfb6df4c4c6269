"""A contest on a running Ray cluster. No cluster is ever started from here."""

import atexit
import logging
import os
import socket
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial
from typing import Any
from urllib.parse import urlsplit

from potion_agents.arena.contest import Contest, Played
from potion_agents.arena.isolated import IsolatedBot
from potion_agents.arena.running.chunks import CHUNKS_AHEAD, Chunks, pack, unpack
from potion_agents.arena.running.watch import ask_in_time
from potion_agents.arena.running.workers import WorkerPool
from potion_envs.util.checks import InputError
from potion_envs.util.extras import require

RETRIES = 5  # of a chunk whose worker died
_CONNECT_SECONDS = 5
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def play_on_cluster(contest: Contest, chunks: Sequence[range], address: str) -> Chunks:
    require("ray", "ray")
    packed = pack(contest)
    with _connected(address) as ray:
        shared = ray.put(packed)
        task = ray.remote(num_cpus=1, max_retries=RETRIES)(play_chunk)

        def earliest() -> Played:
            # Ray's arrays lie in its shared memory, which goes when we disconnect.
            return Played.joined([ray.get(under_way.popleft())])

        # The few chunks under way are never cancelled: Ray can crash if one has just finished.
        under_way: deque[Any] = deque()
        try:
            for chunk in chunks:
                under_way.append(task.remote(shared, chunk))
                while len(under_way) > CHUNKS_AHEAD * max(1, ray.cluster_resources().get("CPU", 0)):
                    yield earliest()
            while under_way:
                yield earliest()
        except ray.exceptions.RayError as error:
            cause = getattr(error, "cause", None)
            if isinstance(cause, ValueError):
                raise cause from None
            raise ChildProcessError(f"the Ray cluster failed: {cause or error}") from error


def play_chunk(packed: bytes, deals: range) -> Played:
    """A worker's task."""
    contest = unpack(packed)
    if contest.plays_on:  # even if a bot ends its process, which must then not be Ray's
        (played,) = _own_worker().play(contest, [deals])
        return played
    agents = [each.opened() if isinstance(each, IsolatedBot) else each for each in contest.agents]
    return replace(contest, agents=agents).play(deals, partial(ask_in_time, contest.move_timeout))


@cache
def _own_worker() -> WorkerPool:
    pool = WorkerPool()
    atexit.register(pool.close)
    pool.grow(1)
    return pool


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    """Ray, connected. A connection that the caller has made is used, and left open."""
    if address != "auto" and _reach(address) in _LOOPBACK:
        # Read when Ray is imported. Without it, Ray swaps loopback for the machine's own address.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    import ray

    if ray.is_initialized():
        yield ray
        return
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except (ray.exceptions.RayError, RuntimeError, ImportError) as error:
        raise ConnectionError(f"cannot join the Ray cluster at {address}: {error}") from error
    try:
        yield ray
    finally:
        ray.shutdown()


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
