"""Copies of one game in a batch draw independently."""

import copy
import pickle

import numpy as np
import pytest
from scipy.stats import chisquare

from potion_agents import load_agent
from potion_envs import poison_v0


def by_view(view, rng):
    return view["legal"][rng.integers(len(view["legal"]))]


class ByArrays:
    def act(self, observations, masks, rng):
        return (rng.random(masks.shape) * masks).argmax(axis=1)


def dealt(size=1):
    batch = poison_v0.batch(size, seed=0, rounds=1)
    batch.reset()
    return batch


def rollouts(batch, act=lambda batch: batch.random_actions()):
    moves = []
    while not batch.over.all():
        batch.advance(actions := act(batch))
        moves.append(actions)
    return list(zip(*np.array(moves).tolist(), strict=True))


@pytest.mark.parametrize(
    ("agent", "options"),
    [
        ("random", {}),
        ("search:2", {}),
        ("master:2", {}),
        ("champion", {"temperature": 2}),
        (by_view, {}),
        (ByArrays, {}),
    ],
)
def test_an_agent_plays_each_repeat_differently(agent, options):
    act = load_agent(agent, "poison", **options).act
    assert len(set(rollouts(dealt().copy([0] * 4), act))) == 4


@pytest.mark.parametrize("name", ["greedy", "heuristic", "easy"])
def test_every_agent_is_given_other_noise_in_each_repeat(name, monkeypatch):
    agent, given = load_agent(name, "poison"), set()
    monkeypatch.setattr(agent, "pick", lambda batch, rows, noise: given.update(noise) or 0)
    agent.act(dealt(2).copy([0, 1] * 8), where=np.arange(16) > 3)
    assert len(given) == 12


def test_the_repeats_moves_are_uniform():
    copies = dealt().copy([0] * 4096)
    legal = copies.observe()[1][0].astype(bool)
    counts = np.bincount(copies.random_actions(), minlength=len(legal))
    assert chisquare(counts[legal]).pvalue > 0.001


@pytest.mark.parametrize(
    "start", [dealt, lambda: poison_v0.batch_from_view(dealt().view(0), 2, seed=0)]
)
def test_copies_of_copies_differ_too(start):
    batch = start()
    for _ in range(4):
        batch = batch.copy(np.arange(batch.size).repeat(2))
    assert len(set(rollouts(batch))) == batch.size


@pytest.mark.parametrize(
    "twin", [lambda batch: batch.copy(), copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_an_exact_copy_of_the_repeats_draws_as_they_do(twin):
    copies = dealt(2).copy([1, 0, 1, 1])
    assert rollouts(twin(copies)) == rollouts(copies)


def test_a_rows_first_copy_draws_as_its_original():
    copies = dealt(3).copy([2, 2, 0, 2])
    assert copies.random_actions()[[0, 2]].tolist() == dealt(3).random_actions()[[2, 0]].tolist()
    last = rollouts(copies.copy([3, 3]))[0]
    assert rollouts(copies)[3] == last


def test_after_a_reset_the_repeats_are_an_ordinary_batch():
    copies = dealt().copy([0] * 8)
    copies.reset()
    assert rollouts(copies) == rollouts(dealt(8).copy())
