"""Breakdowns as sheets and charts, among them the error factors of McDonald and Nivre (2007)."""

from collections.abc import Callable, Mapping, Sequence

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
from treeviewer.analysis.metric_breakdown import BY_ARCS, MetricBreakdown, scored_breakdown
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
    evaluation: Evaluation,
    names: Sequence[str],
    rows: Mask | None = None,
    measure: Measure = "f1",
    metric: str = "LAS",
    seed: int = SEED,
) -> Sheet:
    """`measure` is that of the selection."""
    comparison, title, grouped = evaluation.comparison, fields_title(names), grouped_measure(names, measure)
    metric = "UAS" if metric == "LAS" and not comparison.has_labels else metric
    words = word_breakdown(evaluation, names, rows, grouped)
    breakdown, right = scored_breakdown(
        evaluation, evaluation.scores, words, metric, measure if words.is_sided else grouped
    )
    note = ""
    if metric not in BY_ARCS:
        lacking = lacking_note({evaluation.name: evaluation.scores.lacking(metric)})
        note = lacking or f"{metric}: {METRICS[metric].help}."
    if breakdown.is_sided:
        return sided_sheet(breakdown, title, comparison.sentence, right, metric, measure, seed, note)
    side = "system" if grouped == "precision" else "gold"
    in_gold = breakdown.gold_links(word_sides(evaluation, rows).gold.query) if grouped == "f1" else None
    columns = [
        Column("key", title),
        Column("words", "Words", "count", f"Scored {side} words with this value", links=in_gold),
    ]
    frame = breakdown.frame.with_columns(words=breakdown.sizes(grouped))
    sheet = Sheet(f"{metric} by {title}", columns, frame, note, row_links=breakdown.gold_links())
    if isinstance(breakdown, MetricBreakdown):
        sheet = _with_metric(sheet, breakdown, metric, grouped)
    else:
        sheet = _with_arcs(
            replace(sheet, subject=f"Scores by {title}"), breakdown, evaluation, rows, metric, grouped
        )
    return _with_intervals(
        sheet,
        {metric: ("interval", grouped)},
        lambda measure: breakdown.intervals(comparison.sentence, right, measure, seed),
        "words",
        next(column.title for column in sheet.columns if column.key == metric),
        ordered=breakdown.ordered,
    )


def _with_metric(sheet: Sheet, breakdown: MetricBreakdown, metric: str, measure: Measure) -> Sheet:
    """For a metric other than LAS and UAS, which has no mistakes and lost points of its own."""
    part, whole = breakdown.totals(measure)
    frame = sheet.frame.with_columns(part=part, whole=whole)
    columns = [
        Column(metric, f"{metric} {measure_name(measure)}", "score", METRICS[metric].help),
        _interval_column("interval", f"{metric}, 95%"),
    ]
    frame = frame.with_columns(percent_of("part", "whole").alias(metric))
    return replace(sheet, columns=[*sheet.columns, *columns], frame=frame)


def _with_arcs(
    sheet: Sheet, breakdown: Breakdown, table: WordTable, rows: Mask | None, metric: str, measure: Measure
) -> Sheet:
    comparison, name = table.comparison, measure_name(measure)
    frame = sheet.frame.with_columns(
        total=(pl.col("gold") + pl.col("system")) / 2 if measure == "f1" else pl.col("words"),
        heads=breakdown.count(comparison.right_head),
        hits=breakdown.count(table.hits),
        wrong=breakdown.count(comparison.wrong),
    ).with_columns(
        UAS=percent_of("heads", "total"),
        LAS=percent_of("hits", "total"),
        lost=100 * pl.col("wrong") / scored_gold_words(comparison),
    )
    # Where the system has the gold's words, recall, precision and F1 are all plain accuracy.
    are_aligned = comparison.aligned[comparison.scored if rows is None else rows].all()
    suffix = "" if are_aligned and not table.relation else f" {name}"
    errors = breakdown.gold_links(has("cause"))
    columns = [
        *sheet.columns,
        Column("UAS", f"UAS{suffix}", "score", f"Correct heads, as {name}"),
        Column("LAS", f"LAS{suffix}", "score", f"Correct heads and labels, as {name}"),
        _interval_column("interval", f"{metric}, 95%"),
        Column("wrong", "Wrong", "count", "Gold words with a wrong head or label", links=errors),
        Column(
            "lost", f"{comparison.arc_metric} points lost", "score", points_lost.HELP, bar=True, links=errors
        ),
    ]
    columns = [column for column in columns if comparison.has_labels or column.key != "LAS"]
    if table.relation and measure == "f1" and metric == "LAS":  # A right head is no hit of the relation.
        columns = [column for column in columns if column.key != "UAS"]
    return replace(sheet, columns=columns, frame=frame, own_note=points_lost.recall_note(comparison))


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


def _with_intervals(
    sheet: Sheet,
    scores: Mapping[str, tuple[str, Measure]],
    find: Callable[[Measure], Intervals],
    sizes: str,
    metric: str,
    *,
    ordered: bool,
) -> Sheet:
    """Charts these columns, each with the key and measure of its interval. Those come with `refine`."""
    rows = charted_rows(sheet.frame[sizes].to_numpy(), None if ordered else _BARS)
    top, titles = sheet.take(rows), {column.key: column.title for column in sheet.columns}

    def filled(find: Callable[[Measure], Intervals]) -> Sheet:
        values, series = [], []
        for score, (key, measure) in scores.items():
            intervals = find(measure)
            values += _interval_values(key, intervals)
            series.append(top.series(score, titles[score], [intervals[row] for row in rows]))
        labels, counts = top.frame["key"].to_list(), top.frame[sizes].to_list()
        chart = Chart("lines" if ordered else "bars", labels, series, titles["key"], f"{metric} (%)", counts)
        return replace(sheet, frame=sheet.frame.with_columns(values), chart=chart)

    return replace(filled(lambda _: [None] * sheet.height), refine=lambda: filled(find))


def sided_sheet(
    breakdown: Breakdown,
    title: str,
    sentence: Ints,
    right: Mask,
    metric: str,
    measure: Measure = "f1",
    seed: int = SEED,
    note: str = "",
) -> Sheet:
    frame, gold, system = breakdown.scores(right), breakdown.gold_links(), breakdown.system_link
    columns = [
        Column("key", title),
        Column("gold", "Gold", "count", "The number of words with this value in the gold", links=gold),
        Column(
            "recall",
            "Recall",
            "score",
            "The share of the gold words with this value that are correct",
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
    sheet = Sheet(f"{metric} by {title}", measurable(columns, measure), frame, note, row_links=breakdown.link)
    sides: tuple[Measure, ...] = ("recall", "precision") if measure == "f1" else (measure,)
    return _with_intervals(
        sheet,
        {side: (f"{side}_interval", side) for side in sides},
        lambda side: breakdown.intervals(sentence, right, side, seed),
        "gold",
        metric,
        ordered=breakdown.ordered,
    )
