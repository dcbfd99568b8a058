"""Scores by key, such as a relation, from each run's counts by sentence; and their tests."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from treeviewer.base.columns import Floats, Ints, Mask
from treeviewer.base.records import replace
from treeviewer.scoring.statistics.resampling import (
    ROUNDING,
    ROUNDS,
    central,
    coin_rounds,
    interval_of,
    ratio,
    weighted_rounds,
)
from treeviewer.scoring.statistics.runs import Resampled, differing_means, draws, one_sided_p, slices_of
from treeviewer.scoring.statistics.significance import FEWEST_SENTENCES, FLOOR, holm

MOST_UNITS = 4000
"""More sentences are dealt into this many lots, which are drawn in their place."""
MOST_TESTS = 240
"""In one table. With more, even the lowest p that the rounds can give would not survive the correction."""

Interval = tuple[float, float] | None


class Entries(Struct, frozen=True):
    """Amounts, each in a gold sentence and under a key. Those in no sentence are in every resample."""

    sentence: Ints
    key: Ints | None
    """None where they count under every key."""
    amount: Ints

    @classmethod
    def of(cls, sentence: Ints, key: Ints | None, rows: Mask, amount: Ints | int = 1) -> "Entries":
        """The rows that count. A row under no key has -1."""
        rows = rows if key is None else rows & (key >= 0)
        amounts = np.broadcast_to(amount, rows.shape)[rows]
        return cls(sentence[rows], None if key is None else key[rows], amounts)

    @classmethod
    def joined(cls, parts: Sequence["Entries"]) -> "Entries":
        """Each part under the key of its place."""
        keys = np.repeat(np.arange(len(parts)), [len(part.sentence) for part in parts])
        return cls(
            np.hstack([part.sentence for part in parts]), keys, np.hstack([part.amount for part in parts])
        )

    def rekeyed(self, keys: Ints) -> "Entries":
        return (
            self
            if self.key is None
            else Entries.of(self.sentence, keys[self.key], self.key >= 0, self.amount)
        )

    def totals(self, keys: int) -> Floats:
        if self.key is None:
            return np.full(keys, float(self.amount.sum()))
        return np.bincount(self.key, self.amount, keys).astype(float)

    def by_unit(self, units: int, keys: int) -> Floats:
        """A row for each unit that is drawn, and a last one for what is in no sentence."""
        unit = np.where(self.sentence < 0, units, self.sentence % units).astype(np.int64)
        if self.key is None:
            return np.bincount(unit, self.amount, units + 1)[:, None] * np.ones(keys)
        sums = np.bincount(unit * keys + self.key, self.amount, (units + 1) * keys)
        return sums.reshape(units + 1, keys).astype(float)


Shares = Sequence[Entries]
"""A part and its whole. With a second such pair, the score is the harmonic mean of both, as F1 is."""


def _score(sums: Floats) -> Floats:
    """The last two axes are of the entries in `Shares`, and of the keys."""
    shares = ratio(sums[..., 0::2, :], sums[..., 1::2, :])
    if shares.shape[-2] == 1:
        return shares[..., 0, :]
    first, second = np.moveaxis(np.nan_to_num(shares), -2, 0)
    both = np.divide(2 * first * second, first + second, out=np.zeros_like(first), where=first + second > 0)
    return np.where(np.isnan(shares).all(axis=-2), np.nan, both)


def run_scores(runs: Sequence[Shares], keys: int) -> Floats:
    """By run and key; NaN over nothing."""
    return _score(np.array([[entries.totals(keys) for entries in run] for run in runs]))


class Tested(Struct, frozen=True):
    """One system under one key."""

    interval: Interval = None
    difference_interval: Interval = None
    p: float | None = None
    """Two-sided, with Holm's correction over all keys and systems."""
    is_bound: bool = False


def tested(
    systems: Mapping[str, Sequence[Shares]], baseline: str, keys: int, sentences: int, seed: int
) -> dict[str, list[Tested]]:
    units = min(max(sentences, 1), MOST_UNITS)
    runs = [run for system in systems.values() for run in system]
    counts = np.array([[one.by_unit(units, keys).astype(np.float32) for one in run] for run in runs])
    scores, rounds = _score(counts.sum(axis=2, dtype=float)), _rounds(counts, seed)
    parts = slices_of(systems)
    resampled = {name: Resampled.of(scores[part], rounds[:, part], seed) for name, part in parts.items()}
    result: dict[str, list[Tested]] = {}
    found: dict[tuple[str, int], float] = {}
    for name, part in parts.items():
        present = counts[part, 1::2, :-1].any(axis=(0, 1)).sum(axis=0)
        own = map(interval_of, draws(resampled[name], None, seed).T, present)
        result[name] = [Tested(interval) for interval in own]
        old, new = counts[parts[baseline]], counts[part]
        leads = resampled[name].score - resampled[baseline].score
        differing = differing_means(old[:, :, :-1], new[:, :, :-1])
        testable = np.flatnonzero((differing >= FEWEST_SENTENCES) & np.isfinite(leads)).tolist()
        if not testable:
            continue
        gaps = draws(resampled[name], resampled[baseline], seed).T
        for key, p in zip(testable, _permutation(old[..., testable], new[..., testable], seed), strict=True):
            # The permutation test takes the runs as fixed, so a group has to pass the multi-bootstrap too.
            of_runs = 2 * one_sided_p(leads[key], gaps[key], int(differing[key]))
            found[name, key] = p if len(old) == len(new) == 1 else max(p, of_runs)
            result[name][key] = replace(result[name][key], difference_interval=central(gaps[key]))
    floor = FLOOR if len(runs) == len(systems) else 2 * FLOOR
    high, low = holm(list(found.values())), holm([0 if p <= floor else p for p in found.values()])
    for (name, key), corrected, least in zip(found, high, low, strict=True):
        result[name][key] = replace(result[name][key], p=corrected, is_bound=corrected != least)
    return result


def _permutation(old: Floats, new: Floats, seed: int) -> list[float]:
    """The two-sided p of each key, where the two systems' counts in each unit are swapped at random."""
    # The runs are added up, and weighted so that both systems count alike.
    old, new = old.sum(axis=0) * len(new), new.sum(axis=0) * len(old)
    old_sums, new_sums = old.sum(axis=1, dtype=float), new.sum(axis=1, dtype=float)
    observed = np.abs(_score(new_sums) - _score(old_sums))
    changes = np.moveaxis((new - old)[:, :-1], 1, 0).reshape(-1, old_sums.size)
    changes = changes[changes.any(axis=1)]
    smaller = np.zeros(len(observed), np.int64)
    for swaps in coin_rounds(len(changes), seed):
        moved = (swaps @ changes).reshape(-1, *old_sums.shape)
        gaps = np.abs(_score(new_sums - moved) - _score(old_sums + moved))
        smaller += np.count_nonzero(gaps < observed - ROUNDING, axis=0)
    return [(ROUNDS - rounds + 1) / (ROUNDS + 1) for rounds in smaller.tolist()]


def _rounds(counts: Floats, seed: int) -> Floats:
    """By round, run and key. Single precision halves the time, and is exact up to 16 million words."""
    drawn = np.moveaxis(counts[:, :, :-1], 2, 0)
    columns = drawn.reshape(len(drawn), -1).T
    # The gold's totals are the same in every run, and are summed once.
    seen: dict[bytes, int] = {}
    first = [seen.setdefault(column.tobytes(), at) for at, column in enumerate(columns)]
    distinct, place = np.unique(first, return_inverse=True)
    values = np.ascontiguousarray(columns[distinct].T)
    return np.concatenate(
        [
            _score(
                (weights @ values)[:, place].reshape(-1, *drawn.shape[1:]).astype(float) + counts[:, :, -1]
            )
            for weights in weighted_rounds(len(drawn), seed)
        ]
    )
