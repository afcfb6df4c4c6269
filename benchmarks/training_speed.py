"""Training samples a second: python -m benchmarks.training_speed [--quick]

`--quick` gives only the default runs beside release 0.2's. That release comes from git, and is
compiled the first time. Trainers take turns, an update each, so that a slow spell hits them alike.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from typing import Any

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO

from benchmarks.peers import connect_four_env
from benchmarks.releases import ROOT, last_release, python_path
from benchmarks.timing import use_cores
from potion_agents.reports.console import print_table

UPDATES = {"poison": 30, "parks": 15}
TRAINER = """
import json, os, sys
from potion_training import train

def take_turn(progress, row):
    print(row["samples_per_second"], flush=True)
    if not sys.stdin.readline():
        os._exit(0)

train(**json.loads(sys.argv[1]), steps=10**12, evaluations=1, eval_games=2, on_progress=take_turn)
"""


class OneTrajectory(gymnasium.Env[Any, Any]):
    """The usual way to put a PettingZoo game under MaskablePPO: every seat's moves in one run."""

    def __init__(self, game: Any) -> None:
        self.game = game
        self.observation_space = game.observation_space(game.possible_agents[0])["observation"]
        self.action_space = game.action_space(game.possible_agents[0])

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Any, dict[str, Any]]:
        self.game.reset(seed=seed)
        return self._observe(), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        mover = self.game.agent_selection
        self.game.step(action)
        return self._observe(), self.game.rewards[mover], self.game.terminations[mover], False, {}

    def action_masks(self) -> np.ndarray:
        return self._mask

    def _observe(self) -> np.ndarray:
        seen = self.game.observe(self.game.agent_selection)
        self._mask = seen["action_mask"]
        return seen["observation"]


def stock_connect_four() -> float:
    model = MaskablePPO("MlpPolicy", OneTrajectory(connect_four_env()), seed=0, device="cpu")
    model.learn(model.n_steps)  # warms up
    started = time.perf_counter()
    model.learn(3 * model.n_steps)
    return model.num_timesteps / (time.perf_counter() - started)


def speeds(game: str, trainers: dict[str, tuple[Path, dict[str, Any]]]) -> dict[str, list[float]]:
    """Each trainer's speed in each update. A trainer is a source tree, and keywords for `train`."""
    with ExitStack() as stack:
        scratch, running = Path(stack.enter_context(tempfile.TemporaryDirectory())), {}
        for number, (name, (tree, options)) in enumerate(trainers.items()):
            sources = python_path(tree)
            keywords = json.dumps(options | {"game": game, "out": str(scratch / str(number))})
            running[name] = stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-c", TRAINER, keywords],
                    env=os.environ | {"PYTHONPATH": sources},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    bufsize=0,
                )
            )
            running[name].stdout.readline()  # its first update warms up
        rounds = [[_update(each) for each in running.values()] for _ in range(UPDATES[game])]
    return dict(zip(trainers, map(list, zip(*rounds, strict=True)), strict=True))


def _update(trainer: Any) -> float:
    trainer.stdin.write(b"\n")
    return float(trainer.stdout.readline())


def print_speeds(title: str, found: dict[str, list[float]]) -> None:
    """Medians over the updates. A ratio is to the first trainer's update of the same turn."""
    first = next(iter(found.values()))
    rows = [
        [name, f"{median(own):,.0f}", f"{median(np.divide(own, first)):.3f}"]
        for name, own in found.items()
    ]
    print_table(title, ["", "samples/s", "x the first"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true")
    quick = parser.parse_args().quick
    use_cores(1)
    torch.set_num_threads(1)
    for game in UPDATES:
        trainers = {"release 0.2": (last_release(), {}), "this one": (ROOT, {})}
        print_speeds(f"{game}'s default run, on one core", speeds(game, trainers))
    if not quick:
        print(f"MaskablePPO's defaults on connect_four: {stock_connect_four():,.0f} samples/s")
        use_cores(2)
        for game in UPDATES:
            trainers = {f"workers={n}": (ROOT, {"workers": n}) for n in (1, 2)}
            print_speeds(f"{game}, on two cores", speeds(game, trainers))
