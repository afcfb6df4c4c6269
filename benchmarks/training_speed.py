"""Training samples a second: python -m benchmarks.training_speed

The first release comes from git, and is compiled the first time. Trainers take turns, an update
each, so that a slow spell hits them alike.
"""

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

UPDATES = 9
# What release 0.2 trained with by default, with the same networks.
AS_FIRST = {
    "poison": {"optimiser": "adam", "batch_games": 512, "rollout": 64, "minibatch": 1024},
    "parks": {"optimiser": "adam", "batch_games": 512, "rollout": 64, "minibatch": 512},
}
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


def speeds(trainers: dict[str, tuple[Path, dict[str, Any]]]) -> dict[str, float]:
    """The median speed of each trainer: a source tree, and keywords for its `train`."""
    with ExitStack() as stack:
        scratch, running = Path(stack.enter_context(tempfile.TemporaryDirectory())), {}
        for number, (name, (tree, options)) in enumerate(trainers.items()):
            sources = python_path(tree)
            keywords = json.dumps(options | {"out": str(scratch / str(number))})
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
        rounds = [{name: _update(each) for name, each in running.items()} for _ in range(UPDATES)]
    return {name: median(each[name] for each in rounds) for name in trainers}


def _update(trainer: Any) -> float:
    trainer.stdin.write(b"\n")
    return float(trainer.stdout.readline())


def print_speeds(title: str, found: dict[str, float]) -> None:
    first = next(iter(found.values()))
    rows = [[name, f"{speed:,.0f}", f"{speed / first:.2f}"] for name, speed in found.items()]
    print_table(title, ["", "samples/s", "x the first"], rows)


if __name__ == "__main__":
    use_cores(1)
    torch.set_num_threads(1)
    print(f"MaskablePPO's defaults on connect_four: {stock_connect_four():,.0f} samples/s")
    for game, old_settings in AS_FIRST.items():
        use_cores(1)
        trainers = {
            "release 0.2": (last_release(), {"game": game}),
            "this one, with its settings": (ROOT, {"game": game, **old_settings}),
            "this one": (ROOT, {"game": game}),
        }
        print_speeds(f"\n{game}, on one core", speeds(trainers))
        use_cores(2)
        trainers = {f"workers={n}": (ROOT, {"game": game, "workers": n}) for n in (1, 2)}
        print_speeds(f"\n{game}, on two cores", speeds(trainers))
