"""The official CoNLL 2018 metrics, label accuracy and complete match.

Each metric says what every row of the comparison adds to its counts, so that the corpus, a selection, a
sentence and a group are all summed in the same way.
"""

from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np
import polars as pl
from msgspec import Struct
from numpy.typing import NDArray

from treeviewer.alignment.alignment import Segments
from treeviewer.base import progress
from treeviewer.base.columns import VALUE, Ints, Mask, codes, dictionary, holds, per_value, take
from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.scoring import cache
from treeviewer.scoring.cache import cached
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.counts import Counts, Measure
from treeviewer.scoring.labels import CONTENT_RELATIONS, FUNCTIONAL_RELATIONS, cased, universal
from treeviewer.scoring.lacking import UNIVERSAL_FEATURES, Lack, lacking
from treeviewer.scoring.relation_rows import RelationRows
from treeviewer.scoring.statistics.significance import Sample
from treeviewer.treebank.enhanced import EnhancedItems, collapsed_deps
from treeviewer.treebank.shape import ROOT
from treeviewer.treebank.treebank import Treebank

Rows = Mask | Ints | slice
ALL_ROWS = slice(None)


class Tally(Struct, frozen=True):
    """What each row adds to the counts of one metric."""

    correct: NDArray[Any]
    gold: NDArray[Any]
    system: NDArray[Any]
    aligned: Mask | None = None

    @property
    def columns(self) -> list[NDArray[Any]]:
        return [self.correct, self.gold, self.system] + ([] if self.aligned is None else [self.aligned])


class Metric(Struct, frozen=True):
    name: str
    help: str
    tally: Callable[["Scorer"], Tally]
    attachment: bool = False
    """Whether leaving out punctuation and MWEs acts on it."""
    unit: Literal["word", "item", "sentence"] = "word"
    """It counts words, items that rows carry (such as tokens), or sentences whose words are all right."""
    query: str = ""
    """For the words that cost it points, where one is plainer than `lost.NAME=true`."""
    needs: tuple[str, ...] = ()
    """What both files must have, or else it measures nothing."""
    combines: tuple[str, ...] = ()
    """The columns that it asks for together. It can do without one that both files lack."""
    of_empty_nodes: bool = False
    """Whether it is listed only where a file has empty nodes."""

    @property
    def whole_sentences(self) -> bool:
        return self.unit == "sentence"

    def measure_for_relation(self, measure: Measure) -> Measure:
        """A relation has an F1 only where a hit needs its label, and so is one in both totals."""
        return (
            "recall" if measure == "f1" and ("deprel" not in self.needs or self.whole_sentences) else measure
        )

    @property
    def losses(self) -> str:
        return self.query or f"lost.{self.name}=true"


class _Summing:
    """Sums of tallies' columns over the rows that count."""

    def __init__(self, counted: Mask, rows: Rows) -> None:
        if isinstance(rows, np.ndarray) and rows.dtype == bool:
            counted, rows = np.logical_and(counted, rows), slice(None)
        self.rows, self.counted = rows, counted[rows]

    def total(self, column: NDArray[Any]) -> int:
        values = column[self.rows] * self.counted
        return int(np.count_nonzero(values) if values.dtype == bool else values.sum())


class Scorer:
    def __init__(self, comparison: Comparison, relation: RelationRows | None = None) -> None:
        self.comparison, self.relation = comparison, relation
        self.alignment, self.scoring = comparison.alignment, comparison.scoring

    def tally(self, name: str) -> Tally:
        progress.report("Scoring")
        metric = METRICS[name]
        basis = cache.arcs if metric.attachment else cache.case
        return cache.memoized(self, metric.tally, basis, lambda: metric.tally(self))

    def _measured(self, name: str, measure: Measure) -> tuple[Tally, Measure]:
        """The tally and the measure, both as they are for the relation if there is one."""
        metric, tally, relation = METRICS[name], self.tally(name), self.relation
        if relation is None:
            return tally, measure
        own = relation.system if measure == "precision" else relation.gold
        sides = (relation.both, relation.gold, relation.system) if "deprel" in metric.needs else (own,) * 3
        columns = (column * side for column, side in zip(tally.columns, (*sides, own), strict=False))
        return Tally(*columns), metric.measure_for_relation(measure)

    @property
    def names(self) -> list[str]:
        """The metrics that are listed for these files."""
        has_empty_nodes = any(len(file.empty_nodes) for file in (self.alignment.gold, self.alignment.system))
        return [name for name, metric in METRICS.items() if has_empty_nodes or not metric.of_empty_nodes]

    def counts(self, name: str, rows: Rows = ALL_ROWS, measure: Measure = "f1") -> Counts:
        """A metric over some rows, given as a mask or by number."""
        return self.all(rows, [name], measure)[name]

    def _sums(self, name: str, tally: Tally, summing: _Summing) -> list[int]:
        if not METRICS[name].whole_sentences:
            return [summing.total(column) for column in tally.columns]
        rows = summing.rows
        sentence, counted = self.comparison.sentence[rows], summing.counted & tally.gold[rows]
        total, spoiled = (
            _runs(sentence.take(np.flatnonzero(mask))) for mask in (counted, counted & ~tally.correct[rows])
        )
        return [total - spoiled, total, total]

    def lacking(self, name: str) -> tuple[Lack, ...]:
        """Why a metric measures nothing in these files, if that is so."""
        metric = METRICS[name]
        return () if self.comparison.strict else lacking(self.comparison, metric.needs, metric.combines)

    def all(
        self, rows: Rows = ALL_ROWS, names: Iterable[str] | None = None, measure: Measure = "f1"
    ) -> dict[str, Counts]:
        summings: dict[bool, _Summing] = {}
        over_nothing = 0.0 if self.comparison.strict and isinstance(rows, slice) else None
        found = {}
        for metric in (METRICS[name] for name in names or self.names):
            if metric.attachment not in summings:
                summings[metric.attachment] = _Summing(self._counted(metric), rows)
            tally, its_measure = self._measured(metric.name, measure)
            found[metric.name] = Counts(
                *self._sums(metric.name, tally, summings[metric.attachment]),
                lacking=self.lacking(metric.name),
                measure=its_measure,
                over_nothing=over_nothing,
            )
        return found

    def grouped(self, name: str, group: Ints, groups: int, measure: Measure = "f1") -> list[Counts]:
        """A metric for each group of rows. A row in no group has -1."""
        metric, (tally, measure) = METRICS[name], self._measured(name, measure)
        counted = self._counted(metric) & (group >= 0)
        if metric.whole_sentences:
            pair = self.comparison.sentence.astype(np.int64) * groups + group
            total, spoiled = (
                np.bincount(pl.Series(pair[mask]).unique().to_numpy() % max(groups, 1), minlength=groups)
                for mask in (counted & tally.gold, counted & tally.gold & ~tally.correct)
            )
            sums = [total - spoiled, total, total]
        else:
            member = group[counted]
            sums = [np.bincount(member, column[counted], groups).astype(np.int64) for column in tally.columns]
        by_group, lacks = zip(*(column.tolist() for column in sums), strict=True), self.lacking(name)
        return [Counts(*values, lacking=lacks, measure=measure) for values in by_group]

    def lost(self, name: str) -> Mask:
        """The rows with a gold item that the system lacks, and its own words that count against it."""
        tally = self.tally(name)
        lost: Mask = np.where(self.comparison.in_gold, tally.gold, tally.system) > tally.correct
        return lost

    def amounts(self, name: str, measure: Measure, rows: Mask | None = None) -> tuple[Tally, Measure]:
        """The tally with 0 in the rows that do not count, and in all where the metric measures nothing."""
        tally, measure = self._measured(name, measure)
        counted = self._counted(METRICS[name]) & (not self.lacking(name)) & (True if rows is None else rows)
        return Tally(*(column * counted for column in (tally.correct, tally.gold, tally.system))), measure

    def sample(self, name: str, rows: Mask | None = None, measure: Measure = "f1") -> Sample:
        """A metric's counts in each gold sentence, which intervals and tests draw from.

        They are all 0 where the metric measures nothing, so that no score or test comes of them.
        """
        metric, (tally, measure), comparison = (
            METRICS[name],
            self.amounts(name, measure, rows),
            self.comparison,
        )
        right, gold, system = tally.columns
        per_sentence = comparison.per_sentence
        if metric.whole_sentences:
            present = (per_sentence(gold) > 0).astype(np.int32)
            return Sample(present * (per_sentence(gold & ~right) == 0), 2 * present)
        # With one total taken twice, F1 is the recall or the precision.
        totals = {"f1": (gold, system), "recall": (gold, gold), "precision": (system, system)}[measure]
        beyond = sum(int(total[comparison.sentence < 0].sum()) for total in totals)
        size = len(self.alignment.gold)
        # For a precision or a relation each system has words of its own, so none can be called fixed.
        by_word = metric.unit == "word" and measure != "precision" and self.relation is None
        words = (right[:size], (gold & ~right)[:size]) if by_word else (None, None)
        return Sample(per_sentence(right), per_sentence(totals[0]) + per_sentence(totals[1]), beyond, *words)

    def _counted(self, metric: Metric) -> Mask:
        return self.comparison.scored if metric.attachment else self.comparison.kept

    def words(self, correct: Mask) -> Tally:
        comparison = self.comparison
        return Tally(correct, comparison.in_gold, comparison.in_system, comparison.aligned)

    @property
    def right_arc(self) -> Mask:
        """As the official scorer counts it, also where a file has no labels."""
        comparison = self.comparison
        return comparison.right if comparison.has_labels else comparison.right_head & comparison.same_label

    def same(self, column: str) -> Mask:
        comparison = self.comparison
        columns = comparison.gold.annotated.words[column], comparison.system.annotated.words[column]
        return cache.memoized(self, column, cache.nothing, lambda: comparison.agree(*columns))

    @cached(cache.nothing)
    def same_features(self) -> Mask:
        name = pl.element().str.replace("(?s)=.*", "")
        kept = VALUE.str.split("|").list.filter(name.is_in(UNIVERSAL_FEATURES)).list.sort().list.join("|")
        sides = self.comparison.gold, self.comparison.system
        return self.comparison.agree(
            *(per_value(s.trees.words["feats"], kept.cast(dictionary("feats"))) for s in sides)
        )

    @cached(cache.nothing)
    def same_lemma(self) -> Mask:
        comparison = self.comparison
        unspecified = comparison.gold.rows(holds(comparison.gold.trees.words["lemma"], VALUE == "_"), False)
        return self.same("lemma") | (unspecified & comparison.aligned)

    def _has_relation(self, relations: list[str]) -> list[Mask]:
        """In the gold, and in the system's output."""
        sides = self.comparison.gold, self.comparison.system
        listed = universal(self.scoring).is_in(relations)
        return cache.memoized(
            self,
            tuple(relations),
            cache.relations,
            lambda: [side.rows(holds(side.trees.words["deprel"], listed), False) for side in sides],
        )

    @cached(cache.arcs)
    def _content(self) -> tuple[Mask, Mask, Mask]:
        comparison = self.comparison
        gold, system = self._has_relation(CONTENT_RELATIONS)
        if comparison.scoring.mwe == "collapsed":
            # A unit that is right has the gold's label, on whichever member.
            system = np.where(comparison.right, gold, system)
        return gold, system | (gold & comparison.missing), gold & comparison.aligned

    def content_words(self, also: Mask | bool) -> Tally:
        return Tally(self.right_arc & self._content[0] & also, *self._content)

    @cached(cache.arcs)
    def same_morphology(self) -> Mask:
        """Tag, features and function words. Aligned words keep their order, so counts stand in for lists."""
        comparison = self.comparison
        own = self.same("upos") & self.same_features
        gold, system = self._has_relation(FUNCTIONAL_RELATIONS)
        agreeing = (
            gold & system & own & comparison.same_label & (comparison.gold_head == comparison.system_head)
        )
        for heads, functional in ((comparison.gold_head, gold), (comparison.system_head, system)):
            spoiled = heads[functional & ~agreeing]
            own[spoiled[spoiled >= 0]] = False
        return own

    def segments(self, both: Segments, gold_opens: Mask, system_opens: Mask) -> Tally:
        """A segment that both sides have is counted on one row, so that no selection can part its counts."""
        comparison = self.comparison
        correct, gold = comparison.gold.rows(both.gold, False), comparison.gold.rows(gold_opens, False)
        own = comparison.system.rows(system_opens & ~both.system, False)
        return Tally(correct, gold, own.astype(np.int8) + (correct | (gold & comparison.missing)))

    @cached(cache.case)
    def enhanced(self) -> dict[str, Tally]:
        return self._enhanced(lambda treebank: treebank.words["deps"])

    @cached(cache.case)
    def enhanced_with_paths(self) -> dict[str, Tally]:
        return self._enhanced(collapsed_deps)

    def _enhanced(self, deps: Callable[[Treebank], pl.Series]) -> dict[str, Tally]:
        comparison = self.comparison
        gold, system = comparison.gold.annotated, comparison.system.annotated
        items = EnhancedItems(deps(gold)), EnhancedItems(deps(system))
        gold_total, system_total = (
            comparison.gold.rows(items[0].counts(), 0),
            comparison.system.rows(items[1].counts(), 0),
        )
        correct = {label: np.zeros(len(comparison), np.int32) for label in ("label", "universal")}
        if len(rows := np.flatnonzero((gold_total > 0) & (system_total > 0))):
            expected, found = items[0].arcs(gold, rows), items[1].arcs(system, comparison.system.word[rows])
            parent = found["parent"].to_numpy()
            found = found.with_columns(
                word=comparison.system_row[found["word"].to_numpy()],
                parent=take(comparison.system_row, parent, ROOT),
            )
            pairs = expected.join(found, on=["word", "parent"])
            spelling = cased(comparison.scoring).cast(dictionary("enhanced"))
            for label, hits in correct.items():
                left, right = (codes(per_value(pairs[name], spelling)) for name in (label, f"{label}_right"))
                np.add.at(hits, pairs["word"].to_numpy()[left == right], 1)
        system_total = np.where(comparison.missing, gold_total, system_total)
        return {label: Tally(hits, gold_total, system_total) for label, hits in correct.items()}


def _runs(sorted_values: Ints) -> int:
    return int(np.count_nonzero(np.diff(sorted_values))) + bool(len(sorted_values))


def _tokens(scores: Scorer) -> Tally:
    alignment = scores.comparison.alignment
    return scores.segments(alignment.tokens, alignment.gold.opens_token, alignment.system.opens_token)


def _sentences(scores: Scorer) -> Tally:
    alignment = scores.comparison.alignment
    return scores.segments(alignment.sentences, alignment.gold.position == 1, alignment.system.position == 1)


def _heads(scores: Scorer) -> Tally:
    return scores.words(scores.comparison.right_head)


def _arcs(scores: Scorer) -> Tally:
    return scores.words(scores.right_arc)


_LABELLED = ("head", "deprel")
_CONTENT = (*_LABELLED, "ud_labels")

METRICS = {
    metric.name: metric
    for metric in (
        Metric("Tokens", "Tokens with the gold's span", _tokens, unit="item"),
        Metric("Sentences", "Sentences with the gold's span", _sentences, unit="item"),
        Metric(
            "Words",
            "Words aligned with a gold word",
            lambda s: s.words(s.comparison.aligned),
            query="error=unaligned",
        ),
        Metric("UPOS", "Correct universal tag", lambda s: s.words(s.same("upos")), needs=("upos",)),
        Metric("XPOS", "Correct treebank-specific tag", lambda s: s.words(s.same("xpos")), needs=("xpos",)),
        Metric(
            "UFeats",
            "Correct universal features",
            lambda s: s.words(s.same_features),
            needs=("universal_feats",),
        ),
        Metric(
            "AllTags",
            "Correct UPOS, XPOS and universal features",
            lambda s: s.words(s.same("upos") & s.same("xpos") & s.same_features),
            combines=("upos", "xpos", "universal_feats"),
        ),
        Metric(
            "Lemmas",
            "Correct lemma, or no lemma in the gold",
            lambda s: s.words(s.same_lemma),
            needs=("lemma",),
        ),
        Metric("UAS", "Correct head", _heads, attachment=True, query="error=head,unaligned", needs=("head",)),
        Metric("LAS", "Correct head and label", _arcs, attachment=True, query="error=any", needs=_LABELLED),
        Metric(
            "CLAS",
            "LAS of the content words",
            lambda s: s.content_words(True),
            attachment=True,
            needs=_CONTENT,
        ),
        Metric(
            "MLAS",
            "CLAS with the correct tag, features and function words",
            lambda s: s.content_words(s.same_morphology),
            attachment=True,
            needs=_CONTENT,
            combines=("upos", "universal_feats"),
        ),
        Metric(
            "BLEX",
            "CLAS with the correct lemma",
            lambda s: s.content_words(s.same_lemma),
            attachment=True,
            needs=_CONTENT,
            combines=("lemma",),
        ),
        Metric(
            "ELAS",
            "Correct enhanced dependencies",
            lambda s: s.enhanced["label"],
            unit="item",
            needs=("deps",),
        ),
        Metric(
            "EULAS",
            "Correct enhanced dependencies, ignoring subtypes",
            lambda s: s.enhanced["universal"],
            unit="item",
            needs=("deps",),
        ),
        Metric(
            "IWPT-ELAS",
            "ELAS with paths through empty nodes, as in the IWPT shared tasks",
            lambda s: s.enhanced_with_paths["label"],
            unit="item",
            needs=("deps",),
            of_empty_nodes=True,
        ),
        Metric(
            "IWPT-EULAS",
            "EULAS with paths through empty nodes, as in the IWPT shared tasks",
            lambda s: s.enhanced_with_paths["universal"],
            unit="item",
            needs=("deps",),
            of_empty_nodes=True,
        ),
        Metric(
            "LA",
            "Label accuracy: correct label, whatever the head",
            lambda s: s.words(s.comparison.same_label),
            attachment=True,
            needs=("deprel",),
        ),
        Metric(
            "UEM",
            "Sentences in which every head is correct",
            _heads,
            attachment=True,
            unit="sentence",
            query="error=head,unaligned has(gold.form)",
            needs=("head",),
        ),
        Metric(
            "LEM",
            "Sentences in which every head and label is correct",
            _arcs,
            attachment=True,
            unit="sentence",
            query="error=any has(gold.form)",
            needs=_LABELLED,
        ),
    )
}


def metric_names() -> list[str]:
    """In the order in which they are offered: LAS, UAS, the other attachment scores, and then the rest."""
    return sorted(METRICS, key=lambda name: (name != "LAS", not METRICS[name].attachment))


def metric_named(name: str) -> Metric:
    for metric in METRICS.values():
        if metric.name.lower() == name.lower():
            return metric
    raise TreeviewerError(f"There is no metric {quoted(name)}. There are: {', '.join(metric_names())}.")
