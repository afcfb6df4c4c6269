"""A tournament's tables in the terminal."""

from potion_agents.reports.console import describe_game, plus_minus, print_table, with_interval
from potion_agents.reports.tables import Evaluation, Tables
from potion_envs.game import Game


def cells(game: Game, result: Evaluation) -> list[str]:
    """The win rate, the score and, if there are opponents, the margin."""
    return [
        with_interval(result.win_rate, result.win_rate_ci, ".1%"),
        plus_minus(result.score, result.score_ci, "z.2f"),
        *[plus_minus(result.margin, result.margin_ci, "+z.2f")] * game.has_opponents,
    ]


def print_standings(game: Game, tables: Tables, extent: str) -> None:
    """`extent` says how much was played."""
    _print_leaderboard(game, tables, extent)
    if tables.head_to_head:
        _print_head_to_head(tables)
    if tables.seats:
        _print_seats(tables)
    elif tables.differences:
        _print_differences(tables)
    if tables.cross_play:
        _print_cross_play(tables)


def _print_leaderboard(game: Game, tables: Tables, extent: str) -> None:
    rows = []
    for place, line in enumerate(tables.leaderboard, 1):
        row = [f"{place}. {line.agent}"]
        if line.rating is not None and line.rating_ci is not None:
            row.append(with_interval(line.rating, line.rating_ci, "z.0f"))
        rows.append(row + cells(game, line)[:2])
    print_table(
        f"{describe_game(game)}: {extent}, with 95% intervals",
        ["agent", *["rating"] * game.has_opponents, "win rate", "score"],
        rows,
    )


def _print_head_to_head(tables: Tables) -> None:
    _print_matrix(
        "Head to head: how often the row finished ahead of the column",
        tables,
        {(pair.agent, pair.opponent): f"{pair.ahead:.1%}" for pair in tables.head_to_head},
    )


def _print_cross_play(tables: Tables) -> None:
    _print_matrix(
        "Cross-play: wins with the row in one seat and the column in the rest",
        tables,
        {
            (team.agent, team.partner): with_interval(team.win_rate, team.win_rate_ci, ".1%")
            for team in tables.cross_play
        },
    )


def _print_matrix(title: str, tables: Tables, by_pair: dict[tuple[str, str], str]) -> None:
    names = [line.agent for line in tables.leaderboard]
    print_table(
        f"\n{title}",
        ["agent", *(f"{place}." for place in range(1, len(names) + 1))],
        [
            [f"{place}. {name}", *(by_pair.get((name, other), "-") for other in names)]
            for place, name in enumerate(names, 1)
        ],
    )


def _print_seats(tables: Tables) -> None:
    seats = tables.seats
    rows = [[name, *(f"{s.by_agent[name]:.1%}" for s in seats)] for name in seats[0].by_agent]
    print_table(
        "\nWin rate by seat",
        ["agent", *(f"seat {seat.seat}" for seat in seats)],
        [*rows, ["all", *(f"{seat.win_rate:.1%}" for seat in seats)]],
    )


def _print_differences(tables: Tables) -> None:
    print_table(
        "\nDifferences on the same deals",
        ["agents", "win rate", "score"],
        [
            [
                f"{pair.agent} - {pair.other}",
                with_interval(pair.win_rate, pair.win_rate_ci, "+.1%"),
                plus_minus(pair.score, pair.score_ci, "+z.2f"),
            ]
            for pair in tables.differences
        ],
    )
