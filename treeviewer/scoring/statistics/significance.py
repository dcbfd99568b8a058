"""Significance tests between two systems on the same gold sentences."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any

import numpy as np
from msgspec import Struct

from treeviewer.base.columns import Floats, Ints, Mask
from treeviewer.base.records import replace
from treeviewer.scoring.counts import percent
from treeviewer.scoring.statistics.resampling import (
    FEWEST_FOR_INTERVAL,
    ROUNDING,
    ROUNDS,
    SEED,
    bootstrap_sums,
    central,
    interval_of,
    kinds,
    ratio,
)

TESTS = {"permutation": "Permutation", "bootstrap": "Bootstrap", "mcnemar": "McNemar", "t": "t-test"}
ONE_SIDED = ("bootstrap", "t")
"""These take their side from the data, so their p is half of what a claim of significance needs."""
LEVEL = 0.05
FEWEST_SENTENCES = 6
"""Where fewer sentences differ, no exact two-sided p can be under the level: five give 2/32."""
FLOOR = 1 / (ROUNDS + 1)
"""The p of a resampled test in which no round was as extreme. The true p is somewhere below."""
_FEW_COINS = 40


class Sample(Struct, frozen=True):
    """A system's counts in each gold sentence. Its score is F1: twice `correct` over `total`."""

    correct: Ints
    total: Ints
    """Gold words and system words together."""
    beyond: int = 0
    """System words in sentences that the gold lacks, which are the same in every resample."""
    right: Mask | None = None
    """For each gold word, whether it is counted and right."""
    wrong: Mask | None = None
    """And whether it is counted and wrong."""

    @property
    def score(self) -> float | None:
        return percent(2 * int(self.correct.sum()), int(self.total.sum()) + self.beyond)

    @property
    def sentences(self) -> int:
        """How many have words that count."""
        return int(np.count_nonzero(self.total))

    def resampled(self, seed: int = SEED) -> Floats:
        """The score in each round of the bootstrap."""
        present = self.total > 0
        sums = bootstrap_sums(np.column_stack([self.correct, self.total])[present], seed)
        return ratio(2 * sums[:, 0], sums[:, 1] + self.beyond)

    def interval(self, seed: int = SEED) -> tuple[float, float] | None:
        return interval_of(self.resampled(seed), self.sentences) if self.sentences else None


class Difference(Struct, frozen=True):
    """The difference between two systems' scores: b minus a, in points."""

    difference: float | None
    error_reduction: float | None
    fixed: int | None
    broken: int | None
    interval: tuple[float, float] | None = None
    standard_error: float | None = None
    p: dict[str, float | None] | None = None
    differing: int = 0
    """The sentences in which the two systems' counts differ."""

    def detectable(self, power: float) -> float | None:
        """The true difference that a two-sided test finds with this probability. None if none is so large."""
        if self.standard_error is None:
            return None
        points = (1.96 + NormalDist().inv_cdf(power)) * self.standard_error
        return points if points <= 100 else None


def two_sided(test: str, p: float | None) -> float | None:
    return min(1.0, 2 * p) if p is not None and test in ONE_SIDED else p


def error_reduction(old: float, new: float) -> float | None:
    return gap_closed(old, new, 100)


def gap_closed(old: float | None, new: float | None, upper: float | None) -> float | None:
    """None where the bound leaves no gap above the old score."""
    if old is None or new is None or upper is None or upper <= old:
        return None
    return percent(new - old, upper - old)


def difference(a: Sample, b: Sample, *, test: bool = True, seed: int = SEED) -> Difference:
    fixed = broken = None
    if a.right is not None and a.wrong is not None and b.right is not None and b.wrong is not None:
        fixed, broken = int((b.right & a.wrong).sum()), int((a.right & b.wrong).sum())
    old, new = a.score, b.score
    if old is None or new is None:
        return Difference(None, None, fixed, broken)
    if not test:
        return Difference(new - old, error_reduction(old, new), fixed, broken)
    sign, counts, totals = _paired(a, b)
    a, b = (a, b)[::sign]
    sums = bootstrap_sums(counts, seed) + np.array([0, a.beyond, 0, b.beyond])
    resampled = sign * (ratio(2 * sums[:, 2], sums[:, 3]) - ratio(2 * sums[:, 0], sums[:, 1]))
    lead = totals[2] * totals[1] - totals[0] * totals[3]
    p: dict[str, float | None] = dict.fromkeys(TESTS, 1.0)
    if lead:
        # Ties count against the better system.
        upsets = np.count_nonzero((sums[:, 2] * sums[:, 1] - sums[:, 0] * sums[:, 3]) * np.sign(lead) <= 0)
        p["bootstrap"] = (int(upsets) + 1) / (ROUNDS + 1)
        p["permutation"] = _permutation(counts, totals, seed)
        p["t"] = _t_test(counts, lead > 0)
    p["mcnemar"] = None if fixed is None or broken is None else mcnemar(fixed, broken)
    found = Difference(new - old, error_reduction(old, new), fixed, broken, p=p, differing=differing(a, b))
    if len(counts) < FEWEST_FOR_INTERVAL:
        return found
    error = float(np.std(resampled[np.isfinite(resampled)], ddof=1))
    return replace(found, interval=central(resampled), standard_error=error)


def _paired(a: Sample, b: Sample) -> tuple[int, Ints, list[int]]:
    """Their counts side by side, and the totals. The sign is -1 where b's come first.

    The worse system is always taken first, so that the order of the files changes no draw.
    """
    first, second = ((one.score or 0, one.correct.tobytes(), one.total.tobytes()) for one in (a, b))
    sign = 1 if first <= second else -1
    a, b = (a, b)[::sign]
    counts = np.column_stack([a.correct, a.total, b.correct, b.total]).astype(np.int64)
    counts = counts[(a.total > 0) | (b.total > 0)]
    return sign, counts, (counts.sum(axis=0) + np.array([0, a.beyond, 0, b.beyond])).tolist()


def permuted(a: Sample, b: Sample, seed: int = SEED) -> Difference:
    """The difference with the permutation test alone, which spares the slow bootstrap."""
    found = difference(a, b, test=False)
    if found.difference is None:
        return found
    _, counts, totals = _paired(a, b)
    p = _permutation(counts, totals, seed) if totals[2] * totals[1] != totals[0] * totals[3] else 1.0
    return replace(found, p=dict.fromkeys(TESTS) | {"permutation": p}, differing=differing(a, b))


def differing(a: Sample, b: Sample) -> int:
    return int(np.count_nonzero((a.correct != b.correct) | (a.total != b.total)))


def swapped(changes: Ints, seed: int) -> Ints:
    """For each round, the column sums of a random half of the rows."""
    steps, times = kinds(changes)
    rng = np.random.default_rng(seed)
    moved = np.zeros((2, ROUNDS), np.int64)
    for step, size in zip(steps.tolist(), times.tolist(), strict=True):
        if any(step):
            heads = _heads(rng, size)
            moved[0] += step[0] * heads
            moved[1] += step[1] * heads
    return moved.T


def _heads(rng: "np.random.Generator", coins: int) -> Ints:
    """How many of the coins come up heads in each round. For a few, this is numpy's own draw, but faster."""
    if coins > _FEW_COINS:
        return rng.binomial(coins, 0.5, ROUNDS)
    at_most = np.cumsum([math.comb(coins, heads) for heads in range(coins)]) / 2**coins
    heads: Ints = (rng.random(ROUNDS) > at_most[:, None]).sum(axis=0, dtype=np.uint8).astype(np.int64)
    return heads


def _permutation(counts: Ints, totals: list[int], seed: int) -> float:
    """Swap the systems' counts in each sentence at random. Close calls are decided in integers."""
    moved = swapped(counts[:, 2:] - counts[:, :2], seed)
    a_right, a_total, b_right, b_total = totals
    observed, scale = abs(b_right * a_total - a_right * b_total), a_total * b_total

    def excess(right: Any, total: Any) -> Any:
        gap = abs((b_right - right) * (a_total + total) - (a_right + right) * (b_total - total))
        return gap * scale - observed * (a_total + total) * (b_total - total)

    rough = excess(*moved.T.astype(float))
    is_close = np.abs(rough) <= ROUNDING * scale**2
    as_large = np.count_nonzero(rough[~is_close] > 0) + sum(
        excess(*row) >= 0 for row in moved[is_close].tolist()
    )
    return (int(as_large) + 1) / (ROUNDS + 1)


def mcnemar(fixed: int, broken: int) -> float:
    """Exact and two-sided."""
    from scipy.special import bdtr

    return 1.0 if fixed == broken else min(1.0, 2 * float(bdtr(min(fixed, broken), fixed + broken, 0.5)))


def _t_test(counts: Ints, b_is_better: bool) -> float | None:
    """One-sided, on the sentences' scores as two independent samples with pooled variance."""
    from scipy.special import stdtr

    counts = counts[(counts[:, 1] > 0) & (counts[:, 3] > 0)]
    if len(counts) < 2:
        return None
    a, b = 2 * counts[:, 0] / counts[:, 1], 2 * counts[:, 2] / counts[:, 3]
    lead = float(b.mean() - a.mean()) * (1 if b_is_better else -1)
    spread = math.sqrt((a.var(ddof=1) + b.var(ddof=1)) / len(counts))
    return float(stdtr(2 * len(counts) - 2, -lead / spread)) if spread else float(lead <= 0)


def holm(values: Sequence[float | None]) -> list[float | None]:
    """Holm's step-down correction for testing many pairs."""
    known = sorted((value, index) for index, value in enumerate(values) if value is not None)
    corrected: list[float | None] = [None] * len(values)
    highest = 0.0
    for rank, (value, index) in enumerate(known):
        corrected[index] = highest = max(highest, min(1.0, (len(known) - rank) * value))
    return corrected
