"""The bootstrap over gold sentences."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import polars as pl

from treeviewer.base import progress
from treeviewer.base.columns import Floats, Ints

ROUNDS = 10_000
SEED = 1
FEWEST_FOR_INTERVAL = 5
"""Of sentences. The bootstrap of fewer would claim a certainty that is not there."""
ROUNDING = 1e-9
"""Scores that differ by less are equal."""
_CELLS_AT_ONCE = 5_000_000
_ROUNDS_AT_ONCE = 500


def kinds(counts: Ints) -> tuple[Ints, Ints]:
    """The distinct rows of a matrix, and how often each occurs."""
    frame = pl.DataFrame(counts, orient="row")
    found = frame.group_by(frame.columns).len().sort(frame.columns)
    return found.drop("len").to_numpy(), found["len"].to_numpy().astype(np.int64)


def bootstrap_sums(counts: Ints, seed: int = SEED, *, empty: int = 0) -> Floats:
    """The column sums of ROUNDS resamples of the rows, with `empty` further rows of zeros among them."""
    size = len(counts) + empty
    rows, times = kinds(counts)
    if 8 * len(rows) < size:
        # Equal rows are interchangeable, so it is enough to draw how often each kind comes up.
        rng, shares = np.random.default_rng(seed), np.append([empty], times) / size
        step = max(_CELLS_AT_ONCE // 10 // len(shares), 1)
        draws = (rng.multinomial(size, shares, min(step, ROUNDS - done))[:, 1:] for done in _steps(step))
        return np.concatenate([drawn @ rows.astype(float) for drawn in draws])
    step = max(_CELLS_AT_ONCE // size, 1)
    values = counts.astype(float)
    return np.concatenate(
        [
            _weights(size, min(step, ROUNDS - done), seed, done)[:, : len(counts)] @ values
            for done in _steps(step)
        ]
    )


def _steps(step: int) -> Iterator[int]:
    return progress.track(range(0, ROUNDS, step), "Resampling")


def weighted_rounds(size: int, seed: int) -> Iterator[Floats]:
    """How often each row is drawn in each round, a few rounds at a time and in single precision."""
    step = min(max(_CELLS_AT_ONCE // size, 1), _ROUNDS_AT_ONCE)
    return (_drawn(size, min(step, ROUNDS - done), seed, done).astype(np.float32) for done in _steps(step))


def coin_rounds(size: int, seed: int) -> Iterator[Floats]:
    """A 0 or 1 for each row in each round, a few rounds at a time and in single precision."""
    rng = np.random.default_rng(seed)
    for done in _steps(_ROUNDS_AT_ONCE):
        yield rng.integers(2, size=(min(_ROUNDS_AT_ONCE, ROUNDS - done), size), dtype=bool).astype(np.float32)


@lru_cache(maxsize=1)  # All pairs of systems on a small treebank use the same draw.
def _weights(size: int, rounds: int, seed: int, done: int) -> Floats:
    return _drawn(size, rounds, seed, done).astype(float)


def _drawn(size: int, rounds: int, seed: int, done: int) -> Ints:
    drawn = np.random.default_rng([seed, done]).integers(size, size=(rounds, size), dtype=np.int32)
    drawn += np.arange(rounds, dtype=np.int32)[:, None] * size
    return np.bincount(drawn.ravel(), minlength=rounds * size).reshape(rounds, size)


def central(values: Floats) -> tuple[float, float] | None:
    """The middle 95% of the values that are defined."""
    values = values[np.isfinite(values)]
    if not len(values):
        return None
    low, high = np.percentile(values, [2.5, 97.5])
    return float(low), float(high)


def interval_of(rounds: Floats, sentences: int) -> tuple[float, float] | None:
    """A score's interval. Too few sentences, or equal ones, would claim a certainty that is not there."""
    interval = central(rounds) if sentences >= FEWEST_FOR_INTERVAL else None
    return interval if interval and interval[1] - interval[0] > ROUNDING else None


def ratio(part: Floats, whole: Floats) -> Floats:
    with np.errstate(divide="ignore", invalid="ignore"):
        return 100 * part / whole


def share_interval(correct: Ints, total: Ints, seed: int = SEED) -> tuple[float, float] | None:
    """The interval of a percentage from its counts in each sentence.

    None where they are too few, or all have the same share.
    """
    present = total > 0
    if present.sum() < FEWEST_FOR_INTERVAL:
        return None
    counts = np.column_stack([correct[present], total[present]])
    sums = bootstrap_sums(counts, seed, empty=int((~present).sum()))
    return interval_of(ratio(sums[:, 0], sums[:, 1]), len(counts))
