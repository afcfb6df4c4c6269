"""People quote the scripted agents, so without a challenge their moves never change."""

import hashlib
import json
from pathlib import Path

import pytest

from potion_agents import load_agent
from potion_envs.batch import Batch
from potion_envs.catalogue import game_class, make_game

SAMPLES = Path(__file__).parents[1] / "samples"
HASHES = json.loads((SAMPLES / "parks-yardsticks.json").read_text())
LEVEL_HASHES = json.loads((SAMPLES / "levels.json").read_text())


def hash_of_moves(name, game, games, steps):
    """Of an agent's play in every seat of some seeded games."""
    batch = Batch(game, games, seed=13)
    batch.reset()
    agent, digest = load_agent(name, game.name, seed=13), hashlib.sha256()
    for _ in range(steps):
        moves = agent.act(batch)
        digest.update(moves.astype("<i8").tobytes())
        batch.advance(moves)
    return digest.hexdigest()[:16]


@pytest.mark.slow
@pytest.mark.parametrize("case", HASHES)
def test_the_moves_are_those_of_the_first_release(case):
    name, mode, players, cards = case.split()
    game = make_game("parks", mode=mode, players=int(players), cards=cards)
    games = 1 if name.startswith("search") else 40
    assert hash_of_moves(name, game, games, 100 * game.players) == HASHES[case]


@pytest.mark.parametrize("case", LEVEL_HASHES)
def test_the_levels_moves_are_those_of_the_second_release(case):
    level, name, variant, players = case.split()
    game = make_game(name, players=int(players), **{game_class(name).variant_option: variant})
    steps = 100 * game.players if name == "parks" else 100
    assert hash_of_moves(level, game, 10, steps) == LEVEL_HASHES[case]
