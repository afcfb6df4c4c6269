"""Moves a second from `potions serve`, and its memory.

The service and its one client share one core, on loopback.
"""

import json
import re
import subprocess
import sys
import threading
import time
from http.client import HTTPConnection
from itertools import cycle, islice
from statistics import median

import psutil

from benchmarks.tables import Table
from benchmarks.timing import use_cores
from potion_agents import load_agent
from potion_envs import parks_v0, poison_v0
from potion_envs.aec import Env

MOVES, SPELLS, GAMES = 2000, 5, 5


def questions(env: Env, agent: str) -> list[bytes]:
    player, bodies = load_agent("champion", env.game.name), []
    for seed in range(GAMES):
        env.reset(seed=seed)
        while not (view := env.view(env.agent_selection))["over"]:
            bodies.append(json.dumps({"agent": agent, "view": view}).encode())
            env.step(env.moves.index(player.choose(view)))
    return bodies


def moves_a_second(port: int, bodies: list[bytes], moves: int) -> float:
    connection, started = HTTPConnection("127.0.0.1", port), time.perf_counter()
    for body in islice(cycle(bodies), moves):
        connection.request("POST", "/v1/move", body)
        assert "move" in json.load(connection.getresponse())
    return moves / (time.perf_counter() - started)


def measured(env: Env, port: int, service: psutil.Process) -> dict[str, float]:
    bodies, rates, megabytes = questions(env, "champion"), [], []
    for _ in range(SPELLS):
        rates.append(moves_a_second(port, bodies, MOVES))
        megabytes.append(service.memory_info().rss / 1e6)
    slow = threading.Thread(target=moves_a_second, args=(port, questions(env, "master"), 300))
    slow.start()
    beside_master = moves_a_second(port, bodies, 300)
    assert slow.is_alive()
    slow.join()
    return {
        "Moves a second": median(rates),
        "While another client keeps `master` busy": beside_master,
        f"MB after {MOVES:,} moves": megabytes[0],
        f"After {MOVES * SPELLS:,}": megabytes[-1],
    }


def measure() -> dict[str, Table]:
    use_cores(1)
    command = [sys.executable, "-m", "potion_cli", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as service:
        try:
            port = int(re.findall(r":(\d+)", service.stdout.readline())[0])
            envs, process = (poison_v0.env(), parks_v0.env()), psutil.Process(service.pid)
            return {"`champion`": {env.game.title: measured(env, port, process) for env in envs}}
        finally:
            service.terminate()
