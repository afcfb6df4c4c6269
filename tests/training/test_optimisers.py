"""An optimiser's state as arrays, and the precision that it steps in."""

import pytest
import torch

import potion_training
from potion_envs.util import extras
from potion_training.optimisers import OPTIMISERS, restore_state, state_arrays
from potion_training.plan import make_plan
from potion_training.precision import products

SHAPES = ((5, 3), (3,), (3, 1), (1,))


def weights_and_optimiser(name):
    weights = [torch.nn.Parameter(torch.ones(shape)) for shape in SHAPES]
    return weights, OPTIMISERS[name](weights, 0.01)


def descend(weights, optimiser, steps):
    for step in steps:
        generator = torch.Generator().manual_seed(step)
        for each in weights:
            each.grad = torch.randn(each.shape, generator=generator)
        optimiser.step()


@pytest.mark.parametrize("stop", [0, 1, 40])
@pytest.mark.parametrize("name", OPTIMISERS)
def test_a_restored_optimiser_goes_on_as_if_it_had_never_stopped(name, stop):
    """80 steps take in two of SOAP's changes of basis."""
    weights, optimiser = weights_and_optimiser(name)
    descend(weights, optimiser, range(stop))
    copies, restored = weights_and_optimiser(name)
    for copy, each in zip(copies, weights, strict=True):
        copy.data.copy_(each)
    restore_state(restored, state_arrays(optimiser))
    descend(weights, optimiser, range(stop, 80))
    descend(copies, restored, range(stop, 80))
    assert not torch.equal(weights[0], torch.ones(SHAPES[0]))
    for copy, each in zip(copies, weights, strict=True):
        torch.testing.assert_close(copy, each)


@pytest.mark.parametrize(("saved", "named"), [("adam", "soap"), ("soap", "adam")])
def test_the_state_of_another_optimiser_is_refused(saved, named):
    weights, optimiser = weights_and_optimiser(saved)
    descend(weights, optimiser, range(2))
    with pytest.raises(ValueError, match="another optimiser"):
        restore_state(weights_and_optimiser(named)[1], state_arrays(optimiser))


def test_bfloat16_reaches_neither_the_optimiser_nor_the_caller():
    _, optimiser = weights_and_optimiser("adam")
    seen = []

    def look():
        seen.append(torch.get_float32_matmul_precision())

    with products(optimiser, in_bfloat16=True):
        look()
        optimiser.step(look)
        look()
    optimiser.step()
    look()
    assert seen == ["medium", "highest", "medium", "highest"]


def test_only_soap_needs_its_library(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: name != "pytorch_optimizer" or None)
    assert potion_training.__getattr__("train")
    make_plan("poison", {"optimiser": "adam"})
    with pytest.raises(ModuleNotFoundError, match="pytorch_optimizer"):
        make_plan("poison", {"optimiser": "soap"})
