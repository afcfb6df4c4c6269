"""A tournament's or an evaluation's tables as text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from potion_agents.reports.console import (
    describe_game,
    plus_minus,
    print_table,
    printable,
    with_interval,
)
from potion_agents.reports.tables import Evaluation, Faults, Tables, figure_of, tally_of
from potion_envs.game import Game

_FIELD_NOTE = "Ratings depend on the field. To compare across tournaments, use potions benchmark."
_SEATS_NOTE = "Agents hold several seats at a table, and a win rate is for each seat held."


class Sheet(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]
    note: str = ""  # on how to read it


@dataclass(frozen=True)
class Report:
    """What the terminal shows of a run, and its web page."""

    sheets: list[Sheet]
    faults: list[Faults]
    set_aside: dict[str, str]  # each one's cause

    def print(self) -> None:
        for place, (title, headings, rows, note) in enumerate(self.sheets):
            print_table(f"\n{title}" if place else title, headings, rows)
            print(note, end="\n" * bool(note))
        if notes := self.notes():
            print(printable("\n".join(["", *notes])))

    def notes(self) -> list[str]:
        aside = [f"Set aside: {name} ({cause})" for name, cause in self.set_aside.items()]
        return [*map(faults_in_words, self.faults), *aside]


def faults_in_words(faults: Faults) -> str:
    moves = f"{faults.count:,} move{'s' * (faults.count > 1)}"
    first = f"first in deal {faults.first.deal:,}, where it {faults.first.cause}"
    return f"{faults.agent} had {moves} replaced at random, {first}"


def cells(game: Game, result: Evaluation) -> list[str]:
    """The win rate, the score or the animals healed and, if there are opponents, the margin."""
    margin = [_figure(result, "margin", "+")] * game.has_opponents
    return [_wins(result), _figure(result, tally_of(result)), *margin]


def sheets_of(game: Game, tables: Tables, extent: str) -> Iterator[Sheet]:
    """`extent` says how much was played."""
    names = [line.agent for line in tables.leaderboard]
    title = f"{describe_game(game)}: {extent}, with 95% intervals"
    tally = tally_of(tables.leaderboard[0])
    headings = ["agent", *["rating"] * game.has_opponents, "win rate", tally]
    rows = []
    for place, line in enumerate(tables.leaderboard, 1):
        rating = [with_interval(line.rating or 0, line.rating_ci, "z.0f")] if line.rating_ci else []
        rows.append([f"{place}. {line.agent}", *rating, _wins(line), _figure(line, tally)])
    notes = [_FIELD_NOTE, *[_SEATS_NOTE] * (len(names) < game.players)] * game.has_opponents
    yield with_faults(Sheet(title, headings, rows, "\n".join(notes)), tables.leaderboard)
    if ahead := {(pair.agent, pair.opponent): f"{pair.ahead:.1%}" for pair in tables.head_to_head}:
        yield _matrix("Head to head: how often the row finished ahead of the column", names, ahead)
    if seats := tables.seats:
        rows = [[name, *(f"{seat.by_agent[name]:.1%}" for seat in seats)] for name in names]
        rows.append(["all", *(f"{seat.win_rate:.1%}" for seat in seats)])
        yield Sheet("Win rate by seat", ["agent", *(f"seat {seat.seat}" for seat in seats)], rows)
    elif pairs := {f"{pair.agent} - {pair.other}": pair for pair in tables.differences}:
        rows = [[name, _wins(pair, "+"), _figure(pair, tally, "+")] for name, pair in pairs.items()]
        yield Sheet("Differences on the same deals", ["agents", "win rate", tally], rows)
    if teams := {(team.agent, team.partner): _wins(team) for team in tables.cross_play}:
        title = "Cross-play: wins with the row in one seat and the column in the rest"
        yield _matrix(title, names, teams)
    if tables.cross_play and (game.has_opponents or tally == "healed"):
        figure = ("margin", "+") if game.has_opponents else (tally,)
        shown = {(cell.agent, cell.partner): _figure(cell, *figure) for cell in tables.cross_play}
        what = "the row's margin" if game.has_opponents else "the animals healed"
        yield _matrix(f"Cross-play: {what} there", names, shown)


def with_faults(sheet: Sheet, results: Sequence[Evaluation]) -> Sheet:
    """A further column, if any row's result has a fault."""
    if not any(each.faults for each in results):
        return sheet
    rows = [[*row, f"{each.faults:,}"] for row, each in zip(sheet.rows, results, strict=True)]
    return sheet._replace(headings=[*sheet.headings, "faults"], rows=rows)


def _wins(line: Any, sign: str = "") -> str:
    return with_interval(line.win_rate, line.win_rate_ci, f"{sign}.1%")


def _figure(line: Any, name: str, sign: str = "") -> str:
    return plus_minus(*figure_of(line, name), f"{sign}z.2f")


def _matrix(title: str, names: list[str], by_pair: dict[tuple[str, str], str]) -> Sheet:
    rows = [
        [f"{place}. {name}", *(by_pair.get((name, other), "-") for other in names)]
        for place, name in enumerate(names, 1)
    ]
    return Sheet(title, ["agent", *(f"{place}." for place in range(1, len(names) + 1))], rows)
