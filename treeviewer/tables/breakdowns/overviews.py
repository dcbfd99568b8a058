"""The sheets of errors by relation, by confusion and by cause."""

import numpy as np
import polars as pl

from treeviewer.analysis.breakdown import percent_of, scored_gold_words, word_breakdown
from treeviewer.analysis.causes import CAUSES, causes
from treeviewer.analysis.mistakes.costs import costs_by_cause
from treeviewer.base.columns import Mask
from treeviewer.base.records import replace
from treeviewer.query.building import (
    all_of,
    differ,
    equals,
    link_to,
)
from treeviewer.query.fields import FieldTable
from treeviewer.query.grouping import group_by
from treeviewer.query.selection import select
from treeviewer.query.syntax import unparse
from treeviewer.query.word_table import WordTable
from treeviewer.scoring.counts import Measure
from treeviewer.scoring.lacking import lacking_columns
from treeviewer.tables.breakdowns import points_lost
from treeviewer.tables.breakdowns.factors import measurable
from treeviewer.tables.sheets.chart import Chart, Series
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet

CONFUSABLE = {"rel": "relation", "upos": "UPOS", "xpos": "XPOS"}
_BARS = 16
_HEAT_MAP_SIZE = 14


def _with_ranked_bars(sheet: Sheet, table: WordTable, label_axis: str, key: str = "lost") -> Sheet:
    top = sheet.head(_BARS)
    series = top.series(key, points_lost.lost_title(table.comparison))
    note = f"{sheet.own_note} {points_lost.recall_note(table.comparison)}".strip()
    return replace(
        sheet,
        own_note=note,
        chart=Chart("bars", top.frame["key"].to_list(), [series], label_axis, series.name),
    )


def relation_field(table: WordTable, *, subtypes: bool) -> tuple[str, Mask]:
    """The field that relations are told apart by, and the words that are then right."""
    if subtypes:
        return "deprel", table.hits & select(table, "gold.deprel=system.deprel")
    return "rel", table.hits


def relation_sheet(
    table: WordTable, rows: Mask | None = None, measure: Measure = "f1", *, subtypes: bool = False
) -> Sheet:
    comparison = table.comparison
    name, right = relation_field(table, subtypes=subtypes)
    breakdown = word_breakdown(table, [name], rows)
    frame = (
        breakdown.scores(right)
        .with_columns(heads=breakdown.count(comparison.right_head), wrong=breakdown.count(comparison.wrong))
        .with_columns(
            uas=percent_of("heads", "gold"), lost=100 * pl.col("wrong") / scored_gold_words(comparison)
        )
    )
    links = breakdown.gold_links
    errors, system = links(equals("error", "any")), breakdown.system_link
    columns = [
        Column("key", "Relation"),
        replace(points_lost.lost_column("lost", comparison), links=errors),
        Column("gold", "Gold", "count", "Scored words with this relation in the gold"),
        Column(
            "system",
            "System",
            "count",
            "Scored words with this relation in the system's output, or in text that is missing from it",
            links=system,
        ),
        Column(
            "precision",
            "Precision",
            "score",
            "The share of the system's words with the correct head and label",
            links=system,
        ),
        Column("recall", "Recall", "score", "The share of the gold's words with the correct head and label"),
        Column("f1", "F1", "score", "The harmonic mean of precision and recall"),
        Column("uas", "UAS", "score", "The share of the gold's words with the correct head"),
        Column("wrong", "Wrong", "count", "Gold words with a wrong head or label", links=errors),
    ]
    columns = measurable(columns, measure)
    if not comparison.has_labels:
        columns = [column for column in columns if column.key in ("key", "lost", "gold", "uas", "wrong")]
    stricter = subtypes and comparison.has_labels and comparison.scoring.labels != "full"
    note = "Precision and recall need the correct subtype here; the points lost do not." if stricter else ""
    sheet = Sheet("Relations", columns, frame, note, row_links=links())
    if not comparison.has_labels:  # The system has no words with a relation.
        sheet = sheet.filtered(pl.col("gold") > 0)
    sheet = sheet.sorted("key").sorted("gold", descending=True).sorted("wrong", descending=True)
    return _with_ranked_bars(sheet, table, "Gold relation")


def confusion_sheet(
    table: FieldTable, name: str, noun: str, rows: Mask, right_head: Mask | None = None
) -> Sheet:
    """The pairs of different values that a field has in the gold and in the system's output."""
    names = f"gold.{name}", f"system.{name}"
    confused = rows & select(table, unparse(differ(*names)))
    grouping = group_by(table, names, confused)
    frame = grouping.frame.with_columns(
        gold=pl.col("keys").list.get(0), system=pl.col("keys").list.get(1), count=grouping.count(confused)
    )
    if right_head is not None:
        frame = frame.with_columns(head=grouping.count(~right_head))
    frame = frame.sort("count", "gold", "system", descending=[True, False, False])
    columns = [
        Column("gold", f"Gold {noun}"),
        Column("system", f"Predicted {noun}"),
        Column(
            "count", "Count", "count", "How often the gold has the first value and the system has the second"
        ),
    ]
    if right_head is not None:
        heads = grouping.query.links(frame["keys"], equals("error", "head"))
        columns.append(
            Column(
                "head",
                "With a wrong head",
                "count",
                "How many of these words also have a wrong head",
                links=heads,
            )
        )
    title = f"Confusions of {noun}, gold to predicted"
    sheet = Sheet(title, columns, frame, row_links=grouping.query.links(frame["keys"]))
    return replace(sheet, chart=_heat_map(sheet, noun))


def _heat_map(sheet: Sheet, noun: str) -> Chart:
    largest = sheet.frame["gold", "system"].head(_HEAT_MAP_SIZE**2).rows()
    labels = list(dict.fromkeys(label for pair in largest for label in pair))[:_HEAT_MAP_SIZE]
    shown = sheet.filtered(pl.col("gold").is_in(labels) & pl.col("system").is_in(labels))
    cells = {
        (gold, system): (count, shown.link(at))
        for at, (gold, system, count) in enumerate(shown.frame["gold", "system", "count"].rows())
    }
    series = []
    for gold in labels:
        row = [cells.get((gold, system), (None, None)) for system in labels]
        series.append(Series(gold, [cell[0] for cell in row], [cell[1] for cell in row]))
    return Chart("heatmap", labels, series, f"Predicted {noun}", f"Gold {noun}")


def cause_sheet(table: WordTable, rows: Mask | None = None) -> Sheet:
    cause, costs = causes(table.comparison), costs_by_cause(table.comparison, rows)
    parts = {
        "wrong": all_of(),
        "knockon": equals("knockon", "true"),
        "tag": differ("gold.upos", "system.upos"),
    }
    counts = {
        key: np.bincount(cause[costs.wrong & select(table, unparse(query))], minlength=len(CAUSES))
        for key, query in parts.items()
    }

    def row(at: int) -> Row:
        query = equals("cause", CAUSES[at].name)
        cells = {key: Cell(int(counts[key][at]), link_to(query, part)) for key, part in parts.items()}
        lost = 100 * counts["wrong"][at] / scored_gold_words(table.comparison)
        led = equals("mistake.cause", CAUSES[at].name)
        cells["mistakes"] = Cell(costs.mistakes[at], link_to(led, *costs.leading(at)))
        cells["charged"] = Cell(costs.words[at], link_to(led))
        cells["charged_lost"] = Cell(costs.points(at), link_to(led))
        return Row({"key": CAUSES[at].title, "lost": lost, **cells}, link_to(query))

    columns = [
        Column("key", "Cause"),
        Column("mistakes", "Mistakes", "count", "Mistakes whose leading word has this cause"),
        Column("charged", "Words in mistakes", "count", "All the wrong words of these mistakes"),
        points_lost.lost_column("charged_lost", table.comparison),
        Column("wrong", "Words by own cause", "count", "Wrong gold words that have this cause themselves"),
        Column("lost", "Lost by own cause", "score", "The points lost on the words that have this cause"),
        Column(
            "knockon",
            "Knock-on",
            "count",
            "Words that are wrong only because another word of their mistake is wrong",
        ),
        Column("tag", "Wrong tag", "count", "Of those words, the ones whose UPOS is wrong too"),
    ]
    if "upos" in lacking_columns(table.comparison):
        columns = [column for column in columns if column.key != "tag"]
    rows_shown = map(row, np.flatnonzero(counts["wrong"] + costs.words).tolist())
    note = "A mistake has the cause of its leading word. Each of its words also has its own cause."
    sheet = Sheet.of("Causes of errors", columns, rows_shown, note=note if costs.wrong.any() else "")
    sheet = sheet.sorted("charged", descending=True)
    return _with_ranked_bars(sheet, table, "Cause", "charged_lost") if sheet.height else sheet
