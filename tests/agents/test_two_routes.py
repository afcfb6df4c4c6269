"""An agent makes the same move from a seat's view as in the true game."""

import json

import numpy as np
import pytest

from potion_agents import load_agent
from potion_agents.agent import batch_on_turn
from potion_agents.loading import BUILT_IN
from potion_envs.batch import ONLY_ROW
from tests.playing import MODULES, VARIANTS, batch_of, label, positions

TABLES = [
    *VARIANTS,
    ("poison", {"players": 2, "edition": "mini"}),
    ("parks", {"players": 5, "mode": "coop", "cards": "hard"}),
    ("parks", {"players": 1, "challenge": "advanced-alchemist"}),
]
# With small budgets, and at fewer moves.
SEARCHERS = {"search": "search:2", "master": "master:2"}
WITHOUT_CHANCE = ("heuristic", "champion", "champion-v1", "champion-v2")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*was trained")
@pytest.mark.parametrize(("game", "options"), TABLES, ids=[label(each) for _, each in TABLES])
def test_every_agent_chooses_from_a_view_as_it_acts_in_a_batch(game, options):
    env = MODULES[game].env(**options)
    agents = {name: load_agent(SEARCHERS.get(name, name), game) for name in BUILT_IN}
    for number, _ in enumerate(positions(env, seed=3, style="heuristic")):
        view = json.loads(json.dumps(env.view(env.agent_selection)))
        real, rebuilt, noise = batch_of(env), batch_on_turn(view), np.array([number])
        for name, agent in agents.items():
            if name not in SEARCHERS or number % 19 == 0:
                moves = [agent.pick(batch, ONLY_ROW, noise)[0] for batch in (real, rebuilt)]
                assert moves[0] == moves[1], (name, number)
        for name in WITHOUT_CHANCE[: 1 if number % 19 else None]:
            assert agents[name].choose(view) == env.moves[agents[name].act(real)[0]], name
