"""What a benchmark returns."""

import json
import math
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from msgspec import convert

from potion_agents.arena.storage.saving import SCORECARD_FILE, can_plot
from potion_agents.reports.console import plus_minus, print_table, printable
from potion_agents.reports.standings import faults_in_words
from potion_agents.reports.tables import Fault, Faults, Interval
from potion_agents.studies.benchmark.suite import SUITE, TASKS
from potion_envs.util.checks import InputError, keyed, listed, one_of
from potion_envs.util.files import read_limited, write_atomically
from potion_envs.util.formats import check_version

FORMAT, FORMAT_VERSION = "scorecard", 2
MAX_BYTES = 2**24
SCALE = "random is 0 and champion-v2 is 100, with 95% intervals"


@dataclass(frozen=True)
class TaskScore:
    """`mean` is in the task's own `measure`, and `score` is the same on the suite's scale."""

    name: str
    agent: str
    games: int
    score: float
    score_ci: Interval
    measure: str
    mean: float
    mean_ci: Interval
    win_rate: float
    faults: int
    first_fault: Fault | None = None
    # Version 1 has none of these.
    checksum: str | None = None
    budget: dict[str, float] | None = None  # the `decisions` and `seconds` of its training
    by_deal: list[float] | None = None  # the measure


@dataclass(frozen=True)
class Scorecard:
    agent: str
    share: float  # of each task's deals
    tasks: list[TaskScore]
    skipped: dict[str, str]  # why the agent cannot play these tasks
    suite: str = SUITE
    release: str | None = None

    @property
    def partial(self) -> bool:
        return self.share < 1

    @property
    def score(self) -> float | None:
        return overall(self.tasks)[0]

    @property
    def score_ci(self) -> Interval | None:
        return overall(self.tasks)[1]

    def to_json(self) -> str:
        head = {"format": FORMAT, "version": FORMAT_VERSION, "suite": self.suite}
        whole = {"score": self.score, "score_ci": self.score_ci, "partial": self.partial}
        text = json.dumps(head | whole | asdict(self), indent=2, allow_nan=False)
        return re.sub(r"(?<=\d,)\n +(?=[-\d])", " ", text)  # a list of numbers takes one line

    def print(self) -> None:
        """The table, as `potions benchmark` prints it."""
        headings = ["task", "score", "measure", "win rate", "games"]
        rows = [
            [
                self._label(task),
                plus_minus(task.score, task.score_ci, "z.1f"),
                f"{task.measure} {plus_minus(task.mean, task.mean_ci, 'z.2f')}",
                f"{task.win_rate:.1%}",
                f"{task.games:,}",
            ]
            for task in self.tasks
        ]
        print_table(f"{self._title}\n{SCALE}", headings, rows)
        for task in self.tasks:
            if task.first_fault:
                faults = Faults(task.agent, task.faults, task.first_fault)
                print(printable(f"In {task.name}, {faults_in_words(faults)}"))
        for name, cause in self.skipped.items():
            print(printable(f"Skipped {name}: {cause}"))
        if self.score is None:
            print(f"The suite's score needs all {len(TASKS)} tasks, not {len(self.tasks)}.")
        else:
            label = "Partial score" if self.partial else "The suite's score"
            print(f"{label}: {plus_minus(self.score, self.score_ci, 'z.1f')}")

    def write_into(self, folder: Path) -> None:
        write_atomically(folder / SCORECARD_FILE, self.to_json() + "\n")
        if can_plot():
            from potion_agents.reports.plots import forest, png

            lines = [(self._label(each), each.score, each.score_ci, False) for each in self.tasks]
            if self.score is not None and self.score_ci is not None:
                lines.append(("the suite", self.score, self.score_ci, True))
            figure = forest({printable(self._title): lines}, SCALE)
            write_atomically(folder / "scorecard.png", png(figure))

    def _label(self, task: TaskScore) -> str:
        return task.name if task.agent == self.agent else f"{task.name} ({task.agent})"

    @property
    def _title(self) -> str:
        extent = f", partial: the first {100 * self.share:g}% of the deals" * self.partial
        return f"{self.agent} on suite {self.suite}{extent}"


def read_scorecard(file: Path) -> Scorecard:
    content = read_limited(file, MAX_BYTES, "the scorecard")
    try:
        data = keyed(json.loads(content), "it", ("format", "version"))
        one_of(data["format"], "its format", [FORMAT])
        check_version(data["version"], FORMAT_VERSION)
        card = convert(data, Scorecard)
        one_of(card.suite, "its suite", [SUITE])
        for task in listed(card.tasks, "its tasks", 1, len(TASKS)):
            one_of(task.name, "a task", list(TASKS))
        card.to_json()  # refuses numbers that aren't finite
    except (ValueError, RecursionError, OverflowError) as error:
        raise InputError(f"the scorecard {file} is refused: {error}") from None
    return card


def overall(tasks: Sequence[Any]) -> tuple[float, Interval] | tuple[None, None]:
    """Only a complete set has a score. Each task has its own seed, so errors add in squares."""
    if len(tasks) < len(TASKS):
        return None, None
    score = fmean(task.score for task in tasks)
    reach = math.hypot(*(task.score_ci[1] - task.score for task in tasks)) / len(TASKS)
    return score, (score - reach, score + reach)
