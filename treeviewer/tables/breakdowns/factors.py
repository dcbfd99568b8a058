"""Breakdowns as sheets and charts, among them the error factors of McDonald and Nivre (2007)."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from treeviewer.analysis.breakdown import (
    Breakdown,
    grouped_measure,
    lacking_measures,
    percent_of,
    scored_gold_words,
    word_breakdown,
    word_sides,
)
from treeviewer.analysis.metric_breakdown import MetricBreakdown
from treeviewer.base.columns import Ints, Mask
from treeviewer.base.records import replace
from treeviewer.query.building import (
    has,
)
from treeviewer.query.titles import field_title, fields_title
from treeviewer.query.word_table import WordTable
from treeviewer.scoring.counts import Measure
from treeviewer.scoring.lacking import lacking_note
from treeviewer.scoring.metrics import METRICS
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.tables.breakdowns import points_lost
from treeviewer.tables.sheets.chart import Chart
from treeviewer.tables.sheets.sheet import Column, Sheet
from treeviewer.workspace.evaluation import Evaluation

_FACTORS = (
    "distance sentence.length_bin depth_bin siblings_bin degree_bin gold.upos rel direction frequency_bin"
)
FACTORS = {name: field_title(name) for name in _FACTORS.split()}
Intervals = Sequence[tuple[float, float] | None]

_BARS = 24
_INTERVAL_HELP = "95% bootstrap interval over sentences; empty if there are too few sentences"


def factor_sheet(
    table: WordTable,
    names: Sequence[str],
    rows: Mask | None = None,
    measure: Measure = "f1",
    *,
    labelled: bool = True,
    seed: int = SEED,
) -> Sheet:
    """`measure` is that of the selection."""
    comparison = table.comparison
    labelled = labelled and comparison.has_labels
    title = fields_title(names)
    right = table.hits if labelled else comparison.right_head
    breakdown = word_breakdown(table, names, rows, grouped_measure(names, measure))
    if breakdown.is_sided:
        metric = "LAS" if labelled else "UAS"
        return sided_sheet(breakdown, title, comparison.sentence, right, metric, measure, seed)
    rows = comparison.scored if rows is None else rows
    return _plain_sheet(breakdown, table, title, rows, grouped_measure(names, measure), labelled, seed)


def metric_factor_sheet(
    evaluation: Evaluation, names: Sequence[str], rows: Mask | None, measure: Measure, metric: str, seed: int
) -> Sheet:
    """For a metric other than LAS and UAS, which has no mistakes and lost points of its own."""
    title, grouped, sentence = (
        fields_title(names),
        grouped_measure(names, measure),
        evaluation.comparison.sentence,
    )
    words = word_breakdown(evaluation, names, rows, grouped)
    breakdown = MetricBreakdown.of(words, evaluation.scores, metric, measure if words.is_sided else grouped)
    lacking = lacking_note({evaluation.name: evaluation.scores.lacking(metric)})
    note = lacking or f"{metric}: {METRICS[metric].help}."
    if breakdown.is_sided:
        sheet = sided_sheet(breakdown, title, sentence, evaluation.hits, metric, measure, seed)
        return sheet.changed(lambda one: replace(one, own_note=note))
    part, whole = breakdown.totals(grouped)
    frame = breakdown.frame.with_columns(words=breakdown.sizes(grouped), part=part, whole=whole)
    frame = frame.with_columns(percent_of("part", "whole").alias(metric))
    in_gold = breakdown.gold_links(word_sides(evaluation, rows).gold.query) if grouped == "f1" else None
    side, scored = "system" if grouped == "precision" else "gold", f"{metric} {measure_name(grouped)}"
    columns = [
        Column("key", title),
        Column("words", "Words", "count", f"Scored {side} words with this value", links=in_gold),
        Column(metric, scored, "score", METRICS[metric].help),
        _interval_column("interval", f"{metric}, 95%"),
    ]

    def build(intervals: Intervals) -> Sheet:
        full = frame.with_columns(_interval_values("interval", intervals))
        sheet = Sheet(f"{metric} by {title}", columns, full, note, row_links=breakdown.gold_links())
        return _with_chart(sheet, {metric: intervals}, "words", ordered=breakdown.ordered, metric=scored)

    def refine() -> Sheet:
        return build(breakdown.intervals(sentence, evaluation.hits, grouped, seed))

    return replace(build([None] * frame.height), refine=refine)


def measurable(columns: Sequence[Column], measure: Measure) -> list[Column]:
    """Without the columns of the measures that a selection lacks."""
    return [column for column in columns if not column.key.startswith(lacking_measures(measure))]


def measure_name(measure: Measure) -> str:
    return "F1" if measure == "f1" else measure


def _interval_column(key: str, title: str) -> Column:
    return Column(key, title, "figure", _INTERVAL_HELP, bounds=(f"{key}_low", f"{key}_high"))


def _interval_values(key: str, intervals: Intervals) -> list[pl.Series]:
    return [
        pl.Series(key, [one and f"{one[0]:.1f} to {one[1]:.1f}" for one in intervals], pl.String),
        pl.Series(f"{key}_low", [one and one[0] for one in intervals], pl.Float64),
        pl.Series(f"{key}_high", [one and one[1] for one in intervals], pl.Float64),
    ]


def charted_rows(sizes: Ints, most: int | None) -> Ints:
    """The rows that have words. Bars show only the first `most`; a line needs all, or it would mislead."""
    return np.flatnonzero(sizes)[:most]


def _with_chart(
    sheet: Sheet, scores: Mapping[str, Intervals], sizes: str, *, ordered: bool, metric: str
) -> Sheet:
    """Charts these columns, each with its intervals."""
    rows = charted_rows(sheet.frame[sizes].to_numpy(), None if ordered else _BARS)
    top = sheet.take(rows)
    titles = {column.key: column.title for column in sheet.columns}
    chart = Chart(
        "lines" if ordered else "bars",
        top.frame["key"].to_list(),
        [top.series(key, titles[key], [intervals[row] for row in rows]) for key, intervals in scores.items()],
        titles["key"],
        f"{metric} (%)",
        top.frame[sizes].to_list(),
    )
    return replace(sheet, chart=chart)


def sided_sheet(
    breakdown: Breakdown,
    title: str,
    sentence: Ints,
    right: Mask,
    metric: str,
    measure: Measure = "f1",
    seed: int = SEED,
) -> Sheet:
    frame, gold, system = breakdown.scores(right), breakdown.gold_links(), breakdown.system_link
    columns = [
        Column("key", title),
        Column("gold", "Gold", "count", "The number of words with this value in the gold", links=gold),
        Column(
            "recall",
            "Recall",
            "score",
            "The share of the system words with this value that are correct",
            links=gold,
        ),
        _interval_column("recall_interval", "Recall, 95%"),
        Column(
            "system",
            "System",
            "count",
            "The number of words with this value in the system's output, or in text that is missing from it",
            links=system,
        ),
        Column(
            "precision",
            "Precision",
            "score",
            "The share of the system words with this value that are correct",
            links=system,
        ),
        _interval_column("precision_interval", "Precision, 95%"),
        Column("f1", "F1", "score", "The harmonic mean of precision and recall"),
    ]

    def build(recall: Intervals, precision: Intervals) -> Sheet:
        full = frame.with_columns(
            *_interval_values("recall_interval", recall), *_interval_values("precision_interval", precision)
        )
        sheet = Sheet(f"{metric} by {title}", measurable(columns, measure), full, row_links=breakdown.link)
        both = {"recall": recall, "precision": precision}
        scores = {name: found for name, found in both.items() if measure in ("f1", name)}
        return _with_chart(sheet, scores, "gold", ordered=breakdown.ordered, metric=metric)

    def refine() -> Sheet:
        return build(
            breakdown.intervals(sentence, right, "recall", seed),
            breakdown.intervals(sentence, right, "precision", seed),
        )

    return replace(build([None] * frame.height, [None] * frame.height), refine=refine)


def _plain_sheet(
    breakdown: Breakdown,
    table: WordTable,
    title: str,
    rows: Mask,
    measure: Measure,
    labelled: bool,
    seed: int,
) -> Sheet:
    comparison = table.comparison
    metric, right = ("LAS", table.hits) if labelled else ("UAS", comparison.right_head)
    words = breakdown.sizes(measure)
    frame = breakdown.frame.with_columns(
        words=words,
        total=(pl.col("gold") + pl.col("system")) / 2 if measure == "f1" else words,
        heads=breakdown.count(comparison.right_head),
        hits=breakdown.count(table.hits),
        wrong=breakdown.count(comparison.wrong),
    ).with_columns(
        UAS=percent_of("heads", "total"),
        LAS=percent_of("hits", "total"),
        lost=100 * pl.col("wrong") / scored_gold_words(comparison),
    )
    links, name = breakdown.gold_links, measure_name(measure)
    # Where the system has the gold's words, recall, precision and F1 are all plain accuracy.
    suffix = "" if (comparison.aligned | ~rows).all() and not table.relation else f" {name}"
    errors, counted = (
        links(has("cause")),
        links(word_sides(table, rows).gold.query) if measure == "f1" else None,
    )
    side = "system" if measure == "precision" else "gold"
    columns = [
        Column("key", title),
        Column("words", "Words", "count", f"Scored {side} words with this value", links=counted),
        Column("UAS", f"UAS{suffix}", "score", f"Correct heads, as {name}"),
        Column("LAS", f"LAS{suffix}", "score", f"Correct heads and labels, as {name}"),
        _interval_column("interval", f"{metric}, 95%"),
        Column("wrong", "Wrong", "count", "Gold words with a wrong head or label", links=errors),
        Column(
            "lost", f"{comparison.arc_metric} points lost", "score", points_lost.HELP, bar=True, links=errors
        ),
    ]
    columns = [column for column in columns if comparison.has_labels or column.key != "LAS"]
    if table.relation and measure == "f1" and labelled:  # A right head is no hit of the relation.
        columns = [column for column in columns if column.key != "UAS"]

    def build(intervals: Intervals) -> Sheet:
        full = frame.with_columns(_interval_values("interval", intervals))
        sheet = Sheet(
            f"Scores by {title}", columns, full, points_lost.recall_note(comparison), row_links=links()
        )
        return _with_chart(
            sheet, {metric: intervals}, "words", ordered=breakdown.ordered, metric=metric + suffix
        )

    def refine() -> Sheet:
        return build(breakdown.intervals(comparison.sentence, right, measure, seed))

    return replace(build([None] * frame.height), refine=refine)
