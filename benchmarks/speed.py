"""Decisions a second beside the peers: python -m benchmarks.speed"""

import tracemalloc
from collections.abc import Callable

import numpy as np

from benchmarks import peers
from benchmarks.timing import rates, use_cores
from potion_agents.reports.console import print_table
from potion_envs import parks_v0, poison_v0
from potion_envs.batch import Batch

GAMES = {"Poison": poison_v0, "Parks": parks_v0}
BATCH = 1024
SIZES = (1, 16, 256, BATCH, 4096, 65_536)
THREADED_BATCH = 16_384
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


def three_ways(name: str, size: int) -> dict[str, Callable[[], int]]:
    fresh, reusing, filled = (GAMES[name].batch(size, seed=0) for _ in range(3))
    return {
        f"{name}, batch": random_play(fresh),
        f"{name}, batch with out=": random_play(reusing, reusing=True),
        f"{name}, only filling the arrays": only_filling(filled),
    }


def beside_peers() -> None:
    workloads = {
        HEARTS: peers.openspiel_hearts(),
        CONNECT_FOUR: peers.pettingzoo_loop(peers.connect_four_env()),
        "RLCard UNO": peers.rlcard_uno(),
        "Pgx leduc_holdem, batch": peers.pgx_batch("leduc_holdem", BATCH),
        "Pgx sparrow_mahjong, batch": peers.pgx_batch("sparrow_mahjong", BATCH),
    }
    others = list(workloads)
    for name, game in GAMES.items():
        size, _ = workloads[f"{name}, PettingZoo loop"] = peers.pettingzoo_loop(game.env())
        workloads |= {way: (size, play) for way, play in three_ways(name, BATCH).items()}
    speeds = rates({name: play for name, (_, play) in workloads.items()})
    rows, fastest = [], max(others, key=speeds.__getitem__)
    for name, speed in speeds.items():
        ratios = [f"{speed / speeds[peer]:.1f}" for peer in (HEARTS, CONNECT_FOUR, fastest)]
        limit = speeds.get(f"{name.partition(',')[0]}, only filling the arrays")
        share = f"{speed / limit:.0%}" if limit else ""
        rows.append([name, f"{workloads[name][0]:,}", f"{speed:,.0f}", *ratios, share])
    headings = ["", "observation", "decisions/s", "x hearts", "x connect_four", "x fastest peer"]
    print_table(f"One core; batches of {BATCH}", [*headings, "of the limit"], rows)


def by_batch_size() -> None:
    for name in GAMES:
        ways = {size: three_ways(name, size) for size in SIZES}
        speeds = rates({f"{n} {way}": play for n in SIZES for way, play in ways[n].items()}, 0.06)
        rows = [[f"{n:,}", *(f"{speeds[f'{n} {way}']:,.0f}" for way in ways[n])] for n in SIZES]
        print_table(f"{name}: decisions a second", ["games", "fresh", "out=", "only filling"], rows)


def memory() -> None:
    rows = []
    for name, game in GAMES.items():
        peaks = []
        for reusing in (False, True):
            tracemalloc.start()
            batch = game.batch(THREADED_BATCH, seed=0)
            step = batch.reset()
            step = batch.step(batch.random_actions(), out=step if reusing else None)
            peaks.append(tracemalloc.get_traced_memory()[1] // batch.size)
            tracemalloc.stop()
        sizes = batch.states.itemsize, sum(array.nbytes for array in step) // batch.size, *peaks
        rows.append([name, *(f"{size:,}" for size in sizes)])
    print_table("Bytes a game", ["", "state", "step", "peak", "peak with out="], rows)


def by_threads() -> None:
    rows = []
    for name, game in GAMES.items():
        batches = {str(n): game.batch(THREADED_BATCH, seed=0, threads=n) for n in (1, 2)}
        one, two = rates({label: random_play(batch) for label, batch in batches.items()}).values()
        rows.append([name, f"{one:,.0f}", f"{two:,.0f}", f"{two / one:.2f}"])
    print_table(f"A batch of {THREADED_BATCH:,}", ["", "one thread", "two threads", "ratio"], rows)


if __name__ == "__main__":
    use_cores(2)
    by_threads()
    use_cores(1)
    memory()
    by_batch_size()
    beside_peers()
