"""Training sets on which co-op is a close game: python -m benchmarks.close_sets

It prints potion_training/recipes/close_sets.txt, which the co-op champion's preset trains on.
"""

from itertools import cycle

import numpy as np

from potion_agents import load_agent
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game
from potion_envs.parks.cards.named import RANGES

TRIED, GAMES_A_SET = 300, 24
TABLE_SIZES = (3, 2, 3, 4, 3, 5)
LEAST_WINS, MOST_WINS = 0.2, 0.85  # of a team of `heuristic`

if __name__ == "__main__":
    ranges = (RANGES[name][:TRIED] for name in ("generated:train", "generated:wide"))
    tables = [
        {"cards": f"generated:{number}", "players": players}
        for pair, players in zip(zip(*ranges, strict=True), cycle(TABLE_SIZES))
        for number in pair
    ]
    games = [make_game("parks", mode="coop", **table) for table in tables]
    batch = Batch(games, GAMES_A_SET * len(games), seed=0, restart=False)
    batch.reset()
    team, won = load_agent("heuristic", "parks"), np.zeros(batch.size, bool)
    while not batch.over.all():
        won |= batch.advance(team.act(batch, ~batch.over)).wins.any(axis=1)
    for table, wins in zip(tables, won.reshape(GAMES_A_SET, -1).mean(axis=0), strict=True):
        if LEAST_WINS <= wins <= MOST_WINS:
            print(*(f"{option}={value}" for option, value in table.items()))
