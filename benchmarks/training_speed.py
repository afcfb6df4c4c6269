"""Training samples a second. Trainers take turns, so that a slow spell hits them alike."""

import json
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
from benchmarks.tables import Table
from benchmarks.timing import use_cores

GAMES = {"Poison": "poison", "Parks & Potions": "parks"}
UPDATES = {"poison": 12, "parks": 6}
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
    began = time.perf_counter()
    model.learn(model.n_steps)
    return model.num_timesteps / (time.perf_counter() - began)


def speeds(game: str, *worker_counts: int) -> np.ndarray:
    """Samples a second, by update and trainer. There is a trainer for each number of workers."""
    with ExitStack() as stack:
        scratch, trainers = Path(stack.enter_context(tempfile.TemporaryDirectory())), []
        for workers in worker_counts:
            keywords = {"game": game, "workers": workers, "out": str(scratch / str(workers))}
            command = [sys.executable, "-c", TRAINER, json.dumps(keywords)]
            trainer = subprocess.Popen(command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
            trainers.append(stack.enter_context(trainer))
            trainers[-1].stdout.readline()  # its first update warms up
        return np.array([[*map(next_update, trainers)] for _ in range(UPDATES[game])])


def next_update(trainer: Any) -> float:
    """Give a trainer its turn, and read the speed that it then measures."""
    trainer.stdin.write(b"\n")
    return float(trainer.stdout.readline())


def measure() -> dict[str, Table]:
    torch.set_num_threads(1)
    table: Table = {}
    for title, game in GAMES.items():
        use_cores(1)
        (alone,) = speeds(game, 1).T
        use_cores(2)
        one, two = speeds(game, 1, 2).T
        table[title] = {
            "Samples a second": median(alone),
            "Gain from `--workers 2`": median(two / one),
        }
    use_cores(1)
    table["Stock `MaskablePPO` on connect_four"] = {"Samples a second": stock_connect_four()}
    return {"Training": table}
