"""Intervals and tests of an unweighted average over treebanks. Sentences are drawn within each treebank."""

from collections.abc import Sequence

import numpy as np

from treeviewer.base import progress
from treeviewer.base.columns import Floats
from treeviewer.scoring.statistics.resampling import ROUNDING, ROUNDS, interval_of, ratio
from treeviewer.scoring.statistics.significance import FEWEST_SENTENCES, Sample, differing, swapped

_MANY_TREEBANKS = 10
_RESAMPLES = ROUNDS // 10
_CELLS_AT_ONCE = 50_000


def _counts(sample: Sample) -> tuple[bytes, bytes, int]:
    """The key by which samples are ordered, so that the order of the files changes no draw."""
    return sample.correct.tobytes(), sample.total.tobytes(), sample.beyond


def _dealt(sample: Sample, seed: int) -> Floats:
    """A tenth as many resamples, each dealt into ten rounds at random.

    With many treebanks, no two rounds have the same resamples, and the average is about as exact.
    """
    progress.report("Resampling")
    rng, present = np.random.default_rng(seed), sample.total > 0
    both = (sample.correct[present].astype(np.int64) << 32) + sample.total[present]  # One sum gives both.
    step = max(_CELLS_AT_ONCE // len(both), 1)
    shapes = ((min(step, _RESAMPLES - done), len(both)) for done in range(0, _RESAMPLES, step))
    sums = np.concatenate([both.take(rng.integers(len(both), size=shape)).sum(axis=1) for shape in shapes])
    scores = ratio(2.0 * (sums >> 32), (sums & 0xFFFFFFFF) + float(sample.beyond))
    return rng.permutation(np.resize(scores, ROUNDS))


def average_interval(samples: Sequence[Sample], seed: int) -> tuple[float, float] | None:
    # Each treebank has its own seed, or folds of one size would all draw the same sentences.
    ordered = enumerate(sorted(samples, key=_counts))
    is_dealt = len(samples) >= _MANY_TREEBANKS and all(sample.sentences for sample in samples)
    resampled = _dealt if is_dealt else Sample.resampled
    rounds = np.mean([resampled(sample, seed + at) for at, sample in ordered], axis=0)
    return interval_of(rounds, sum(sample.sentences for sample in samples))


def average_p(first: Sequence[Sample], second: Sequence[Sample], seed: int) -> float | None:
    """The two-sided permutation test. None where too few sentences differ."""
    if sum(map(differing, first, second)) < FEWEST_SENTENCES:
        return None

    def key(pair: tuple[Sample, Sample]) -> list[tuple[bytes, bytes, int]]:
        return list(map(_counts, pair))

    ways = (sorted(zip(a, b, strict=True), key=key) for a, b in ((first, second), (second, first)))
    observed, gaps = 0.0, np.zeros(ROUNDS)
    for at, (a, b) in enumerate(min(ways, key=lambda pairs: list(map(key, pairs)))):
        changes = np.column_stack([b.correct, b.total]).astype(np.int64) - np.column_stack(
            [a.correct, a.total]
        )
        right, total = swapped(changes, seed + at).T.astype(float)
        observed += (b.score or 0) - (a.score or 0)
        gaps += ratio(2 * (b.correct.sum() - right), b.total.sum() + b.beyond - total)
        gaps -= ratio(2 * (a.correct.sum() + right), a.total.sum() + a.beyond + total)
    smaller = int(np.count_nonzero(np.abs(gaps) < abs(observed) - ROUNDING))
    return (ROUNDS - smaller + 1) / (ROUNDS + 1)
