"""Envs and batches can be copied and pickled in mid-game."""

import copy
import pickle
from itertools import islice

import numpy as np
import pytest

from potion_envs import poison_v0
from tests.playing import every_variant, known_to, lively, play_on, positions

every_way = pytest.mark.parametrize(
    "clone", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))], ids=["deepcopy", "pickle"]
)


@every_variant
@every_way
def test_a_copied_env_goes_its_own_way_to_the_same_end(module, options, clone):
    env = module.env(reward="margin", **lively(module, options))
    list(islice(positions(env, seed=0), 20))
    twin, at_copying = clone(env), known_to(env, 0)
    actions = list(play_on(env, seed=1))
    assert known_to(twin, 0) == at_copying
    for action in actions:
        twin.step(action)
    assert (known_to(twin, 0), twin.last()[1:]) == (known_to(env, 0), env.last()[1:])
    env.reset()
    twin.reset()
    assert known_to(twin, 0) == known_to(env, 0)


@every_variant
@every_way
def test_a_copied_batch_goes_its_own_way_to_the_same_end(module, options, clone):
    def run(batch):
        return [batch.step(batch.random_actions()).observation.tobytes() for _ in range(20)]

    batch = module.batch(3, seed=0, threads=2, **options)
    batch.reset()
    run(batch)
    twin = clone(batch)
    assert run(batch) == run(twin)


@every_variant
@every_way
def test_copies_made_before_a_reset_and_of_parallel_envs(module, options, clone):
    env = module.parallel_env(**options)
    twin = clone(env)
    observations, infos = env.reset(seed=0)
    twin.reset(seed=0)
    start, later = env.view(0), clone(env)
    actions = {agent: seen["action_mask"].argmax() for agent, seen in observations.items()}
    seat = infos["player_0"]["active_agent"]
    env.step(actions)
    assert twin.view(0) == later.view(0) == start
    later.step(actions)
    assert later.view(seat) == env.view(seat) != twin.view(seat)
    assert clone(module.batch(2, seed=0, **options)).reset().seat.shape == (2,)


@pytest.mark.parametrize("make", [poison_v0.env, lambda: poison_v0.batch(2)])
def test_a_pickle_whose_states_are_laid_out_otherwise_is_refused(make):
    thing = make()
    thing.reset()
    thing._states = thing.states.view([("of another release", np.uint8, thing.states.itemsize)])
    with pytest.raises(TypeError, match="as this release lays them out"):
        pickle.loads(pickle.dumps(thing))
