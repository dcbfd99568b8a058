"""The scores of each rank of k-best lists. A rank costs only as much as the lists that reach it."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct

from treeviewer.alignment.alignment import Alignment
from treeviewer.alignment.build import align
from treeviewer.alignment.k_best import Candidates
from treeviewer.base import progress
from treeviewer.base.columns import Ints, Mask, ranges
from treeviewer.base.records import replace
from treeviewer.query.relation_filter import split_query
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.metrics import Scorer
from treeviewer.scoring.punctuation import punctuation_rule
from treeviewer.scoring.statistics.significance import Sample
from treeviewer.workspace.inputs import Run
from treeviewer.workspace.system_comparison import SystemComparison


class _Rank(Struct, frozen=True):
    """The counts of some gold sentences. In the others, the rank before holds."""

    sample: Sample
    kept: Mask
    sentences: Ints | slice
    words: Ints | slice


def _own_sentences(alignment: Alignment) -> Ints:
    """For each system sentence, the gold sentence with just its words, or -1."""
    gold, system = alignment.gold, alignment.system
    home = alignment.home[system.starts[:-1]]
    in_place = alignment.gold_partner == gold.starts[home[system.sentence]] + system.position - 1
    whole = np.logical_and.reduceat(in_place, system.starts[:-1]) & (gold.lengths[home] == system.lengths)
    alone = np.bincount(alignment.home + 1, minlength=gold.sentence_count + 1)[home + 1] == system.lengths
    return np.where(whole & alone & (home >= 0), home, -1)


class Ranks:
    """The candidates of the current system, all scored on the same sentences."""

    def __init__(self, compared: SystemComparison, candidates: Candidates) -> None:
        self._compared, self._candidates = compared, candidates
        current = compared.current
        self._gold, self._rows = current.gold, compared.rows(current)
        self._homes = _own_sentences(current.run.alignment)
        scoring = compared.workspace.applied_scoring
        self._scoring = replace(scoring, punct=punctuation_rule(self._gold, scoring.punct))
        self._in_parts = not (
            current.depends_on_system(scoring.exclude or "") or split_query(compared.where)[0]
        )
        self._ranks = [
            _Rank(compared.sample(current), current.comparison.kept_sentences, slice(None), slice(None))
        ]
        for rank in progress.track(range(1, candidates.longest), "Scoring candidates"):
            self._ranks.append(self._of_longer_lists(rank) or self._of_corpus(rank))
        self.kept = np.ones(self._gold.sentence_count, bool)
        for one in self._ranks:
            self.kept[one.sentences] &= one.kept

    def _of_longer_lists(self, rank: int) -> _Rank | None:
        """None where they cannot be scored apart from the corpus, as with tokens of their own."""
        lists = np.flatnonzero(self._candidates.sizes > rank)
        sentences, gold = self._homes[lists], self._gold
        if not self._in_parts or (np.diff(sentences, prepend=-1) <= 0).any():
            return None
        words = ranges(gold.starts[sentences], gold.lengths[sentences])
        alignment = align(gold.select(sentences), self._candidates.at(rank, lists))
        if not np.array_equal(alignment.partner, np.arange(len(words))):
            return None
        left_out = self._compared.current.comparison.left_out
        # Whether the metric measures anything is a matter of the whole files, not of this part.
        left_out = None if left_out is None else left_out[words]
        comparison = Comparison(alignment, self._scoring, left_out, strict=True)
        rows = None if self._rows is None else self._rows[words]
        sample = Scorer(comparison).sample(self._compared.metric, rows, self._compared.measure)
        beyond = self._ranks[-1].sample.beyond
        return _Rank(replace(sample, beyond=beyond), comparison.kept_sentences, sentences, words)

    def _of_corpus(self, rank: int) -> _Rank:
        current = self._compared.current
        alignment = align(self._gold, self._candidates.at(rank))
        run = Run(f"{current.name}, rank {rank + 1}", current.run.source, alignment)
        system = self._compared.workspace.of_runs((run,)).evaluation()
        return _Rank(
            self._compared.sample(system), system.comparison.kept_sentences, slice(None), slice(None)
        )

    def samples(self) -> Iterator[Sample]:
        kept, kept_words = self.kept, self.kept[self._gold.sentence]
        correct, total = np.zeros((2, len(kept)), np.int64)
        right, wrong = np.zeros((2, len(kept_words)), bool)
        for rank in self._ranks:
            sample = rank.sample
            correct[rank.sentences], total[rank.sentences] = sample.correct, sample.total
            counts = Sample(correct * kept, total * kept, sample.beyond)
            if sample.right is not None and sample.wrong is not None:
                right[rank.words], wrong[rank.words] = sample.right, sample.wrong
                counts = replace(counts, right=right & kept_words, wrong=wrong & kept_words)
            yield counts
