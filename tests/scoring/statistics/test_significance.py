"""Expected values are worked examples, published figures, or scipy's."""

import numpy as np
import pytest
from scipy import stats

from tests.support import corpus
from treeviewer.scoring.counts import Counts
from treeviewer.scoring.statistics.resampling import share_interval
from treeviewer.scoring.statistics.significance import (
    Sample,
    difference,
    error_reduction,
    gap_closed,
    holm,
    mcnemar,
)


def sample(correct, words=10):
    return Sample(np.array(correct), np.broadcast_to(2 * np.array(words), len(correct)))


def test_five_sentences():
    result = difference(sample([9, 8, 10, 7, 9]), sample([8, 8, 7, 6, 7]))
    assert result.difference == pytest.approx(-14)
    assert result.p["t"] == pytest.approx(0.0289, abs=0.0001)
    assert result.p["permutation"] == pytest.approx(4 / 32, abs=0.01)
    assert result.p["bootstrap"] == pytest.approx(0.2**5, abs=0.001)


def test_mcnemar():
    assert mcnemar(15, 5) == pytest.approx(0.0414, abs=0.0001)
    assert mcnemar(4000, 4200) == pytest.approx(stats.binomtest(4000, 8200).pvalue)


def test_every_p_is_one_at_no_difference():
    right = np.array([True, False])
    a, b = (
        Sample(np.array(c), np.array([2, 2]), right=r, wrong=~r)
        for c, r in (([1, 0], right), ([0, 1], ~right))
    )
    assert difference(a, b).p == {"permutation": 1, "bootstrap": 1, "mcnemar": 1, "t": 1}


def test_published_figures():
    found = Counts(443, 1257, 1490)
    assert (round(found.precision, 2), round(found.recall, 2)) == (29.73, 35.24)
    assert [round(error_reduction(old, 91.33), 2) for old in (90.18, 90.02)] == [11.71, 13.13]
    assert round(gap_closed(86.2, 88.5, 91.4), 1) == 44.2
    # Under a bound below the baseline, a worse system would seem to gain.
    assert gap_closed(76.9, 75.5, 20) is None


def test_holm():
    assert holm([0.01, 0.04, None, 0.03, 0.005]) == pytest.approx([0.03, 0.06, None, 0.06, 0.02])


@pytest.mark.slow
@pytest.mark.parametrize("sentences", [60, 3000])
def test_intervals_agree_with_scipy(sentences):
    rng = np.random.default_rng(0)
    words = rng.integers(1, 9, sentences)
    correct = rng.binomial(words, 0.7)

    def share(hits, totals, axis):
        return 100 * hits.sum(axis) / totals.sum(axis)

    expected = stats.bootstrap(
        (correct, words), share, paired=True, method="percentile", n_resamples=3000, random_state=rng
    )
    tolerance = 0.2 * expected.standard_error
    assert share_interval(correct, words) == pytest.approx(tuple(expected.confidence_interval), abs=tolerance)
    assert sample(correct, words).interval() == pytest.approx(
        tuple(expected.confidence_interval), abs=tolerance
    )


def test_a_thin_bucket_gets_no_interval():
    assert share_interval(np.array([1, 0, 1]), np.array([1, 1, 1])) is None
    assert share_interval(np.ones(9, int), np.ones(9, int)) is None


@pytest.mark.slow
def test_the_default_test_rejects_one_in_twenty_under_no_difference():
    rng, rejected = np.random.default_rng(7), 0
    for trial in range(300):
        words, ease = rng.integers(5, 40, 60), rng.beta(8, 2, 60)
        a, b = (sample(rng.binomial(words, ease), words) for _ in range(2))
        rejected += difference(a, b, seed=trial).p["permutation"] < 0.05
    assert 0.02 <= rejected / 300 <= 0.08


@pytest.mark.slow
def test_reference_pair(run):
    files = [
        corpus(f"en_ewt/{name}.conllu")
        for name in ("gold", "udpipe-projective.goldtok", "udpipe-swap.goldtok")
    ]
    document = run("compare", *files, "--format", "json").json
    (pair,) = document["pairs"]
    assert (pair["a"], pair["b"], pair["fixed"], pair["broken"]) == (
        "udpipe-projective.goldtok",
        "udpipe-swap.goldtok",
        984,
        1138,
    )
    assert pair["difference"] == pytest.approx(100 * (984 - 1138) / 25094)
    assert pair["p"]["mcnemar"] == pytest.approx(0.00089, abs=0.000005)
    assert pair["p"]["permutation"] == pytest.approx(0.02, abs=0.006)
    assert pair["interval"][0] < pair["difference"] < pair["interval"][1] < 0
    assert "|rounds:10000|seed:1|" in document["signature"]
    assert len(run("errors", *files, "--where", "change=fixed", "--format", "json").json["words"]) == 984


def test_no_difference_over_100_points_is_called_detectable():
    # Each wins three of six sentences outright, so the gap has a deviation of 100 / √6 points.
    a, b = (Sample(np.array(correct * 3), np.full(6, 20)) for correct in ([10, 0], [0, 10]))
    found = difference(a, b)
    assert round(found.standard_error) in (40, 41)
    assert found.detectable(0.8) is None
