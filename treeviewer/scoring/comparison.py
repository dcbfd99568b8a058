"""The comparison of a system with the gold: which words are scored, and which are right.

It has a row for each gold word, then one for each system word that has no partner.
Row i is gold word i, so the comparisons of several systems line up.
"""

from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct
from numpy.typing import NDArray

from treeviewer.alignment.alignment import Alignment
from treeviewer.base.columns import Ints, Mask, Scalar, codes, take
from treeviewer.base.lazy import lazy
from treeviewer.base.recent import Recent
from treeviewer.scoring import cache
from treeviewer.scoring.cache import cached
from treeviewer.scoring.labels import compared_labels
from treeviewer.scoring.mwes import Mwes, find_mwes, rewrite, where_annotated
from treeviewer.scoring.options import Scoring
from treeviewer.scoring.punctuation import is_punctuation, punctuation_rule
from treeviewer.treebank.shape import NO_HEAD, ROOT
from treeviewer.treebank.treebank import Treebank

_KEPT_RESULTS = 12


class Side:
    """Gold or system, with its trees as they are scored."""

    def __init__(self, name: str, alignment: Alignment, scoring: Scoring, word: Ints) -> None:
        self.name, self.alignment, self.scoring = name, alignment, scoring
        self.annotated = alignment.gold if name == "gold" else alignment.system
        self.word = word
        """Each row's word on this side, or -1."""

    @cached(cache.mwe_names)
    def mwes(self) -> Mwes:
        mwes = find_mwes(self.annotated, self.alignment.gold, self.scoring)
        return mwes if self.name == "gold" else where_annotated(mwes, self.alignment, self.scoring)

    @cached(cache.trees)
    def trees(self) -> Treebank:
        rewritten = self.scoring.mwe in ("flattened", "structured", "labeled")
        return rewrite(self.mwes, self.scoring) if rewritten else self.annotated

    @cached(cache.arcs)
    def label(self) -> pl.Series:
        return compared_labels(self.trees.words["deprel"], self.scoring)

    @cached(cache.nothing)
    def is_in_order(self) -> bool:
        """Whether row i is its word i, as where the system was given the gold's words."""
        return np.array_equal(self.word, np.arange(len(self.annotated), dtype=np.int32))

    def rows(self, values: NDArray[Scalar], fill: Any) -> NDArray[Scalar]:
        """Values by word as values by row."""
        if self.name == "gold" or self.is_in_order:
            return np.concatenate([values, np.full(len(self.word) - len(values), fill, values.dtype)])
        return take(values, self.word, fill)


class Comparison(Struct, frozen=True, eq=False, dict=True):
    alignment: Alignment
    scoring: Scoring
    left_out: Mask | None = None
    """The rows that `scoring.exclude` matches. Queries are a layer above, so the caller finds them."""
    only_sentences: Mask | None = None
    """The gold sentences that all systems of a set share, where they are scored on the same ones."""
    strict: bool = False
    """Whether every metric has the official figure, also one that measures nothing in these files."""

    @lazy
    def results(self) -> Recent[Any]:
        """What the layers above have computed from its scored words."""
        return Recent(_KEPT_RESULTS)

    @cached(cache.nothing)
    def _unpaired(self) -> Ints:
        return np.flatnonzero(self.alignment.gold_partner < 0).astype(np.int32)

    @cached(cache.nothing)
    def _words(self) -> tuple[Ints, Ints]:
        own = np.arange(len(self.alignment.gold), dtype=np.int32)
        lacking = np.full(len(self._unpaired), -1, np.int32)
        return np.concatenate([own, lacking]), np.concatenate([self.alignment.partner, self._unpaired])

    @lazy
    def gold(self) -> Side:
        return Side("gold", self.alignment, self.scoring, self._words[0])

    @lazy
    def system(self) -> Side:
        return Side("system", self.alignment, self.scoring, self._words[1])

    def __len__(self) -> int:
        return len(self.system.word)

    @cached(cache.nothing)
    def system_row(self) -> Ints:
        """Each system word's row."""
        rows = self.alignment.gold_partner.copy()
        rows[self._unpaired] = len(self.alignment.gold) + np.arange(len(self._unpaired))
        return rows

    @cached(cache.nothing)
    def sentence(self) -> Ints:
        """Each row's gold sentence; -1 in a sentence that only the system has."""
        return np.concatenate([self.alignment.gold.sentence, self.alignment.home[self._unpaired]])

    @cached(cache.nothing)
    def in_gold(self) -> Mask:
        return self.gold.word >= 0

    @cached(cache.nothing)
    def aligned(self) -> Mask:
        return self.in_gold & (self.system.word >= 0)

    @cached(cache.nothing)
    def missing(self) -> Mask:
        return self.gold.rows(self.alignment.missing, False)

    @cached(cache.nothing)
    def in_system(self) -> Mask:
        """The rows in the system's total. Missing words are, so that leaving them out cannot pay."""
        return (self.system.word >= 0) | self.missing

    @cached(cache.trees)
    def system_head(self) -> Ints:
        """Each row's predicted head as a row, or ROOT, or NO_HEAD."""
        parent = self.system.rows(self.system.trees.parent, NO_HEAD)
        return np.where(parent >= 0, take(self.system_row, parent, NO_HEAD), parent)

    @cached(cache.trees)
    def gold_head(self) -> Ints:
        return self.gold.rows(self.gold.trees.parent, NO_HEAD)

    def agree(self, gold: pl.Series, system: pl.Series) -> Mask:
        """The aligned rows on which two word columns of one dictionary are equal."""
        same: Mask = self.gold.rows(codes(gold), 0) == self.system.rows(codes(system), 0)
        return same & self.aligned

    @cached(cache.arcs)
    def _arcs(self) -> tuple[Mask, Mask]:
        head: Mask = self.aligned & (self.gold_head == self.system_head) & (self.gold_head != NO_HEAD)
        label = self.agree(self.gold.label, self.system.label)
        return self._collapsed(head, label) if self.scoring.mwe == "collapsed" else (head, label)

    @property
    def right_head(self) -> Mask:
        return self._arcs[0]

    @property
    def same_label(self) -> Mask:
        return self._arcs[1]

    @cached(cache.nothing)
    def has_labels(self) -> bool:
        """Whether both files have labels. Without them, only heads can be wrong."""
        return self.alignment.gold.has_labels and self.alignment.system.has_labels

    @property
    def arc_metric(self) -> str:
        """The metric that counts the rows that are `right`."""
        return "LAS" if self.has_labels else "UAS"

    @property
    def right_label(self) -> Mask:
        return self.same_label if self.has_labels else self.aligned

    @cached(cache.arcs)
    def right(self) -> Mask:
        """Right head and label."""
        return self.right_head & self.right_label

    def _collapsed(self, head: Mask, label: Mask) -> tuple[Mask, Mask]:
        """Judge each gold MWE as one unit, on the row of its top, by the arcs that leave it."""
        rows = np.arange(len(self), dtype=np.int32)
        top = self.gold.rows(self.gold.mwes.top, -1)
        unit = np.where(top >= 0, top, rows)
        exits = []
        for side, heads in ((self.gold, self.gold_head), (self.system, self.system_head)):
            target = np.where(heads >= 0, take(unit, heads, ROOT), heads)
            frame = pl.DataFrame({"unit": unit, "target": target, "label": side.rows(codes(side.label), 0)})
            exits.append(frame.filter(pl.Series((top >= 0) & (target != unit))))
            if side is self.gold:
                gold_target = target
        single = self.aligned & (gold_target == target) & (target != NO_HEAD)

        def same(*columns: str) -> Mask:
            both = pl.concat(frame.select("unit", *columns).unique() for frame in exits)
            result = np.ones(len(self), bool)
            result[both.filter(~both.is_duplicated())["unit"].to_numpy()] = False
            result[unit[~self.aligned]] = False
            return result

        leaves = np.isin(rows, exits[0]["unit"].to_numpy())
        leaves[exits[0].filter(pl.col("target") == NO_HEAD)["unit"].to_numpy()] = False
        head = np.where(top >= 0, same("target") & leaves, single)
        return head, np.where(top >= 0, np.where(head, same("target", "label"), same("label")), label)

    @cached(cache.punctuation)
    def punct(self) -> str:
        return punctuation_rule(self.alignment.gold, self.scoring.punct)

    def by_gold_first(self, gold: Mask, system: Mask) -> Mask:
        """Gold decides for a row; only a system word with no partner is judged by its own values."""
        return np.concatenate([gold, system[self._unpaired]])

    @cached(cache.nothing)
    def parsed(self) -> Mask:
        """The gold sentences of which the system made a full tree."""
        alignment = self.alignment
        gold, system, home = alignment.gold, alignment.system, alignment.home
        result: Mask = gold.per_sentence(alignment.missing) == 0
        result[home[~system.parsed[system.sentence] & (home >= 0)]] = False
        return result

    @lazy
    def kept_sentences(self) -> Mask:
        gold = self.alignment.gold
        if self.scoring.sentences == "all":
            return np.ones(gold.sentence_count, bool)
        kept = (
            self.parsed
            if self.scoring.sentences == "parsed"
            else gold.per_sentence(~self.alignment.missing) > 0
        )
        return kept if self.only_sentences is None else kept & self.only_sentences

    @lazy
    def kept(self) -> Mask:
        """The rows that count at all."""
        if self.scoring.sentences == "all":
            return np.ones(len(self), bool)
        return take(self.kept_sentences, self.sentence, False)

    @cached(cache.punctuation)
    def punctuation(self) -> Mask:
        """The rows that the punctuation rule leaves out."""
        if self.punct == "include":
            return np.zeros(len(self), bool)
        gold, system = (
            is_punctuation(side.annotated, self.punct, self.scoring) for side in (self.gold, self.system)
        )
        if self.scoring.mwe == "collapsed":  # A unit is skipped only if all its words are punctuation.
            top = self.gold.mwes.top
            gold[top[~gold & (top >= 0)]] = False
        return self.by_gold_first(gold, system)

    @cached(cache.nothing)
    def unannotated(self) -> Mask:
        """The gold words with no head, in a gold whose other words have one. No system can get them right."""
        gold = self.alignment.gold
        is_compared = gold.has_trees and self.alignment.system is not gold
        return self.gold.rows((gold.parent == NO_HEAD) & is_compared, False)

    @lazy
    def scored(self) -> Mask:
        """The rows that count for the attachment scores."""
        scored = self.kept & ~self.punctuation & ~self.unannotated
        if self.scoring.mwe in ("exclude", "only"):
            inside = self.by_gold_first(self.gold.mwes.inside, self.system.mwes.inside)
            scored &= inside if self.scoring.mwe == "only" else ~inside
        elif self.scoring.mwe == "collapsed":
            scored &= ~self.gold.rows(self.gold.mwes.inside, False)
        return scored if self.left_out is None else scored & ~self.left_out

    @lazy
    def wrong(self) -> Mask:
        """The scored gold words with a wrong head or label."""
        return self.scored & self.in_gold & ~self.right

    def per_sentence(self, rows: NDArray[Any]) -> Ints:
        """How many of the marked rows each gold sentence has, or the sum of the rows' counts."""
        gold = self.alignment.gold
        own = np.repeat(self.sentence[len(gold) :], rows[len(gold) :])
        return (
            gold.per_sentence(rows[: len(gold)]) + np.bincount(own + 1, minlength=gold.sentence_count + 1)[1:]
        )

    def sentence_rows(self, sentence: int) -> Ints:
        """The rows of a gold sentence: its words, then the system's unaligned ones."""
        gold = self.alignment.gold
        system = self.system_row[self.alignment.system_words(sentence)]
        return np.concatenate([gold.span(sentence), system[system >= len(gold)]])
