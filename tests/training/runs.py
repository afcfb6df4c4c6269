"""Runs so small that they take a moment, and ways to look into them."""

import csv
import signal
from pathlib import Path

from potion_training.run.checkpoint import load_checkpoint

ROOT = Path(__file__).parents[2]
TINY = {"batch_games": 16, "rollout": 16, "width": 8, "item_width": 8, "eval_games": 8}
TINY |= {"steps": 1024, "evaluations": 2, "optimiser": "adam", "judge": "greedy"}
TINY_FLAGS = [f"--{name.replace('_', '-')}={value}" for name, value in TINY.items()]


def metrics(folder):
    with (folder / "metrics.csv").open() as file:
        return list(csv.DictReader(file))


def checkpoint(folder):
    return load_checkpoint(folder / "checkpoint.safetensors")


def stop_halfway(number=signal.SIGINT):
    def on_progress(progress, row):
        if progress >= 0.5:
            signal.raise_signal(number)

    return on_progress
