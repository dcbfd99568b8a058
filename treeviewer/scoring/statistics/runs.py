"""Systems of several runs: their mean, their deviation and the multi-bootstrap (Sellam et al. 2022).

With one run it is the plain bootstrap over sentences.
"""

import statistics
import zlib
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from treeviewer.base.columns import Floats
from treeviewer.scoring.counts import Counts
from treeviewer.scoring.statistics.resampling import (
    FEWEST_FOR_INTERVAL,
    ROUNDING,
    ROUNDS,
    bootstrap_sums,
    central,
    interval_of,
    ratio,
)
from treeviewer.scoring.statistics.significance import TESTS, Difference, Sample, error_reduction

_MOST_DEGREES = 1e9


def mean(scores: Sequence[float | None]) -> float | None:
    """The mean of the runs; None unless each has a score."""
    known = [score for score in scores if score is not None]
    return statistics.fmean(known) if 0 < len(known) == len(scores) else None


def deviation(scores: Sequence[float | None]) -> float | None:
    """The sample standard deviation, which takes two runs."""
    known = [score for score in scores if score is not None]
    return statistics.stdev(known) if 1 < len(known) == len(scores) else None


@dataclass(frozen=True)
class MeanCounts(Counts):
    """The counts of several runs added up, with the means of their percentages."""

    runs: tuple[Counts, ...] = ()

    @classmethod
    def of(cls, runs: Sequence[Counts]) -> "MeanCounts":
        correct, gold, system = np.sum([(run.correct, run.gold, run.system) for run in runs], axis=0).tolist()
        aligned = None if runs[0].aligned is None else sum(run.aligned or 0 for run in runs)
        lacking = tuple(dict.fromkeys(lack for run in runs for lack in run.lacking))
        return cls(correct, gold, system, aligned, tuple(runs), lacking=lacking, measure=runs[0].measure)

    @property
    def precision(self) -> float | None:
        return mean([run.precision for run in self.runs])

    @property
    def recall(self) -> float | None:
        return mean([run.recall for run in self.runs])

    @property
    def f1(self) -> float | None:
        return mean([run.f1 for run in self.runs])

    @property
    def aligned_accuracy(self) -> float | None:
        return mean([run.aligned_accuracy for run in self.runs])

    @property
    def sd(self) -> float | None:
        return deviation([run.score for run in self.runs])

    def to_json(self) -> dict[str, float | None]:
        return super().to_json() | {"mean": self.score, "sd": self.sd}


def mean_metrics(runs: Sequence[dict[str, Counts]]) -> dict[str, Counts]:
    shared = (name for name in runs[0] if all(name in run for run in runs))
    return {name: MeanCounts.of([run[name] for run in runs]) for name in shared}


class Resampled(Struct, frozen=True):
    """A system's mean scores, and how far each round takes them. The last axis is of the things scored."""

    runs: int
    score: Floats
    by_sentences: Floats
    by_runs: Floats
    """What drawing the runs adds to that."""

    @classmethod
    def of(cls, scores: Floats, rounds: Floats, seed: int) -> "Resampled":
        """From the scores by run, and by round and run. All systems must have drawn the same sentences."""
        # The draw follows from the scores, so that neither names nor the order of files change it.
        order = sorted(range(len(scores)), key=lambda run: rounds[:9, run].tobytes())
        scores, rounds, runs = scores[order], rounds[:, order], len(scores)
        rng = np.random.default_rng([seed, zlib.crc32(rounds[:9].tobytes())])
        weights = (rng.multinomial(runs, [1 / runs] * runs, len(rounds)) - 1) / runs
        # Drawing n of n runs gives (n - 1) / n of the variance of their mean.
        weights *= np.sqrt(runs / max(runs - 1, 1))
        score = scores.mean(axis=0)
        return cls(runs, score, rounds.mean(axis=1) - score, np.einsum("rn,rnk->rk", weights, rounds))


def draws(system: Resampled, baseline: Resampled | None, seed: int) -> Floats:
    """In each round, the mean score or its lead over a baseline.

    A few runs say little about their variance, so the rounds are spread as Student's t is, with the
    degrees of freedom of Welch and Satterthwaite.
    """
    terms = [(1, system), *([(-1, baseline)] if baseline else [])]
    observed = np.sum([sign * one.score for sign, one in terms], axis=0)
    sentences = np.sum([sign * one.by_sentences for sign, one in terms], axis=0)
    moved = sentences + np.sum([sign * one.by_runs for sign, one in terms], axis=0)
    if groups := [(_variance(one.by_runs), one.runs) for _, one in terms if one.runs > 1]:
        whole = _variance(sentences) + sum(variance for variance, _ in groups)
        unsure = np.sum([variance**2 / (runs - 1) for variance, runs in groups], axis=0)
        degrees = np.divide(whole**2, unsure, out=np.full_like(whole, _MOST_DEGREES), where=unsure > 0)
        degrees = degrees.clip(1, _MOST_DEGREES)
        moved *= np.sqrt(degrees / np.random.default_rng([seed, 0]).chisquare(degrees, moved.shape))
    result: Floats = np.clip(observed + moved, -100 if baseline else 0, 100)
    return result


def _variance(rounds: Floats) -> Floats:
    """Of the rounds in which the score is defined."""
    result: Floats = np.ma.masked_invalid(rounds).var(axis=0).filled(0)
    return result


def one_sided_p(observed: float, rounds: Floats, differing: int) -> float:
    """How often the leader loses or ties; but no lower than an exact test on so few sentences could be."""
    if abs(observed) < ROUNDING:
        return 1.0
    rounds = rounds[np.isfinite(rounds)]
    upsets = int(np.count_nonzero(rounds * np.sign(observed) < ROUNDING))
    return max((upsets + 1) / (len(rounds) + 1), 0.5**differing)


def differing_means(a: Floats, b: Floats) -> Floats:
    """Of two systems' counts by run, kind of count and sentence: in how many sentences the means differ."""
    differs = a.sum(axis=0) * len(b) != b.sum(axis=0) * len(a)
    result: Floats = differs.any(axis=0).sum(axis=0)
    return result


def slices_of(systems: Mapping[str, Sized]) -> dict[str, slice]:
    """Where each system's runs stand among those of all."""
    starts = np.cumsum([0, *map(len, systems.values())])
    return dict(zip(systems, map(slice, starts, starts[1:]), strict=False))


class RunScores:
    """Systems whose runs each have a sample in one or more treebanks. A run scores its unweighted average."""

    def __init__(self, systems: dict[str, list[list[Sample]]], seed: int) -> None:
        self._seed = seed
        runs = [run for system in systems.values() for run in system]
        treebanks = list(zip(*runs, strict=True))
        rounds = np.mean([_rounds(samples, seed + at) for at, samples in enumerate(treebanks)], axis=0)
        scores = np.array([[sample.score for sample in run] for run in runs], float).mean(axis=1)
        counts = np.array([np.hstack([(one.correct, one.total) for one in run]) for run in runs])
        parts = slices_of(systems)
        self._counts = {name: counts[part] for name, part in parts.items()}
        self._resampled = {
            name: Resampled.of(scores[part, None], rounds[:, part, None], seed)
            for name, part in parts.items()
        }

    def interval(self, name: str) -> tuple[float, float] | None:
        return interval_of(draws(self._resampled[name], None, self._seed), self._sentences(name))

    def _sentences(self, *names: str) -> int:
        """How many have words that count for some run of these systems."""
        return int(np.vstack([self._counts[name][:, 1] for name in names]).any(axis=0).sum())

    def difference(self, a: str, b: str, *, test: bool = True) -> Difference:
        old, new = (float(self._resampled[name].score[0]) for name in (a, b))
        if np.isnan(new - old):
            return Difference(None, None, None, None)
        if not test:
            return Difference(new - old, error_reduction(old, new), None, None)
        rounds = draws(self._resampled[b], self._resampled[a], self._seed)
        differing = int(differing_means(self._counts[a], self._counts[b]))
        p: dict[str, float | None] = dict.fromkeys(TESTS)
        p["bootstrap"] = one_sided_p(new - old, rounds, differing)
        interval = central(rounds) if self._sentences(a, b) >= FEWEST_FOR_INTERVAL else None
        return Difference(new - old, error_reduction(old, new), None, None, interval, None, p, differing)


def _rounds(samples: Sequence[Sample], seed: int) -> Floats:
    """Each sample's score in each round, all on the same draw of sentences."""
    present = np.any([sample.total > 0 for sample in samples], axis=0)
    if not present.any():
        return np.full((ROUNDS, len(samples)), np.nan)
    order = sorted(
        range(len(samples)), key=lambda at: (samples[at].correct.tobytes(), samples[at].total.tobytes())
    )
    counts = np.column_stack([column for at in order for column in (samples[at].correct, samples[at].total)])
    sums = bootstrap_sums(counts[present], seed).reshape(ROUNDS, -1, 2)[:, np.argsort(order)]
    return ratio(2 * sums[..., 0], sums[..., 1] + [sample.beyond for sample in samples])
