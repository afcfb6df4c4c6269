"""People quote the scripted agents, so without a challenge their moves never change."""

import hashlib
import json
from pathlib import Path

import pytest

from potion_agents import load_agent
from potion_envs import parks_v0

HASHES = json.loads((Path(__file__).parents[1] / "samples" / "parks-yardsticks.json").read_text())


def hash_of_moves(name, mode, players, cards):
    """Of an agent's play in every seat of some seeded games."""
    games = 1 if name.startswith("search") else 40
    batch = parks_v0.batch(games, seed=13, mode=mode, players=int(players), cards=cards)
    batch.reset()
    agent, digest = load_agent(name, "parks", seed=13), hashlib.sha256()
    for _ in range(100 * batch.players):
        moves = agent.act(batch)
        digest.update(moves.astype("<i8").tobytes())
        batch.advance(moves)
    return digest.hexdigest()[:16]


@pytest.mark.parametrize("case", HASHES)
def test_the_moves_are_those_of_the_first_release(case):
    assert hash_of_moves(*case.split()) == HASHES[case]
