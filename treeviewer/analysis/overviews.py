"""Where the points go: by relation, by confusion and by cause."""

from typing import Any

import numpy as np
import polars as pl

from treeviewer.analysis.breakdown import percent, sided_breakdown, word_sides
from treeviewer.analysis.causes import CAUSES
from treeviewer.base.columns import Mask
from treeviewer.query.fields import FieldTable
from treeviewer.query.grouping import group_by, term
from treeviewer.query.selection import select
from treeviewer.query.word_table import WordTable
from treeviewer.sheets.sheet import Chart, Column, Link, Series, Sheet

CONFUSABLE = {"rel": "relation", "upos": "UPOS", "xpos": "XPOS"}
_HEAT_MAP_SIZE = 14
_LOST = Column(
    "lost", "LAS lost", "score", "The LAS points that it costs: wrong gold words, over all scored gold words"
)


def _scored_gold(table: WordTable) -> int:
    return max(int((table.comparison.scored & table.comparison.in_gold).sum()), 1)


def _ranked_bars(frame: pl.DataFrame, query: str, label_axis: str) -> Chart:
    top = frame.head(16)
    series = Series("LAS points lost", top["lost"].to_list(), [Link(text) for text in top[query]])
    return Chart("bars", top["key"].to_list(), [series], label_axis, "LAS points lost")


def relation_sheet(table: WordTable, rows: Mask | None = None, *, subtypes: bool = False) -> Sheet:
    comparison = table.comparison
    name = "deprel" if subtypes else "rel"
    right = comparison.right & select(table, "gold.deprel=system.deprel") if subtypes else comparison.right
    breakdown = sided_breakdown(table, [name], *word_sides(table, rows), right)
    grouping, group = breakdown.gold.grouping, pl.col("gold_group")
    heads, wrong = (
        pl.lit(pl.Series(grouping.count(mask))).gather(group).fill_null(0)
        for mask in (comparison.right_head, comparison.wrong)
    )
    ours, theirs = term(f"gold.{name}", pl.col("key")), term(f"system.{name}", pl.col("key"))
    links = {"@": ours, "@system": theirs, "@precision": theirs} | dict.fromkeys(
        ["@wrong", "@lost"], ours + " error=any"
    )
    frame = (
        breakdown.frame.with_columns(heads=heads, wrong=wrong, **links)
        .with_columns(uas=percent("heads", "gold"), lost=100 * pl.col("wrong") / _scored_gold(table))
        .sort("wrong", "gold", "key", descending=[True, True, False])
    )
    columns = [
        Column("key", "Relation"),
        _LOST,
        Column("gold", "Gold", "count", "Scored words with this relation in the gold"),
        Column("system", "System", "count", "Scored words with this relation in the system's output"),
        Column("precision", "Precision", "score", "Right head and label, of the system's words"),
        Column("recall", "Recall", "score", "Right head and label, of the gold's words"),
        Column("f1", "F1", "score", "The harmonic mean of precision and recall"),
        Column("uas", "UAS", "score", "Right head, of the gold's words"),
        Column("wrong", "Wrong", "count", "Gold words with a wrong head or label"),
    ]
    stricter = subtypes and comparison.scoring.labels != "full"
    note = "Precision and recall need the right subtype here; the points lost do not." * stricter
    return Sheet("Relations", columns, frame, note, chart=_ranked_bars(frame, "@wrong", "Gold relation"))


def confusion_sheet(
    table: FieldTable, name: str, noun: str, rows: Mask, right_head: Mask | None = None
) -> Sheet:
    """The pairs of different values that a field has in the gold and in the system's output."""
    ours, theirs = f"gold.{name}", f"system.{name}"
    confused = rows & select(table, f"{ours}!={theirs}")
    grouping = group_by(table, [ours, theirs], confused)
    frame = grouping.frame.with_columns(
        gold=pl.col("keys").list.get(0),
        system=pl.col("keys").list.get(1),
        count=grouping.count(confused),
        **{"@": pl.col("query")},
    )
    columns = [
        Column("gold", f"Gold {noun}"),
        Column("system", f"Predicted {noun}"),
        Column("count", "Count", "count", "How often the gold has the first and the system the second"),
    ]
    if right_head is not None:
        frame = frame.with_columns(
            head=grouping.count(~right_head), **{"@head": pl.col("query") + " error=head"}
        )
        columns.append(
            Column("head", "With a wrong head", "count", "How many of those have a wrong head too")
        )
    frame = frame.sort("count", "gold", "system", descending=[True, False, False])
    return Sheet(f"Confusions of {noun}, gold to predicted", columns, frame, chart=_heat_map(frame, noun))


def _heat_map(frame: pl.DataFrame, noun: str) -> Chart:
    largest = frame["gold", "system"].head(_HEAT_MAP_SIZE**2).rows()
    labels = list(dict.fromkeys(label for pair in largest for label in pair))[:_HEAT_MAP_SIZE]
    shown = frame.filter(pl.col("gold").is_in(labels), pl.col("system").is_in(labels))
    cells = {
        (gold, system): (count, Link(query))
        for gold, system, count, query in shown["gold", "system", "count", "query"].rows()
    }
    series = []
    for gold in labels:
        row = [cells.get((gold, system), (None, None)) for system in labels]
        series.append(Series(gold, [cell[0] for cell in row], [cell[1] for cell in row]))
    return Chart("heatmap", labels, series, f"Predicted {noun}", f"Gold {noun}")


def cause_sheet(table: WordTable, rows: Mask | None = None) -> Sheet:
    cause = table.column("cause").to_physical().cast(pl.Int8).fill_null(-1).to_numpy()
    parts = {
        "wrong": "",
        "own": " knockon=false",
        "knockon": " knockon=true",
        "tag": " gold.upos!=system.upos",
    }
    wrong = table.comparison.wrong if rows is None else table.comparison.wrong & rows
    counts = {
        key: np.bincount(cause[wrong & select(table, query)], minlength=len(CAUSES))
        for key, query in parts.items()
    }
    records: list[dict[str, Any]] = [
        {
            "key": entry.title,
            "name": entry.name,
            "lost": 100 * counts["wrong"][at] / _scored_gold(table),
            "@": f"cause={entry.name}",
        }
        | {key: int(counts[key][at]) for key in parts}
        | {f"@{key}": f"cause={entry.name}{query}" for key, query in parts.items()}
        for at, entry in enumerate(CAUSES)
        if counts["wrong"][at]
    ]
    columns = [
        Column("key", "Cause"),
        _LOST,
        Column("wrong", "Errors", "count", "Wrong gold words; each has exactly one cause"),
        Column("own", "Decisions", "count", "Errors that do not follow from another"),
        Column("knockon", "Knock-on", "count", "Errors that only follow from another"),
        Column("tag", "Wrong tag", "count", "Errors on a word whose UPOS is wrong too"),
    ]
    sheet = Sheet.of("Causes of errors", columns, sorted(records, key=lambda record: -record["wrong"]))
    chart = _ranked_bars(sheet.frame, "@", "Cause") if records else None
    return Sheet(sheet.title, columns, sheet.frame, chart=chart)
