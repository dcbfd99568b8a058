"""Intervals and tests of an unweighted average over treebanks. Sentences are drawn within each treebank."""

from collections.abc import Sequence

import numpy as np

from treeviewer.scoring.statistics.resampling import ROUNDING, ROUNDS, interval_of, ratio
from treeviewer.scoring.statistics.significance import FEWEST_SENTENCES, Sample, differing, swapped


def _counts(sample: Sample) -> tuple[bytes, bytes, int]:
    """The key by which samples are ordered, so that the order of the files changes no draw."""
    return sample.correct.tobytes(), sample.total.tobytes(), sample.beyond


def average_interval(samples: Sequence[Sample], seed: int) -> tuple[float, float] | None:
    # Each treebank has its own seed, or folds of one size would all draw the same sentences.
    ordered = enumerate(sorted(samples, key=_counts))
    rounds = np.mean([sample.resampled(seed + at) for at, sample in ordered], axis=0)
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
