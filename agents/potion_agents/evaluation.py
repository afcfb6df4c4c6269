"""One agent among copies of another, in every seat in turn on the same deals."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from potion_agents.loading import AgentSpec, load_agent
from potion_agents.seating import Seating
from potion_envs.batch import Batch
from potion_envs.catalogue import make_game


@dataclass(frozen=True)
class Evaluation:
    games: int
    score: float
    win_rate: float
    margin: float


def evaluate(
    agent: AgentSpec,
    game: str,
    against: AgentSpec = "greedy",
    *,
    games: int = 1000,
    seed: int = 0,
    **options: Any,
) -> Evaluation:
    table = make_game(game, **options)
    players = table.players
    deals = -(-games // players)
    batch = Batch(table, deals * players, seed=seed, restart=False)
    batch.begin(np.repeat(np.arange(deals), players))
    mine = np.tile(np.eye(players, dtype=bool), (deals, 1))
    agents = [load_agent(against, game, seed=1), load_agent(agent, game)]
    outcome = Seating(batch, agents, mine.astype(int)).let_agents_play()
    score = float(outcome.final_scores[mine].mean())
    margin = score - float(outcome.final_scores[~mine].mean()) if table.has_opponents else score
    return Evaluation(len(batch), score, float(outcome.wins[mine].mean()), margin)
