"""An optimiser's state as arrays, and the precision that it steps in."""

import sys
from contextlib import nullcontext
from functools import partial

import pytest
import torch
from torch.optim.optimizer import register_optimizer_step_pre_hook

from potion_training import ppo_loss, train
from potion_training.ppo.optimisers import OPTIMISERS, joined_gradients, restore_state, state_arrays
from potion_training.ppo.precision import autocast
from potion_training.run.folder import read_plan
from tests.training.runs import TINY

SHAPES = ((5, 3), (3,), (3, 1), (1,))


def weights_and_optimiser(name):
    weights = [torch.nn.Parameter(torch.ones(shape)) for shape in SHAPES]
    joined_gradients(weights)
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


@pytest.mark.parametrize("bfloat16", [False, True])
def test_precision_reaches_neither_the_optimiser_nor_the_caller(tmp_path, request, bfloat16):
    cuda, cpu = torch.backends.cuda.matmul, torch.backends.mkldnn.matmul
    request.addfinalizer(partial(setattr, cuda, "fp32_precision", cuda.fp32_precision))
    cuda.fp32_precision = "tf32"
    before, in_losses, in_steps = cpu.fp32_precision, set(), set()

    def loss(batch):
        in_losses.add(cpu.fp32_precision)
        return ppo_loss(batch)

    with register_optimizer_step_pre_hook(lambda *_: in_steps.add(cpu.fp32_precision)):
        train("poison", out=tmp_path, bfloat16=bfloat16, loss=loss, **TINY)
    assert (in_losses, in_steps) == ({"bf16" if bfloat16 else before}, {before})
    assert (cuda.fp32_precision, cpu.fp32_precision) == ("tf32", before)


def test_on_a_gpu_bfloat16_is_autocast():
    with (
        pytest.warns(UserWarning, match="CUDA") if not torch.cuda.is_available() else nullcontext()
    ):
        assert autocast(torch.device("cuda"), True).fast_dtype == torch.bfloat16
    assert not isinstance(autocast(torch.device("cuda"), False), torch.autocast)


def test_only_soap_needs_its_library(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pytorch_optimizer", None)
    assert (
        read_plan(
            train("poison", out=tmp_path / "a", **TINY | {"optimiser": None})
        ).settings.optimiser
        == "adam"
    )
    with pytest.raises(ModuleNotFoundError, match="pytorch_optimizer"):
        train("poison", out=tmp_path / "b", **TINY | {"optimiser": "soap"})


def test_a_device_that_cannot_run_soap_is_told_so_at_once(tmp_path, monkeypatch):
    def missing(matrix):
        raise NotImplementedError("not on this device")

    monkeypatch.setattr(torch.linalg, "eigh", missing)
    assert (
        read_plan(
            train("poison", out=tmp_path / "a", **TINY | {"optimiser": None})
        ).settings.optimiser
        == "adam"
    )
    with pytest.raises(ValueError, match="soap needs eigh and qr, which cpu lacks"):
        train("poison", out=tmp_path / "b", **TINY | {"optimiser": "soap"})


@pytest.mark.parametrize("name", OPTIMISERS)
@pytest.mark.parametrize(
    "laid_out",
    [
        lambda weights: weights.contiguous(memory_format=torch.channels_last),
        lambda weights: weights.repeat_interleave(2, dim=3)[..., ::2],
    ],
)
def test_steps_do_not_depend_on_how_weights_lie_in_memory(name, laid_out):
    start, target = torch.randn(2, 4, 3, 2, 5, generator=torch.Generator().manual_seed(0))
    ends = []
    for weights in map(torch.nn.Parameter, (start.clone(), laid_out(start))):
        optimiser, gradients = OPTIMISERS[name]([weights], 0.1), joined_gradients([weights])
        for _ in range(3):
            gradients.zero_()
            (weights - target).square().sum().backward()
            optimiser.step()
        ends.append(weights.detach())
    torch.testing.assert_close(*ends, atol=1e-3, rtol=0)
