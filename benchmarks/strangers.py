"""Poison's champion among simple bots that it never trained with: python -m benchmarks.strangers

Each field is a tournament of the champion, `heuristic` and the bots, with a seat for each.
"""

import argparse
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from benchmarks.strength import EDITIONS, SEED
from benchmarks.tables import print_markdown
from potion_agents import tournament

View = dict[str, Any]
TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorials" / "bot.md"
GAMES = 2000


def value(move: str) -> int:
    return 4 if move.startswith("poison") else int(move.split()[1])


def captures(view: View, move: str) -> list[str]:
    cauldron = view["cauldrons"][int(move[-1])]
    return cauldron["cards"] if cauldron["total"] + value(move) > view["limit"] else []


def highest(view: View) -> str:
    return max(view["legal"], key=value)


def emptiest(view: View) -> str:
    return min(view["legal"], key=lambda move: view["cauldrons"][int(move[-1])]["total"])


def timid(view: View) -> str:
    """Never captures by choice, and spends its low cards first."""
    return min(view["legal"], key=lambda move: (len(captures(view, move)), value(move)))


def poisoner(view: View) -> str:
    """Never captures by choice, and gets rid of its poison first."""
    return min(view["legal"], key=lambda move: (len(captures(view, move)), "poison" not in move))


def collector(view: View) -> str:
    """Captures red cards, and avoids all others."""

    def cost(move: str) -> int:
        return sum(-1 if card.startswith("red") else 1 for card in captures(view, move))

    return min(view["legal"], key=cost)


def careless(view: View, rng: np.random.Generator) -> str:
    return str(rng.choice(view["legal"])) if rng.random() < 0.25 else timid(view)


FIELDS = (
    (highest,),
    (timid, poisoner),
    (collector, careless),
    (highest, emptiest),
    (emptiest, collector, poisoner),
    (highest, timid, collector, careless),
)


def tutorial_bots(folder: Path) -> list[str]:
    files = [folder / "low.py", folder / "careful.py"]
    blocks = re.findall(r"```python\n(.*?)```", TUTORIAL.read_text("utf-8"), re.DOTALL)
    for file, code in zip(files, blocks, strict=True):
        file.write_text(code, "utf-8")
    return list(map(str, files))


def wins(agent: str, bots: list[Any], edition: str, games: int) -> str:
    agents = [agent, "heuristic", *bots]
    options = {"edition": edition, "players": len(agents)}
    results = tournament("poison", agents, games=games, seed=SEED, **options)
    rates = {entry.agent: entry.win_rate for entry in results.leaderboard}
    print(edition, rates, file=sys.stderr, flush=True)
    return f"{rates[agent]:.1%} to {rates['heuristic']:.1%}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="champion")
    parser.add_argument("--games", type=int, default=GAMES)
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        fields = {"The bot tutorial's": tutorial_bots(Path(scratch))}
        fields |= {", ".join(bot.__name__ for bot in field): list(field) for field in FIELDS}
        rows = [
            [name, *(wins(arguments.agent, bots, each, arguments.games) for each in EDITIONS)]
            for name, bots in fields.items()
        ]
    print_markdown(["Bots", *EDITIONS], rows)
