"""A tournament's tables as text."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from potion_agents.reports.console import describe_game, plus_minus, print_table, with_interval
from potion_agents.reports.tables import CrossPlay, Difference, Evaluation, Standing, Tables
from potion_envs.game import Game


class Sheet(NamedTuple):
    title: str
    headings: list[str]
    rows: list[list[str]]


def cells(game: Game, result: Evaluation) -> list[str]:
    """The win rate, the score and, if there are opponents, the margin."""
    return [
        _wins(result),
        plus_minus(result.score, result.score_ci, "z.2f"),
        *[plus_minus(result.margin, result.margin_ci, "+z.2f")] * game.has_opponents,
    ]


def sheets_of(game: Game, tables: Tables, extent: str) -> Iterator[Sheet]:
    """`extent` says how much was played."""
    names = [line.agent for line in tables.leaderboard]
    title = f"{describe_game(game)}: {extent}, with 95% intervals"
    headings = ["agent", *["rating"] * game.has_opponents, "win rate", "score"]
    yield Sheet(title, headings, [_line(game, *each) for each in enumerate(tables.leaderboard, 1)])
    if ahead := {(pair.agent, pair.opponent): f"{pair.ahead:.1%}" for pair in tables.head_to_head}:
        yield _matrix("Head to head: how often the row finished ahead of the column", names, ahead)
    if seats := tables.seats:
        rows = [[name, *(f"{seat.by_agent[name]:.1%}" for seat in seats)] for name in names]
        rows.append(["all", *(f"{seat.win_rate:.1%}" for seat in seats)])
        yield Sheet("Win rate by seat", ["agent", *(f"seat {seat.seat}" for seat in seats)], rows)
    elif rows := [_difference(pair) for pair in tables.differences]:
        yield Sheet("Differences on the same deals", ["agents", "win rate", "score"], rows)
    if teams := {(team.agent, team.partner): _wins(team) for team in tables.cross_play}:
        title = "Cross-play: wins with the row in one seat and the column in the rest"
        yield _matrix(title, names, teams)


def print_sheets(sheets: Iterable[Sheet]) -> None:
    for place, (title, headings, rows) in enumerate(sheets):
        print_table(f"\n{title}" if place else title, headings, rows)


def _wins(result: Evaluation | CrossPlay) -> str:
    return with_interval(result.win_rate, result.win_rate_ci, ".1%")


def _line(game: Game, place: int, line: Standing) -> list[str]:
    rating = [with_interval(line.rating or 0, line.rating_ci, "z.0f")] if line.rating_ci else []
    return [f"{place}. {line.agent}", *rating, *cells(game, line)[:2]]


def _matrix(title: str, names: list[str], by_pair: dict[tuple[str, str], str]) -> Sheet:
    rows = [
        [f"{place}. {name}", *(by_pair.get((name, other), "-") for other in names)]
        for place, name in enumerate(names, 1)
    ]
    return Sheet(title, ["agent", *(f"{place}." for place in range(1, len(names) + 1))], rows)


def _difference(pair: Difference) -> list[str]:
    return [
        f"{pair.agent} - {pair.other}",
        with_interval(pair.win_rate, pair.win_rate_ci, "+.1%"),
        plus_minus(pair.score, pair.score_ci, "+z.2f"),
    ]
