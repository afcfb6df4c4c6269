"""All that a run needs to go on, in one file that holds no pickle."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from potion_agents.neural.architecture import Arrays
from potion_agents.neural.array_file import read_arrays, write_arrays
from potion_envs.util.checks import InputError
from potion_training.settings import BONUS_SHARE, RunSettings

FORMAT_VERSION = 1
MAX_BYTES = 2**31
_FACTS = ("steps", "seconds", "evaluations", "best_result", "reference", "metrics")
_STARTS = "sittings"  # its key in the file
_GROUPS = ("network", "optimiser", "best")


@dataclass
class Checkpoint:
    network: Arrays
    optimiser: Arrays = field(default_factory=dict)
    best: Arrays = field(default_factory=dict)
    pool: list[Arrays] = field(default_factory=list)
    steps: int = 0
    seconds: float = 0.0
    starts: int = 0  # how often the run has been started; each start has its own deals
    evaluations: int = 0
    best_result: float | None = None
    reference: float | None = None  # what the judge itself gets in the evaluation
    metrics: list[dict[str, Any]] = field(default_factory=list)

    def progress(self, settings: RunSettings) -> float:
        """The share of the budget that is spent."""
        if settings.minutes is not None:
            return min(1.0, self.seconds / (60 * settings.minutes))
        return min(1.0, self.steps / (settings.steps or 1))

    def extended(self, settings: RunSettings, minutes: Any, steps: Any) -> RunSettings:
        """The settings with a new total. A phase that has ended stays ended."""
        longer = replace(settings, minutes=minutes, steps=steps)
        before, now = self.progress(settings), self.progress(longer)
        if now == 1 and longer != settings:
            raise InputError(
                f"the run has already trained for {self.steps:,} decisions and "
                f"{self.seconds / 60:.3g} minutes: give a larger total"
            )
        ended: dict[str, Any] = {
            name: share * now / before
            for name, share in (
                ("imitate_share", settings.imitation_share),
                ("symmetry", settings.symmetry),
            )
            if 0 < share < 1 and now < share <= before
        }
        if now < BONUS_SHARE <= before:
            ended["asset_bonus"] = 0.0
        return replace(longer, **ended)

    def save(self, path: Path) -> None:
        groups = {group: getattr(self, group) for group in _GROUPS}
        groups |= {f"pool{number}": arrays for number, arrays in enumerate(self.pool)}
        flat = {
            f"{group}/{name}": a for group, arrays in groups.items() for name, a in arrays.items()
        }
        facts = {name: getattr(self, name) for name in _FACTS} | {_STARTS: self.starts}
        write_arrays(path, "checkpoint", FORMAT_VERSION, flat, facts)


def load_checkpoint(path: Path) -> Checkpoint:
    flat, header = read_arrays(path, "checkpoint", FORMAT_VERSION, MAX_BYTES)
    groups: dict[str, Arrays] = {}
    for key, array in flat.items():
        group, name = key.split("/", 1)
        groups.setdefault(group, {})[name] = array
    network, optimiser, best = (groups.pop(group, {}) for group in _GROUPS)
    pool = [groups[f"pool{number}"] for number in range(len(groups))]
    facts = {name: header[name] for name in _FACTS}
    return Checkpoint(network, optimiser, best, pool, starts=header[_STARTS], **facts)
