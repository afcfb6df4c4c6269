"""Decisions a second beside the peers, and by the batch's size."""

import tracemalloc
from collections.abc import Callable

import numpy as np

from benchmarks import peers
from benchmarks.tables import Table
from benchmarks.timing import rates, use_cores
from potion_envs import parks_v0, poison_v0
from potion_envs.batch import Batch

GAMES = {"Poison": poison_v0, "Parks & Potions": parks_v0}
BATCH = 1024
SIZES = (1, 16, 256, BATCH, 4096, 65_536)
THREADED_BATCH = 8192
HEARTS, CONNECT_FOUR = "OpenSpiel hearts", "PettingZoo connect_four"


def random_play(batch: Batch, reusing: bool = False) -> Callable[[], int]:
    """With fresh arrays, or into the same ones."""
    first = batch.reset()
    out = first if reusing else None
    # Games that all began together would all be in the same phase.
    for turn in range(200):
        batch.advance(batch.random_actions(), np.arange(batch.size) % 200 >= turn)
    return lambda: len(batch.step(batch.random_actions(), out=out).seat)


def only_filling(batch: Batch) -> Callable[[], int]:
    observations, masks, *_ = batch.reset()

    def fill() -> int:
        observations.view(np.uint8).fill(0)
        masks.fill(0)
        return batch.size

    return fill


def fresh_and_reusing(name: str, size: int) -> dict[str, Callable[[], int]]:
    fresh, reusing = (GAMES[name].batch(size, seed=0) for _ in range(2))
    return {name: random_play(fresh), f"{name} with `out=`": random_play(reusing, reusing=True)}


def beside_peers() -> Table:
    workloads = {
        "Pgx leduc_holdem": peers.pgx_batch("leduc_holdem", BATCH),
        HEARTS: peers.openspiel_hearts(),
        "Pgx sparrow_mahjong": peers.pgx_batch("sparrow_mahjong", BATCH),
        "RLCard UNO": peers.rlcard_uno(),
    }
    others = list(workloads)
    for name, game in GAMES.items():
        batch, filled = (game.batch(BATCH, seed=0) for _ in range(2))
        workloads[name] = batch.layout.size, random_play(batch)
        workloads[f"{name}, only zeroing its arrays"] = batch.layout.size, only_filling(filled)
    speeds = rates({name: play for name, (_, play) in workloads.items()})
    fastest = max(speeds[name] for name in others)
    return {
        name: {
            "Observation": int(workloads[name][0]),
            "Thousand decisions a second": speed / 1000,
            "Times hearts": speed / speeds[HEARTS],
            "Times the fastest that installs": speed / fastest,
        }
        for name, speed in speeds.items()
    }


def pettingzoo_loops() -> Table:
    envs = {name: game.env() for name, game in GAMES.items()}
    envs[CONNECT_FOUR] = peers.connect_four_env()
    speeds = rates({name: peers.pettingzoo_loop(env)[1] for name, env in envs.items()})
    return {
        name: {
            "Thousand decisions a second": speed / 1000,
            "Times connect_four": speed / speeds[CONNECT_FOUR],
        }
        for name, speed in speeds.items()
    }


def by_batch_size() -> Table:
    table: Table = {f"{size:,}": {} for size in SIZES}
    for name in GAMES:
        ways = {(n, way): play for n in SIZES for way, play in fresh_and_reusing(name, n).items()}
        for (size, way), speed in rates(ways, 0.06).items():
            table[f"{size:,}"][way] = speed / 1000
    return table


def memory(name: str) -> dict[str, float]:
    peaks = {}
    for column, reusing in (("At the peak", False), ("With `out=`", True)):
        tracemalloc.start()
        batch = GAMES[name].batch(THREADED_BATCH, seed=0)
        step = batch.reset()
        step = batch.step(batch.random_actions(), out=step if reusing else None)
        peaks[column] = tracemalloc.get_traced_memory()[1] // batch.size
        tracemalloc.stop()
    returned = sum(array.nbytes for array in step) // batch.size
    return {"Its state": batch.states.itemsize, "What a step returns": returned, **peaks}


def gain_from_threads(name: str) -> dict[str, float]:
    batches = {n: GAMES[name].batch(THREADED_BATCH, seed=0, threads=n) for n in (1, 2)}
    one, two = rates({n: random_play(batch) for n, batch in batches.items()}).values()
    return {f"Gain from `threads=2` at {THREADED_BATCH:,} games": two / one}


def measure() -> dict[str, Table]:
    use_cores(2)
    threads = {name: gain_from_threads(name) for name in GAMES}
    use_cores(1)
    return {
        "Threads": threads,
        "Bytes a game": {name: memory(name) for name in GAMES},
        "Thousand decisions a second, by games": by_batch_size(),
        "The PettingZoo loop": pettingzoo_loops(),
        "Beside other suites": beside_peers(),
    }
