"""Groups of training runs, with means and intervals across their seeds."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from potion_agents.reports.console import plus_minus, print_table, with_interval
from potion_agents.reports.tables import Interval
from potion_envs.util.extras import require
from potion_envs.util.files import StrPath, prepare_folder, write_atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FORMAT_VERSION = 2
COMPARISON_FILE, CURVES_FILE = "comparison.json", "curves.png"


@dataclass(frozen=True)
class SeedMean:
    """A mean with its 95% interval, which takes two seeds or more."""

    mean: float
    ci: Interval | None
    by_seed: list[float]


@dataclass(frozen=True)
class Curve:
    """The periodic evaluations of a group's runs."""

    steps: list[int]
    mean: list[float]
    ci: list[Interval | None]


@dataclass(frozen=True)
class Group:
    name: str
    runs: list[str]
    seeds: list[int]
    settings: dict[str, Any]
    win_rate: SeedMean
    score: SeedMean
    margin: SeedMean
    curve: Curve
    healed: SeedMean | None = None  # in co-op
    healed_curve: Curve | None = None  # runs from before release 0.4 have none


@dataclass(frozen=True)
class Gap:
    """One group's means less another's."""

    group: str
    other: str
    win_rate: SeedMean
    score: SeedMean
    margin: SeedMean
    healed: SeedMean | None = None


@dataclass(frozen=True)
class Comparison:
    game: str
    against: str | None  # None in solo, and for a team of the policy itself
    games: int  # for each run
    seed: int
    measure: str  # the figure that the curves show
    groups: list[Group]
    differences: list[Gap]

    def print(self) -> None:
        company = "" if self.against is None else f" with {self.against} in the other seats"
        headings = ["win rate", *(["healed"] if self.groups[0].healed else ["score", "margin"])]
        print_table(
            f"Final policies{company}: {self.games:,} games a run, with 95% intervals across seeds",
            ["group", "seeds", *headings],
            [[group.name, str(len(group.seeds)), *_cells(group, "")] for group in self.groups],
        )
        if self.differences:
            rows = [[f"{gap.group} - {gap.other}", *_cells(gap, "+")] for gap in self.differences]
            print_table("\nDifferences", ["groups", *headings], rows)
        if any(len(group.seeds) == 1 for group in self.groups):
            print("\nOne seed gives no interval: train with --seeds.")

    def to_json(self) -> str:
        head = {"format": "comparison", "version": FORMAT_VERSION}
        return json.dumps(head | asdict(self), indent=2, allow_nan=False)

    def plot(self) -> "Figure":
        """The learning curves, each in the band of its interval."""
        require("train", "matplotlib")
        from potion_agents.reports.plots import curves_with_bands

        groups = {f"{each.name} (n={len(each.seeds)})": each for each in self.groups}
        panels: dict[str, dict[str, Curve | None]] = {
            self.measure: {name: each.curve for name, each in groups.items()},
            "healed": {name: each.healed_curve for name, each in groups.items()},
        }
        return curves_with_bands({name: own for name, own in panels.items() if all(own.values())})

    def save(self, folder: StrPath) -> Path:
        """Fill a new or empty folder with the JSON and the learning curves."""
        from potion_agents.reports.plots import png

        folder = prepare_folder(folder)
        write_atomically(folder / COMPARISON_FILE, self.to_json() + "\n")
        write_atomically(folder / CURVES_FILE, png(self.plot()))
        return folder


def _cells(line: Group | Gap, sign: str) -> list[str]:
    shown = [(line.healed, sign)] if line.healed else [(line.score, sign), (line.margin, "+")]
    wins = with_interval(line.win_rate.mean, line.win_rate.ci, f"{sign}.1%")
    return [wins, *(plus_minus(each.mean, each.ci, f"{plus}z.2f") for each, plus in shown)]
