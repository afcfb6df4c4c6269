"""What `master` reaches: python -m benchmarks.master [ROW...] [--games N] [--agent master:256]

Against the champion, its wins above par are a lower bound on that network's exploitability.
"""

import argparse
import time
from collections import Counter
from typing import Any

from benchmarks.strength import SEED, UNSEEN
from potion_agents import evaluate, load_agent, tournament
from potion_agents.agent import Agent
from potion_agents.reports.console import plus_minus, with_interval

# The game, whom it is measured by, and the options. In co-op, a team is all of one agent.
ROWS: dict[str, tuple[str, str, dict[str, Any]]] = {
    "solo": ("parks", "champion search", {"mode": "solo"}),
    "solo-unseen": ("parks", "champion search", {"mode": "solo", "cards": UNSEEN}),
    "base": ("parks", "heuristic", {"mode": "base", "players": 3}),
    "coop": ("parks", "champion", {"mode": "coop", "players": 3, "cards": "hard"}),
    "poison-champion": ("poison", "champion", {"players": 4}),
    "classic-champion": ("poison", "champion", {"players": 4, "edition": "classic"}),
    "base-champion": ("parks", "champion", {"mode": "base", "players": 3}),
    "draft-champion": ("parks", "champion", {"mode": "draft", "players": 3}),
}


def timed(agent: Agent) -> Counter[str]:
    """From now on, count the agent's moves and CPU seconds, but for its first call, which loads."""
    spent, pick = Counter[str](), agent.pick

    def timed_pick(batch: Any, rows: Any, noise: Any) -> Any:
        started, moves = time.process_time(), pick(batch, rows, noise)
        if spent["calls"]:
            spent.update(moves=len(rows), seconds=time.process_time() - started)
        spent["calls"] += 1
        return moves

    agent.pick = timed_pick
    return spent


def measure(row: str, name: str, games: int, seed: int) -> list[str]:
    game, others, options = ROWS[row]
    agent = load_agent(name, game)
    spent = timed(agent)
    if options.get("mode") in ("solo", "coop"):
        agents = [agent, *others.split()]
        results = tournament(game, agents, games=len(agents) * games, seed=seed, **options)
        own = next(each for each in results.leaderboard if each.agent == name)
        field, style = ("score", "+.2f") if options["mode"] == "solo" else ("win_rate", "+.1%")
        leads = [
            f"{line.agent} over {line.other} "
            + plus_minus(getattr(line, field), getattr(line, f"{field}_ci"), style)
            for line in results.differences
            if name in (line.agent, line.other)
        ]
    else:
        own = evaluate(agent, game, others, games=games, seed=seed, **options)
        leads = [f"over {others} {plus_minus(own.margin, own.margin_ci, '+.2f')}"]
    return [
        row,
        f"{own.games} games",
        f"wins {with_interval(own.win_rate, own.win_rate_ci, '.1%')}",
        f"score {plus_minus(own.score, own.score_ci, '.2f')}",
        *leads,
        f"{1000 * spent['seconds'] / spent['moves']:.1f} CPU ms a move",
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", help=f"by default all: {', '.join(ROWS)}")
    parser.add_argument("--games", type=int, default=200, help="that master plays in each row")
    parser.add_argument("--agent", default="master")
    parser.add_argument("--seed", type=int, default=SEED)
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(ROWS):
        parser.error(f"there is no row {min(unknown)}: choose from {', '.join(ROWS)}")
    for row in arguments.rows or ROWS:
        print(
            *measure(row, arguments.agent, arguments.games, arguments.seed), sep=" | ", flush=True
        )
