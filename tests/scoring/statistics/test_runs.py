import numpy as np
import pytest

from treeviewer.scoring.statistics.keyed import MOST_UNITS, Entries
from treeviewer.scoring.statistics.keyed import tested as by_key
from treeviewer.scoring.statistics.resampling import central
from treeviewer.scoring.statistics.runs import Resampled, RunScores, draws, one_sided_p
from treeviewer.scoring.statistics.significance import Sample

TRIALS, ROUNDS, SENTENCES = 1000, 600, 150


def rejected(runs, deviation, lead=0.0):
    """The share of trials with p < 0.05, and that of the same trials with one run of each taken as fixed.

    A run's score in a sentence is the sentence's own, with the system's luck there and the run's in general.
    The test set alone gives the difference a standard error of 0.18.
    """
    rng = np.random.default_rng(1)
    weights = rng.multinomial(SENTENCES, [1 / SENTENCES] * SENTENCES, ROUNDS) / SENTENCES
    found = []
    for trial in range(TRIALS):
        ease = rng.normal(80, 8, (SENTENCES, 1))
        systems = [
            ease
            + rng.normal(0, 0.18 * (SENTENCES / 2) ** 0.5, (SENTENCES, 1))
            + rng.normal(mean, deviation, size)
            for size, mean in zip(runs, (0, lead), strict=True)
        ]
        for used in (slice(None), slice(1)):
            a, b = (
                Resampled.of(one[:, used].mean(axis=0)[:, None], (weights @ one[:, used])[..., None], trial)
                for one in systems
            )
            found.append(2 * one_sided_p((b.score - a.score)[0], draws(b, a, trial), SENTENCES) < 0.05)
    return np.mean(found[::2]), np.mean(found[1::2])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("runs", "deviation"), [((2, 2), 0.3), ((3, 3), 0.3), ((5, 5), 0.3), ((3, 3), 2), ((3, 5), 1)]
)
def test_equal_methods_are_seldom_told_apart(runs, deviation):
    of_groups, of_one_run = rejected(runs, deviation)
    assert of_groups <= 0.08
    assert of_one_run > 0.25


@pytest.mark.slow
def test_a_true_difference_is_found():
    assert rejected((5, 5), 0.3, lead=1)[0] > 0.85


def test_runs_that_differ_in_nothing_but_their_level_get_students_interval():
    scores = np.array([[80.0], [81.0], [83.0], [84.0], [82.0]])
    system = Resampled.of(scores, np.broadcast_to(scores, (40_000, 5, 1)), 1)
    margin = 2.776 * np.sqrt(2.5 / 5)
    assert central(draws(system, None, 1)) == pytest.approx((82 - margin, 82 + margin), abs=0.1)


def test_the_order_of_systems_and_runs_changes_nothing():
    rng, total = np.random.default_rng(2), np.full(60, 20)
    a, b = ([[Sample(rng.binomial(10, ease, 60), total)] for _ in range(3)] for ease in (0.7, 0.72))
    one, other = RunScores({"a": a, "b": b}, 1), RunScores({"b": b[::-1], "a": a[::-1]}, 1)
    forth, back = one.difference("a", "b"), other.difference("b", "a")
    assert forth.p == back.p
    assert forth.interval == pytest.approx((-back.interval[1], -back.interval[0]))


def counts(right):
    """From hits by sentence and key, of one word each."""
    sentence, key = np.indices(right.shape).reshape(2, -1)
    return [
        Entries(sentence, key, right.ravel().astype(int)),
        Entries(sentence, key, np.ones(right.size, int)),
    ]


def test_few_differing_sentences_are_not_tested_and_the_rest_are_corrected():
    a, b = np.zeros((2, 200, 3), bool)
    b[:5, 0] = b[:6, 1] = b[:60, 2] = True
    five, six, sixty = by_key({"a": [counts(a)], "b": [counts(b)]}, "a", 3, 200, 1)["b"]
    assert (five.p, five.difference_interval) == (None, None)
    assert six.p == pytest.approx(2 / 2**6, abs=0.004)
    assert (sixty.p, sixty.is_bound) == (pytest.approx(2 / 10_001), True)


@pytest.mark.slow
@pytest.mark.parametrize("sentences", [900, 3 * MOST_UNITS])
def test_the_interval_is_that_of_a_share(sentences):
    right = np.random.default_rng(3).random((sentences, 1)) < 0.5
    (found,) = by_key({"a": [counts(right)]}, "a", 1, sentences, 1)["a"]
    assert found.interval[1] - found.interval[0] == pytest.approx(2 * 1.96 * 50 / sentences**0.5, rel=0.05)
