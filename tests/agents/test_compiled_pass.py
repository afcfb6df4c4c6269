"""The compiled network. tests/training/test_policies.py holds it to torch's."""

import pickle

import numpy as np
import pytest

from potion_agents import load_agent
from potion_agents.neural.network import Network
from tests.playing import every_variant


def champion_and_observations(module, options, games=31):
    batch = module.batch(games, seed=0, **options)
    step = batch.reset()
    for _ in range(15):
        step = batch.step(batch.random_actions())
    return load_agent("champion", batch.game.name).policy_for(batch.game).network, step.observation


@every_variant
def test_a_row_has_the_same_bits_alone_as_among_others(module, options):
    network, observations = champion_and_observations(module, options)
    logits, values = network(observations)
    for row in range(len(observations)):
        own_logits, own_values = network(observations[[row]])
        assert (own_logits[0].tolist(), own_values[0]) == (logits[row].tolist(), values[row])
    assert pickle.loads(pickle.dumps(network))(observations)[0].tolist() == logits.tolist()


@every_variant
def test_arrays_that_would_make_it_read_out_of_bounds_are_refused(module, options):
    network, observations = champion_and_observations(module, options, games=1)
    for name, array in network.arrays.items():
        if name.endswith((".items", "plain.inputs", ".by")):
            damaged = [array + observations.size, array - array.max() - 1]
        else:
            damaged = [] if name == "scale.inputs" else [np.concatenate([array, array])]
        for each in damaged:
            with pytest.raises(ValueError, match=r"input|fit"):
                Network(network.arrays | {name: each})(observations)
