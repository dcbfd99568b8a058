"""A breakdown by any metric, such as MLAS or UPOS, whose rows need not count once each."""

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.analysis.breakdown import Breakdown, with_measures
from treeviewer.base.columns import Ints, Mask
from treeviewer.query.word_table import WordTable
from treeviewer.scoring.counts import Measure
from treeviewer.scoring.metrics import METRICS, Scorer, Tally
from treeviewer.scoring.statistics.keyed import Entries, Shares

BY_ARCS = ("LAS", "UAS")
"""The metrics that a plain `Breakdown` counts, with the mistakes behind them."""


class _Counted(Struct, frozen=True):
    tally: Tally
    whole_sentences: bool
    sentence: Ints

    def shares(self, group: Ints, measure: Measure) -> Shares:
        tally = self.tally
        if self.whole_sentences:
            return self._sentences(group)
        first = tally.system if measure == "precision" else tally.gold
        second = tally.gold if measure == "recall" else tally.system
        amounts = 2 * tally.correct.astype(np.int32), first.astype(np.int32) + second
        return [Entries.of(self.sentence, group, amount > 0, amount) for amount in amounts]

    def _sentences(self, group: Ints) -> Shares:
        """A sentence counts once in each group that it has words in, and is right if those are."""
        words = pl.DataFrame({"sentence": self.sentence, "group": group, "right": self.tally.correct})
        found = words.filter(self.tally.gold).group_by("sentence", "group").agg(pl.col("right").all())
        sentence, key, right = (column.to_numpy() for column in found)
        return [Entries.of(sentence, key, rows, 2) for rows in (right, np.ones_like(right))]


class MetricBreakdown(Breakdown, frozen=True, kw_only=True):
    """Its metric says what is right, so its methods do not read the `right` that they are given."""

    counted: _Counted

    @classmethod
    def of(cls, words: Breakdown, scores: Scorer, metric: str, measure: Measure) -> "MetricBreakdown":
        tally, sentence = scores.amounts(metric, measure)[0], scores.comparison.sentence
        counted = _Counted(tally, METRICS[metric].whole_sentences, sentence)
        return cls(words.frame, words.ordered, words.gold, words.system, words.missing, counted=counted)

    def shares(self, sentence: Ints, right: Mask, measure: Measure) -> Shares:
        if self.is_sided and measure == "f1":
            return [*self.shares(sentence, right, "recall"), *self.shares(sentence, right, "precision")]
        return self.counted.shares((self.system if measure == "precision" else self.gold).group, measure)

    def totals(self, measure: Measure) -> list[pl.Series]:
        """Each group's hits and its total, both twice over."""
        side = self.system if measure == "precision" else self.gold
        shares = self.counted.shares(side.group, measure)
        return [pl.Series(one.totals(self.frame.height)).cast(pl.Int64) for one in shares]

    def scores(self, right: Mask) -> pl.DataFrame:
        """`gold` and `system` stay numbers of words, which their links open."""
        (gold_correct, gold), (system_correct, system) = self.totals("recall"), self.totals("precision")
        frame = self.frame.with_columns(
            gold_correct=gold_correct // 2,
            gold_total=gold // 2,
            system_correct=system_correct // 2,
            system_total=system // 2,
        )
        return with_measures(frame)


def scored_breakdown(
    table: WordTable, scores: Scorer, words: Breakdown, metric: str, measure: Measure
) -> tuple[Breakdown, Mask]:
    """The breakdown for this metric, and what to give its methods as `right`."""
    if metric in BY_ARCS:
        return words, table.hits if metric == "LAS" else table.comparison.right_head
    return MetricBreakdown.of(words, scores, metric, measure), table.hits
