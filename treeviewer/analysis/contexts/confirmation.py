"""The test of candidates on sentences that the search did not see."""

import math
from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from treeviewer.analysis.contexts.conditions import FEWEST_WORDS, STEP, conditions
from treeviewer.analysis.contexts.search import Candidate, Outcomes, search
from treeviewer.base import progress
from treeviewer.base.columns import Floats, Mask
from treeviewer.base.records import replace
from treeviewer.query.word_table import WordTable
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.scoring.statistics.significance import LEVEL, holm

MOST_SEARCHED = 40_000
"""About as many words are searched at most. All others are held out."""
_LEAST_EXCESS = 0.1
"""As a share of the expected number. A large corpus confirms differences that are too slight to matter."""


class Confirmed(Struct, frozen=True):
    candidate: Candidate
    words: int
    hits: int
    expected: float
    p_holm: float

    @property
    def is_slight(self) -> bool:
        excess = self.candidate.sign * (self.hits - self.expected)
        return excess <= _LEAST_EXCESS * min(self.expected, self.words - self.expected)

    @property
    def surprise(self) -> float:
        return surprise(self.words, self.hits, self.expected)


def surprise(words: int, hits: int, expected: float) -> float:
    """Chi-squared. By the excess alone, broad and vague contexts would lead."""
    return (hits - expected) ** 2 / (expected * (1 - expected / words))


def confirmed(table: WordTable, sample: Outcomes, *, contest: bool) -> Iterator[Confirmed]:
    """In the order of their finding, without those that only retell the ones before."""
    share, count = min(0.5, MOST_SEARCHED / max(len(sample.words), 1)), table.gold.sentence_count
    is_held = (np.random.default_rng(SEED).permutation(count) >= share * count)[sample.sentence]
    searched, held = sample.part(~is_held), sample.part(is_held)
    if min(len(searched.words), len(held.words)) < FEWEST_WORDS:
        return
    candidates = list(search(searched, conditions(table, searched.words), contest=contest))
    members, values, test = [], [], _Test(held)
    for candidate in progress.track(candidates, STEP):
        members.append(candidate.holds(sample.words))
        inside = members[-1][is_held]
        lead = test.lead(inside, candidate.sign) if contest else 0.0
        values.append(max(lead, test.excess(inside, candidate.sign)))
    rate, covered = sample.cell_mean(sample.outcome), np.zeros(len(sample.words), bool)
    for candidate, inside, p_holm in zip(candidates, members, holm(values), strict=True):
        progress.report(STEP)
        if p_holm is None or p_holm >= LEVEL:
            continue
        hits, expected = int(sample.outcome[inside].sum()), round(float(rate[inside].sum()), 6)
        found = Confirmed(candidate, int(inside.sum()), hits, expected, p_holm)
        telling = inside & (sample.outcome == (candidate.sign > 0))
        if found.is_slight or 2 * covered[telling].sum() > telling.sum():
            continue
        # It must also hold where words are compared only with those as much inside the earlier contexts.
        apart = _Test(replace(held, cell=2 * held.cell + covered[is_held]))
        if apart.excess(inside[is_held], candidate.sign) < LEVEL:
            covered |= inside
            yield found


class _Test:
    """Two-sided p-values for a set of a sample's words, or 1 where it leans against its sign.

    Errors cluster, so sentences are the units.
    """

    def __init__(self, sample: Outcomes) -> None:
        self._sample = sample
        rate, size = sample.cell_mean(sample.outcome), np.bincount(sample.cell)[sample.cell]
        self._residual = sample.outcome - rate
        self._variance = rate * (1 - rate) * size / np.maximum(size - 1, 1)

    def excess(self, inside: Mask, sign: int) -> float:
        """Against an outcome that is as common inside as in the rest of each cell."""
        centred = inside - self._sample.cell_mean(inside)
        return self._p(sign * centred * self._residual, float((centred**2 * self._variance).sum()))

    def lead(self, inside: Mask, sign: int) -> float:
        """Against an outcome that is as likely as not."""
        return self._p(sign * inside * (self._sample.outcome - 0.5), int(inside.sum()) / 4)

    def _p(self, terms: Floats, independent: float) -> float:
        """The variance is at least that of independent words: if all lean one way, sums show too little."""
        sums = np.bincount(self._sample.sentence, terms)
        variance = max(np.square(sums).sum(), independent)
        return math.erfc(max(sums.sum(), 0) / math.sqrt(2 * variance)) if variance > 1e-9 else 1.0
