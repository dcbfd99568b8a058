"""The short cuts that a table of many treebanks takes give what the long way gives."""

import numpy as np
import pytest

from treeviewer.scoring.statistics.averages import average_interval
from treeviewer.scoring.statistics.resampling import ROUNDS
from treeviewer.scoring.statistics.significance import Sample, difference, permuted, swapped


def sample(rng, words):
    return Sample(rng.binomial(words, 0.8), 2 * words)


@pytest.mark.parametrize("coins", [1, 2, 7, 40, 41])
def test_swaps_are_numpys_binomial_draws(coins):
    moved = swapped(np.array([[1, 2]] * coins), 3)
    assert moved.tolist() == [[n, 2 * n] for n in np.random.default_rng(3).binomial(coins, 0.5, ROUNDS)]


@pytest.mark.parametrize("seed", range(4))
def test_the_permutation_test_alone_has_the_same_p(seed):
    rng = np.random.default_rng(seed)
    words = rng.integers(1, 9, 20)
    a, b = sample(rng, words), sample(rng, words)
    assert permuted(a, b).p["permutation"] == difference(b, a).p["permutation"]


def test_the_interval_over_many_treebanks_is_that_of_the_whole_bootstrap():
    rng = np.random.default_rng(0)
    samples = [sample(rng, rng.integers(1, 30, 40)) for _ in range(12)]
    rounds = np.mean([one.resampled(at) for at, one in enumerate(samples)], axis=0)
    expected = np.percentile(rounds, [2.5, 97.5])
    assert average_interval(samples, 1) == pytest.approx(expected, abs=0.15 * rounds.std())
