"""Training samples a second on one core: python -m benchmarks.training_speed"""

import tempfile
import time
from typing import Any

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO

from benchmarks.peers import connect_four_env
from benchmarks.timing import use_cores
from potion_agents.reports.console import print_table
from potion_training import train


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


def ours(game: str) -> float:
    speeds = []
    with tempfile.TemporaryDirectory() as folder:
        train(
            game,
            out=folder,
            minutes=0.2,
            evaluations=1,
            on_progress=lambda _, row: speeds.append(row["samples_per_second"]),
        )
    return float(np.median(speeds))


if __name__ == "__main__":
    use_cores(1)
    torch.set_num_threads(1)
    stock = stock_connect_four()
    speeds = {"MaskablePPO's defaults on connect_four": stock}
    speeds |= {f"potions train {game}": ours(game) for game in ("poison", "parks")}
    rows = [[name, f"{speed:,.0f}", f"{speed / stock:.0f}"] for name, speed in speeds.items()]
    print_table("Training on one core", ["", "samples/s", "x stock"], rows)
