import numpy as np
import pytest

from potion_training.ppo.sampling import sample


def test_moves_are_drawn_by_the_softmax_of_the_legal_ones():
    logits = np.tile(np.float32([9, 100, 101, -3, 102]), (200_000, 1))
    masks = np.tile(np.int8([0, 1, 1, 0, 1]), (200_000, 1))
    actions, log_probs = sample(logits, masks, np.random.default_rng(0))
    expected = np.array([0, 1, np.e, 0, np.e**2]) / (1 + np.e + np.e**2)
    assert np.bincount(actions) / len(actions) == pytest.approx(expected, abs=0.005)
    assert np.allclose(np.exp(log_probs), expected[actions])


def test_a_logit_that_is_no_number_is_divergence():
    with pytest.raises(ValueError, match="diverged"):
        sample(np.float32([[0, np.nan]]), np.int8([[1, 1]]), np.random.default_rng(0))
