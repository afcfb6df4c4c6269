"""A tournament's tables in the terminal."""

from potion_agents.arena.results import Results
from potion_envs.game import Game
from potion_training.comparison import cells
from potion_training.console import describe_game, plus_minus, print_table, with_interval


def print_standings(game: Game, results: Results) -> None:
    _print_leaderboard(game, results)
    if results.head_to_head:
        _print_head_to_head(results)
    if results.seats:
        _print_seats(results)
    elif results.differences:
        _print_differences(results)


def _print_leaderboard(game: Game, results: Results) -> None:
    rows = []
    for place, line in enumerate(results.leaderboard, 1):
        row = [f"{place}. {line.agent}"]
        if line.rating is not None and line.rating_ci is not None:
            row.append(with_interval(line.rating, line.rating_ci, "z.0f"))
        rows.append(row + cells(game, line)[:2])
    print_table(
        f"{describe_game(game)}: {results.games:,} games on {results.deals:,} deals, "
        f"seed {results.seed}, with 95% intervals",
        ["agent", *["rating"] * game.has_opponents, "win rate", "score"],
        rows,
    )


def _print_head_to_head(results: Results) -> None:
    names = [line.agent for line in results.leaderboard]
    ahead = {(pair.agent, pair.opponent): f"{pair.ahead:.1%}" for pair in results.head_to_head}
    print_table(
        "\nHead to head: how often the row finished ahead of the column",
        ["agent", *(f"{place}." for place in range(1, len(names) + 1))],
        [
            [f"{place}. {name}", *(ahead.get((name, other), "-") for other in names)]
            for place, name in enumerate(names, 1)
        ],
    )


def _print_seats(results: Results) -> None:
    seats = results.seats
    rows = [[name, *(f"{s.by_agent[name]:.1%}" for s in seats)] for name in seats[0].by_agent]
    print_table(
        "\nWin rate by seat",
        ["agent", *(f"seat {seat.seat}" for seat in seats)],
        [*rows, ["all", *(f"{seat.win_rate:.1%}" for seat in seats)]],
    )


def _print_differences(results: Results) -> None:
    print_table(
        "\nDifferences on the same deals",
        ["agents", "win rate", "score"],
        [
            [
                f"{pair.agent} - {pair.other}",
                with_interval(pair.win_rate, pair.win_rate_ci, "+.1%"),
                plus_minus(pair.score, pair.score_ci, "+z.2f"),
            ]
            for pair in results.differences
        ],
    )
