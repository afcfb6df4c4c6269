"""Scorecards side by side, each against the first."""

import json
from dataclasses import asdict, dataclass
from math import hypot
from pathlib import Path

import numpy as np

from potion_agents.arena.intervals import with_mean
from potion_agents.reports.console import plus_minus, print_table
from potion_agents.reports.tables import Interval
from potion_agents.studies.benchmark.scorecard import SCALE, Scorecard, TaskScore, overall
from potion_agents.studies.benchmark.suite import SUITE, TASKS
from potion_envs.util.files import write_atomically

REFERENCE = Path(__file__).with_name("reference.json")  # by task and agent: a score and its reach


@dataclass(frozen=True)
class Line:
    score: float
    score_ci: Interval
    unpaired: bool = False

    def shown(self, style: str) -> str:
        return plus_minus(self.score, self.score_ci, style) + "*" * self.unpaired


class CardComparison:
    """`scores` and `differences` hold a line by scorecard and task, and perhaps for the suite."""

    def __init__(self, cards: dict[str, Scorecard]) -> None:
        cards = {name + ", partial" * card.partial: card for name, card in cards.items()}
        self.first, self.scores, self.differences = next(iter(cards)), {}, {}
        base = {task.name: task for task in cards[self.first].tasks}
        for name, card in cards.items():
            self.scores[name] = _with_suite({t.name: Line(t.score, t.score_ci) for t in card.tasks})
            if name != self.first:
                leads = {t.name: _lead(t, base[t.name]) for t in card.tasks if t.name in base}
                self.differences[name] = _with_suite(leads)

    def print(self) -> None:
        _print(f"Suite {SUITE}: {SCALE}", self.scores, "z.1f")
        if self.differences:
            _print(f"\nThe lead on the same deals over {self.first}", self.differences, "+z.1f")

    def to_json(self) -> str:
        head = {"format": "scorecard-comparison", "version": 1, "suite": SUITE}
        return json.dumps(head | vars(self), indent=2, default=asdict)

    def save(self, folder: Path) -> None:
        """Fill a prepared folder with the JSON, and a plot beside the reference results."""
        from potion_agents.reports.plots import forest, png

        write_atomically(folder / "comparison.json", self.to_json() + "\n")
        panels = {}
        for task, references in json.loads(REFERENCE.read_text()).items():
            found = {name: own[task] for name, own in self.scores.items() if task in own}
            if lines := [(name, each.score, each.score_ci, True) for name, each in found.items()]:
                lines += [(n, at, (at - by, at + by), False) for n, (at, by) in references.items()]
                panels[task] = sorted(lines, key=lambda line: -line[1])
        write_atomically(folder / "scorecards.png", png(forest(panels, SCALE)))


def _print(title: str, columns: dict[str, dict[str, Line]], style: str) -> None:
    rows = []
    for task in (*TASKS, "suite"):
        if any(lines := [own.get(task) for own in columns.values()]):
            rows.append([task, *(line.shown(style) if line else "" for line in lines)])
    print_table(title, ["task", *columns], rows)
    if any(line.unpaired for own in columns.values() for line in own.values()):
        print("* Unpaired, as a scorecard of version 1 doesn't hold each deal's result.")


def _lead(own: TaskScore, other: TaskScore) -> Line:
    """On the deals that both played, which are the first of the task's."""
    if own.by_deal and other.by_deal:
        deals, scaled = min(len(own.by_deal), len(other.by_deal)), TASKS[own.name].scaled
        ours, theirs = (scaled(np.array(each[:deals])) for each in (own.by_deal, other.by_deal))
        return Line(*with_mean(ours - theirs))
    lead = own.score - other.score
    reach = hypot(*(each.score_ci[1] - each.score for each in (own, other)))
    return Line(lead, (lead - reach, lead + reach), unpaired=True)


def _with_suite(lines: dict[str, Line]) -> dict[str, Line]:
    score, interval = overall(list(lines.values()))
    if score is None or interval is None:
        return lines
    return lines | {"suite": Line(score, interval, any(each.unpaired for each in lines.values()))}
