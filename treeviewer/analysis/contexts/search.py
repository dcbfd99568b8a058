"""The search for conditions under which an outcome is commoner than its cell explains.

A cell is the words of one gold relation and range of arc lengths.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from treeviewer.analysis.contexts.conditions import FEWEST_WORDS, STEP, Condition
from treeviewer.base import progress
from treeviewer.base.columns import Floats, Ints, Mask, distinct
from treeviewer.scoring.comparison import Side

ROUNDS = 20
LENGTHS = (0, 1, 2, 3, 4, 5, 7, 10, 15)
"""Where each range of arc lengths starts; 0 is a root. In wider ranges, length would pass for a context."""
_PSEUDO_WORDS = 10
_RIDGE = 5
"""Added to a variance, so that a few surprising words do not win."""
_NAMING = ("rel", "deprel", "upos", "form")
"""The kinds of condition that say what the word is."""


class Outcomes(Struct, frozen=True):
    """Gold words, each with an outcome such as being wrong."""

    words: Ints
    outcome: Mask
    cell: Ints
    sentence: Ints

    @classmethod
    def of(cls, gold: Side, words: Ints, outcome: Mask) -> "Outcomes":
        parent = gold.trees.parent[words]
        length = np.searchsorted(LENGTHS, np.where(parent >= 0, np.abs(parent - words), 0), "right") - 1
        cell = distinct(gold.label)[1][words].astype(np.intp) * len(LENGTHS) + length
        return cls(words, outcome[words], cell, gold.trees.sentence[words])

    def part(self, kept: Mask) -> "Outcomes":
        return Outcomes(self.words[kept], self.outcome[kept], self.cell[kept], self.sentence[kept])

    def cell_mean(self, values: Mask) -> Floats:
        """For each word, the share of its cell that is marked."""
        means: Floats = np.bincount(self.cell, values) / np.maximum(np.bincount(self.cell), 1)
        return means[self.cell]

    def shrunk_rate(self) -> Floats:
        """Each word's cell's rate, drawn towards its relation's, and that towards the overall one."""
        rate = np.full(len(self.words), (self.outcome.sum() + 0.5) / (len(self.words) + 1))
        for group in (self.cell // len(LENGTHS), self.cell):
            hits, size = np.bincount(group, self.outcome)[group], np.bincount(group)[group]
            rate = (hits + _PSEUDO_WORDS * rate) / (size + _PSEUDO_WORDS)
        return rate


class Candidate(Struct, frozen=True):
    conditions: tuple[Condition, ...]
    sign: int
    """1 where the outcome is commoner than expected, -1 where it is rarer."""

    def holds(self, words: Ints) -> Mask:
        result: Mask = np.logical_and.reduce([condition.holds(words) for condition in self.conditions])
        return result


def search(sample: Outcomes, conditions: Sequence[Condition], *, contest: bool) -> Iterator[Candidate]:
    """The best single conditions and pairs. Each is allowed for before the next is sought.

    In a contest the outcome says which of two systems is wrong. It may then lean either way, but must do
    so outright: a system that only trails by less than elsewhere is not the better one there.
    """
    from scipy import sparse

    members = [np.flatnonzero(one.holds(sample.words)) for one in progress.track(conditions, STEP)]
    ends = np.cumsum([0, *map(len, members)])
    shape = len(sample.words), len(conditions)
    matrix = sparse.csc_array((np.ones(ends[-1]), np.concatenate(members), ends), shape).tocsr()
    together = (matrix.T @ matrix).toarray()
    first, second = np.nonzero(np.triu(together >= FEWEST_WORDS))
    if not len(first):
        return

    def by_pair(rows: Ints, weights: Floats) -> Floats:
        part = matrix[rows]
        sums: Floats = (part.T @ (sparse.diags_array(weights) @ part)).toarray()[first, second]
        return sums

    rate, everything = sample.shrunk_rate(), np.arange(len(sample.words))
    excess, variance = by_pair(everything, sample.outcome - rate), by_pair(everything, rate * (1 - rate))
    cost = _costs(conditions, first, second)
    lead = by_pair(everything, np.where(sample.outcome, 0.5, -0.5)) if contest else None
    relation = np.array([condition.kind == "rel" for condition in conditions])
    narrowed = np.flatnonzero(relation[first] & (first != second))
    whole = np.searchsorted(first, first[narrowed])  # The relation alone is the first of its pairs.
    for done in range(ROUNDS):
        progress.report(STEP, done / ROUNDS)
        # A large part of a relation sets the relation's rate itself, and so can stray less from it.
        spread = variance + _RIDGE
        spread[narrowed] -= variance[narrowed] ** 2 / variance[whole]
        gain = np.maximum(excess if lead is None else excess * np.sign(lead), 0) ** 2 / spread
        if lead is not None:
            gain = np.minimum(gain, lead**2 / (together[first, second] / 4 + _RIDGE))
        gain -= cost
        best = int(np.argmax(gain.round(6)))  # Among equals, the plainer kind of condition comes first.
        if gain[best] <= 0:
            return
        chosen = sorted({first[best], second[best]})
        yield Candidate(tuple(conditions[at] for at in chosen), 1 if excess[best] > 0 else -1)
        rows = np.intersect1d(members[chosen[0]], members[chosen[-1]], assume_unique=True)
        old, new = rate[rows], _shifted(rate[rows], int(sample.outcome[rows].sum()))
        excess += by_pair(rows, old - new)
        variance += by_pair(rows, new * (1 - new) - old * (1 - old))
        rate[rows], cost[best] = new, np.inf


def _costs(conditions: Sequence[Condition], first: Ints, second: Ints) -> Floats:
    """A second condition must earn its place, and more so where neither says what the word is."""
    naming = np.array([condition.kind in _NAMING for condition in conditions])
    unnamed = ~naming[first] & ~naming[second]
    costs: Floats = (first != second) * (1.0 + unnamed) * math.log(len(conditions))
    return costs


def _shifted(rate: Floats, hits: int) -> Floats:
    """The rates with all their odds multiplied by one factor, so that they sum to the hits."""
    low, high = -15.0, 15.0
    for _ in range(24):
        shift = (low + high) / 2
        shifted = rate / (rate + (1 - rate) * math.exp(-shift))
        low, high = (shift, high) if shifted.sum() < hits else (low, shift)
    return shifted
