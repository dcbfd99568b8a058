"""The alignment of gold and system words. It does not depend on the scoring options."""

from typing import Any

import numpy as np
from msgspec import Struct

from treeviewer.alignment.word_matching import same_span
from treeviewer.base.columns import Ints, Mask
from treeviewer.base.lazy import lazy
from treeviewer.base.recent import Recent
from treeviewer.treebank.problems import ProblemGroup
from treeviewer.treebank.treebank import Treebank


class Segments(Struct, frozen=True):
    """The tokens or sentences that both files have, each marked at its first word."""

    gold: Mask
    system: Mask


class Alignment(Struct, frozen=True, eq=False, dict=True):
    gold: Treebank
    system: Treebank
    partner: Ints
    """Each gold word's system word, or -1."""
    home: Ints
    """The gold sentence of each system word; -1 in a sentence that the gold lacks."""
    missing: Mask
    """The gold words whose text the system file lacks."""
    tokens: Segments
    sentences: Segments
    problems: tuple[ProblemGroup, ...] = ()
    order: Ints | None = None
    """The system words in the order of the gold text, where that is not their own."""

    @lazy
    def results(self) -> dict[object, Recent[Any]]:
        """What has been computed from it; see `scoring/cache.py`."""
        return {}

    @lazy
    def gold_partner(self) -> Ints:
        """Each system word's gold word, or -1."""
        result = np.full(len(self.system), -1, np.int32)
        aligned = np.flatnonzero(self.partner >= 0)
        result[self.partner[aligned]] = aligned
        return result

    @lazy
    def _by_home(self) -> tuple[Ints, Ints]:
        order = np.arange(len(self.system), dtype=np.int32) if self.order is None else self.order
        order = order[np.argsort(self.home[order], kind="stable")]
        return order, np.searchsorted(self.home[order], np.arange(self.gold.sentence_count + 1))

    def system_words(self, sentence: int) -> Ints:
        """The system words that belong to a gold sentence."""
        order, bounds = self._by_home
        return order[bounds[sentence] : bounds[sentence + 1]]


def shared_segments(
    firsts: tuple[Ints, Ints], starts: tuple[Ints, Ints], ends: tuple[Ints, Ints]
) -> Segments:
    """The segments that both files have, from gold's and system's first words and word spans."""
    (gold_start, gold_end), (system_start, system_end) = (
        (start.take(first), end.take(np.append(first[1:], [len(end)]) - 1))
        for first, start, end in zip(firsts, starts, ends, strict=True)
    )
    found = same_span(system_start, system_end, gold_start, gold_end)
    gold, system = np.zeros(len(starts[0]), bool), np.zeros(len(starts[1]), bool)
    gold[firsts[0][found[found >= 0]]] = True
    system[firsts[1][found >= 0]] = True
    return Segments(gold, system)
