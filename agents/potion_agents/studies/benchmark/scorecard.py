"""What a benchmark returns."""

import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean

from potion_agents.arena.storage.saving import SCORECARD_FILE, can_plot
from potion_agents.reports.console import plus_minus, print_table, printable
from potion_agents.reports.standings import faults_in_words
from potion_agents.reports.tables import Fault, Faults, Interval
from potion_agents.studies.benchmark.suite import SUITE, TASKS
from potion_envs.util.files import write_atomically

FORMAT, FORMAT_VERSION = "scorecard", 1
_SCALE = "random is 0 and champion-v2 is 100, with 95% intervals"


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


@dataclass(frozen=True)
class Scorecard:
    agent: str
    share: float  # of each task's deals
    tasks: list[TaskScore]
    skipped: dict[str, str]  # why the agent cannot play these tasks
    suite: str = SUITE

    @property
    def partial(self) -> bool:
        return self.share < 1

    @property
    def score(self) -> float | None:
        """Only a complete set of tasks has one."""
        return fmean(task.score for task in self.tasks) if len(self.tasks) == len(TASKS) else None

    @property
    def score_ci(self) -> Interval | None:
        """Each task has a seed of its own, so their errors add in squares."""
        if self.score is None:
            return None
        reach = math.hypot(*(task.score_ci[1] - task.score for task in self.tasks)) / len(TASKS)
        return self.score - reach, self.score + reach

    def to_json(self) -> str:
        head = {"format": FORMAT, "version": FORMAT_VERSION, "suite": self.suite}
        whole = {"score": self.score, "score_ci": self.score_ci, "partial": self.partial}
        return json.dumps(head | whole | asdict(self), indent=2, allow_nan=False)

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
        print_table(f"{self._title}\n{_SCALE}", headings, rows)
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
            figure = forest({printable(self._title): lines}, _SCALE)
            write_atomically(folder / "scorecard.png", png(figure))

    def _label(self, task: TaskScore) -> str:
        return task.name if task.agent == self.agent else f"{task.name} ({task.agent})"

    @property
    def _title(self) -> str:
        extent = f", partial: the first {100 * self.share:g}% of the deals" * self.partial
        return f"{self.agent} on suite {self.suite}{extent}"
