"""Information-set MCTS for Poison: potions eval poison examples/ismcts.py --against heuristic

One tree is grown over many determinizations (Cowling, Powley and Whitehouse, 2012). Every play is
public, so a path of moves is an information set of the searcher. Games go down the tree a wave at
a time, and draw their moves by Thompson sampling, which spreads a wave as UCB would not.
"""

from typing import Any

import numpy as np

from potion_agents import load_agent
from potion_envs import poison_v0

WAVES, GAMES_A_WAVE = 3, 64
SPREAD = 5.0  # about the standard deviation of a round's margin, in points
GAMES_TO_EXPAND = 12
ROOT, OUTSIDE = 0, -1
PLAYOUT_POLICY = load_agent("heuristic", "poison")


def choose(view: dict[str, Any], rng: np.random.Generator) -> str:
    if len(view["legal"]) == 1:
        return view["legal"][0]
    known = poison_v0.batch_from_view(view, GAMES_A_WAVE, seed=0, reward="margin")
    # For each node and move: the games that took it, and what they paid the seat that moved.
    visits, totals = np.zeros((2, 1, len(known.moves)))
    children = np.full(visits.shape, OUTSIDE)
    for _ in range(WAVES):
        games = known.copy()
        games.redraw(int(rng.integers(2**63)))
        nodes, path = np.full(games.size, ROOT), []
        margins = np.zeros((games.size, games.players))
        for _ in range(sum(view["hand_sizes"])):  # to the round's end
            moves = PLAYOUT_POLICY.act(games)
            rows = np.flatnonzero(nodes != OUTSIDE)
            if len(rows):
                _, masks, seats = games.observe(rows)
                at = nodes[rows]
                noise = SPREAD * np.sqrt(visits[at] + 1) * rng.standard_normal(masks.shape)
                draws = (totals[at] + noise) / (visits[at] + 1)
                moves[rows] = np.where(masks, draws, -np.inf).argmax(axis=1)
                path.append((rows, seats, (at, moves[rows])))
                nodes[rows] = children[at, moves[rows]]
            margins += games.advance(moves).reward
        for rows, seats, edges in path:
            np.add.at(visits, edges, 1)
            np.add.at(totals, edges, margins[rows, seats])
        leaves = (children == OUTSIDE) & (visits >= GAMES_TO_EXPAND)
        children[leaves] = len(children) + np.arange(leaves.sum())
        more = ((0, leaves.sum()), (0, 0))
        visits, totals = np.pad(visits, more), np.pad(totals, more)
        children = np.pad(children, more, constant_values=OUTSIDE)
    tried = np.flatnonzero(visits[ROOT])
    counts = visits[ROOT, tried]
    lower_bounds = totals[ROOT, tried] / counts - SPREAD / np.sqrt(counts)
    return known.moves[tried[lower_bounds.argmax()]]
