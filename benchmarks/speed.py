"""Decisions a second beside the peers: python -m benchmarks.speed"""

from collections.abc import Callable

import numpy as np

from benchmarks import peers
from benchmarks.timing import rates, use_cores
from potion_agents.reports.console import print_table
from potion_envs import parks_v0, poison_v0
from potion_envs.batch import Batch

GAMES = {"Poison": poison_v0, "Parks": parks_v0}
BATCH = 1024
THREADED_BATCH = 16_384
HEARTS, CONNECT_FOUR = "OpenSpiel hearts", "PettingZoo connect_four"


def random_play(batch: Batch) -> Callable[[], int]:
    batch.reset()
    # Games that all began together would all be in the same phase.
    for turn in range(200):
        batch.advance(batch.random_actions(), np.arange(batch.size) % 200 >= turn)
    return lambda: len(batch.step(batch.random_actions()).seat)


def only_filling(batch: Batch) -> Callable[[], int]:
    def fill() -> int:
        np.empty((batch.size, batch.layout.size), np.float32).view(np.uint8).fill(0)
        np.empty((batch.size, len(batch.moves)), np.int8).fill(0)
        return batch.size

    return fill


def beside_peers() -> None:
    workloads = {
        HEARTS: peers.openspiel_hearts(),
        CONNECT_FOUR: peers.pettingzoo_loop(peers.connect_four_env()),
        "RLCard UNO": peers.rlcard_uno(),
        "Pgx leduc_holdem, batch": peers.pgx_batch("leduc_holdem", BATCH),
        "Pgx sparrow_mahjong, batch": peers.pgx_batch("sparrow_mahjong", BATCH),
    }
    for name, game in GAMES.items():
        batch = game.batch(BATCH, seed=0)
        workloads[f"{name}, PettingZoo loop"] = peers.pettingzoo_loop(game.env())
        workloads[f"{name}, batch"] = batch.layout.size, random_play(batch)
        workloads[f"{name}, only filling the arrays"] = batch.layout.size, only_filling(batch)
    speeds = rates({name: play for name, (_, play) in workloads.items()})
    rows = [
        [
            name,
            f"{workloads[name][0]:,}",
            f"{speed:,.0f}",
            *(f"{speed / speeds[peer]:.1f}" for peer in (HEARTS, CONNECT_FOUR)),
        ]
        for name, speed in speeds.items()
    ]
    headings = ["", "observation", "decisions/s", "x hearts", "x connect_four"]
    print_table(f"One core; batches of {BATCH}", headings, rows)


def by_batch_size() -> None:
    rows = []
    for size in (1, 16, 256, 1024, 4096, 16_384, 65_536):
        workloads = {name: random_play(game.batch(size, seed=0)) for name, game in GAMES.items()}
        rows.append([f"{size:,}", *(f"{speed:,.0f}" for speed in rates(workloads, 0.15).values())])
    batches = [game.batch(1, seed=0) for game in GAMES.values()]
    rows.append(["bytes a game: step", *(f"{sum(a.nbytes for a in b.reset()):,}" for b in batches)])
    rows.append(["bytes a game: state", *(f"{batch.states.nbytes:,}" for batch in batches)])
    print_table("Decisions a second by batch size", ["games", *GAMES], rows)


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
    by_batch_size()
    beside_peers()
