"""The champions' results: python -m benchmarks.strength [poison | parks]

The seed is one that neither training nor the choice of a champion has used.
"""

import sys
from collections.abc import Iterator
from typing import Any

from potion_agents import evaluate
from potion_agents.reports.console import plus_minus, with_interval

SEED = 2026
GAMES = 3000
SEARCH_GAMES = 400

Match = tuple[str, str, dict[str, Any]]


def poison_matches() -> Iterator[Match]:
    for edition in ("zaubertraenke", "classic"):
        for players in range(3, 7):
            yield "champion", "heuristic", {"edition": edition, "players": players}
    yield "champion", "search", {"edition": "zaubertraenke", "players": 4}


def parks_matches() -> Iterator[Match]:
    for agent in ("champion", "heuristic"):
        yield agent, agent, {"mode": "solo"}
    for players in range(2, 6):
        for mode in ("base", "draft"):
            yield "champion", "heuristic", {"mode": mode, "players": players}
        for cards in ("standard", "hard"):
            yield "champion", "champion", {"mode": "coop", "players": players, "cards": cards}


if __name__ == "__main__":
    for game in sys.argv[1:] or ("poison", "parks"):
        for agent, against, options in poison_matches() if game == "poison" else parks_matches():
            games = SEARCH_GAMES if against == "search" else GAMES
            result = evaluate(agent, game, against, games=games, seed=SEED, **options)
            wins = with_interval(result.win_rate, result.win_rate_ci, ".1%")
            score = plus_minus(result.score, result.score_ci, ".2f")
            print(*options.values(), agent, against, wins, score, sep=" | ", flush=True)
