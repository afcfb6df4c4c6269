"""What the notebooks share: their budget, intervals, plots, and the champion's network."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy import stats

BUDGET = os.environ.get("POTION_NOTEBOOK_BUDGET", "full")
if BUDGET not in ("full", "small"):
    raise ValueError(f"POTION_NOTEBOOK_BUDGET must be full or small, not {BUDGET!r}")


def budget(full: int, small: int) -> int:
    """A number of games or steps. The small one only shows that the code runs."""
    return full if BUDGET == "full" else small


class Estimate(NamedTuple):
    """A figure and its 95% interval."""

    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"


def reported(result: Any, field: str) -> Estimate:
    """A field of an evaluation, or of a line in a tournament's tables."""
    return Estimate(getattr(result, field), *getattr(result, f"{field}_ci"))


def mean(samples: ArrayLike) -> Estimate:
    """Student's t interval, for one sample from each deal."""
    values = np.asarray(samples, float)
    return Estimate(values.mean(), *stats.ttest_1samp(values, 0).confidence_interval())


def rate(flags: ArrayLike) -> Estimate:
    """Clopper and Pearson's interval, for one yes or no from each deal."""
    test = stats.binomtest(int(np.sum(flags)), np.size(flags))
    return Estimate(test.statistic, *test.proportion_ci())


def pooled_rate(flags: pd.Series, deals: pd.Series) -> Estimate:
    """For many flags from each deal. Those are not independent, so whole deals are resampled."""
    hits, counts = flags.groupby(deals).agg(["sum", "size"]).to_numpy().T
    drawn = np.random.default_rng(0).integers(len(hits), size=(1000, len(hits)))
    rates = hits[drawn].sum(axis=1) / counts[drawn].sum(axis=1)
    return Estimate(flags.mean(), *np.quantile(rates, [0.025, 0.975]))


def plot(axes: Axes, places: Iterable[Any], estimates: Iterable[Estimate], **style: Any) -> None:
    value, low, high = np.array(list(estimates)).T
    errors = np.abs([value - low, high - value])
    axes.errorbar(list(places), value, errors, capsize=3, **{"fmt": "o-", **style})
    axes.grid(True, alpha=0.3)


def champion_network(*flags: str) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """The champion as a function from observations and masks to actions.

    It runs the ONNX export, so the caller can narrow the masks to forbid moves.
    """
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with TemporaryDirectory() as folder:
        model = Path(folder, "champion.onnx")
        export = ["export", "champion", *flags, "--onnx", str(model)]
        command = [sys.executable, "-m", "potion_cli", *export]
        done = subprocess.run(command, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"the champion was not exported: {done.stderr}")
        session = onnxruntime.InferenceSession(model.read_bytes(), options)

    def best_moves(observations: np.ndarray, masks: np.ndarray) -> np.ndarray:
        inputs = {"observation": observations, "action_mask": masks.astype(np.int8)}
        return session.run(["logits"], inputs)[0].argmax(axis=1)

    return best_moves
