"""The tables of multiword expressions: scores, categories, and those missed or made up."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from treeviewer.analysis.mwes import FOUND, matched_expressions
from treeviewer.base.columns import gather, optional, take
from treeviewer.base.records import replace
from treeviewer.query.building import (
    all_of,
    any_of,
    differ,
    equals,
    equals_or_missing,
    has,
    link_to,
    negate,
    same,
)
from treeviewer.query.link import NO_LINK, Link
from treeviewer.query.selection import select
from treeviewer.query.syntax import Node, unparse
from treeviewer.query.word_table import WordTable, sentence_names
from treeviewer.scoring.comparison import Side
from treeviewer.scoring.counts import Counts
from treeviewer.scoring.lacking import lacking_note
from treeviewer.scoring.measures.mwe_recognition import (
    MWE_MEASURES,
    mwe_category_scores,
    mwe_scores,
)
from treeviewer.tables.sheets.chart import Chart
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet

_CHARTED = 16
_OPENS = "click to see one scored word of each"

_RATES = [
    Column(
        "precision",
        "Precision",
        "score",
        "Hits as a share of the system's total; click to see its expressions",
    ),
    Column("recall", "Recall", "score", "Hits as a share of the gold's total; click to see its expressions"),
    Column(
        "f1", "F1", "score", "The harmonic mean of precision and recall; click to see the wrong expressions"
    ),
]
_EXACT, _INEXACT = equals("mwe.found", "exact"), equals("mwe.found", *FOUND[1:])
_EXPRESSIONS = has("mwe.gold"), has("mwe.system")
# For each measure its title, and what its hits, the gold's total and the system's total open.
_SUMMARY: dict[str, tuple[str, Node | None, Node, Node]] = {
    "Expressions": ("By expression", _EXACT, *_EXPRESSIONS),
    "Tagged": ("By expression and category", all_of(_EXACT, same("mwe.gold", "mwe.system")), *_EXPRESSIONS),
    # These two count words. Their hits open nothing, since no field says which words the pairing counted.
    "Tokens": ("By token", None, equals("gold.mwe", "top", "inside"), equals("system.mwe", "top", "inside")),
    "Components": ("By component", None, equals("gold.mwe", "inside"), equals("system.mwe", "inside")),
}


def _count(table: WordTable, count: int, query: Node | None) -> Cell:
    """It opens nothing where its words are not as many, as when expressions overlap or are partly scored."""
    if query is None or np.count_nonzero(select(table, unparse(query))) != count:
        return Cell(count, NO_LINK)
    return Cell(count, link_to(query))


def _cells(
    table: WordTable, counts: Counts, correct: Node | None, gold: Node, system: Node, *, linked: bool = True
) -> dict[str, Cell]:
    if table.comparison.missing.any():
        system = any_of(system, all_of(gold, equals("missing", "true")))
    return {
        "gold": _count(table, counts.gold, gold if linked else None),
        "system": _count(table, counts.system, system if linked else None),
        "correct": _count(table, counts.correct, correct if linked else None),
        "precision": Cell(counts.precision, link_to(system)),
        "recall": Cell(counts.recall, link_to(gold)),
        "f1": Cell(counts.f1),
    }


def mwe_summary_sheet(table: WordTable, system: str = "the system", gold: str = "the gold") -> Sheet:
    """Checking the links of its counts takes longer than the scores, so they come with `refine`."""
    scores = mwe_scores(table.comparison)
    note = lacking_note({system: scores["Expressions"].lacking}, gold)

    def summary(*, linked: bool) -> Sheet:
        return replace(_summary(table, scores, linked=linked), own_note=note)

    return replace(summary(linked=False), refine=lambda: summary(linked=True))


def _summary(table: WordTable, scores: Mapping[str, Counts], *, linked: bool) -> Sheet:
    rows = []
    for name, counts in scores.items():
        title, correct, gold, system = _SUMMARY[name]
        faults = any_of(_INEXACT, differ("mwe.gold", "mwe.system")) if name == "Tagged" else _INEXACT
        rows.append(
            Row(
                {"key": title, **_cells(table, counts, correct, gold, system, linked=linked)},
                link_to(faults),
                MWE_MEASURES[name],
            )
        )
    columns = [
        Column(
            "key", "Measure", help="What is counted: whole expressions, their words, or their later words"
        ),
        Column("gold", "Gold", "count", "The gold's total"),
        Column("system", "System", "count", "The system's total"),
        Column("correct", "Correct", "count", "The hits"),
        *_RATES,
    ]
    return Sheet.of("Multiword expressions", columns, rows)


def mwe_category_sheet(table: WordTable) -> Sheet:
    listed = matched_expressions(table.comparison).listed
    outcomes = {
        (category, found): n for category, found, n in listed.group_by("category", "found").len().rows()
    }
    rows = []
    for category, scores in mwe_category_scores(table.comparison).items():
        gold, system = equals("mwe.gold", category), equals("mwe.system", category)
        hits = all_of(_EXACT, gold, system)
        cells = _cells(table, scores["Expressions"], hits, gold, system)
        for found in FOUND[1:]:
            query = all_of(equals("mwe.found", found), system if found == "spurious" else gold)
            cells[found] = _count(table, outcomes.get((category, found), 0), query)
        faults = link_to(any_of(gold, system), negate(hits))
        rows.append(Row({"key": category, "token_f1": scores["Tokens"].f1, **cells}, faults))
    columns = [
        Column(
            "key",
            "Category",
            help="The annotated category, or else the expression's part of speech or its relation",
        ),
        Column("gold", "Gold", "count", f"Gold expressions of this category; {_OPENS}"),
        Column("system", "System", "count", f"Predicted expressions of this category; {_OPENS}"),
        Column("correct", "Correct", "count", f"Expressions with the correct words and category; {_OPENS}"),
        *_RATES,
        Column("token_f1", "Token F1", "score", "F1 of the words shared within this category"),
        Column("partial", "Partial", "count", f"Gold expressions found with other words; {_OPENS}"),
        Column("missed", "Missed", "count", f"Gold expressions of which no word was found; {_OPENS}"),
        Column(
            "spurious",
            "Spurious",
            "count",
            f"Predicted expressions that share no word with a gold expression; {_OPENS}",
        ),
    ]
    sheet = Sheet.of("Multiword expressions by category", columns, rows)
    sheet = sheet.sorted("system", descending=True).sorted("gold", descending=True)
    top = sheet.head(_CHARTED)
    series = [top.series(rate.key, rate.title) for rate in _RATES[:2]]
    chart = Chart("bars", top.frame["key"].to_list(), series, "Category", "Percent")
    return replace(sheet, chart=chart) if rows else sheet


def _texts(frame: pl.DataFrame, side: Side) -> pl.DataFrame:
    """key and text, with an ellipsis for each gap."""
    members = frame.unique("key", maintain_order=True).select("key", "rows").explode("rows").drop_nulls()
    words = side.word[members["rows"].to_numpy()]
    gap = pl.when(pl.col("word").diff().over("key") > 1).then(pl.lit("… ")).otherwise(pl.lit(""))
    return (
        members.with_columns(word=words, form=side.annotated.words["form"].gather(words).cast(pl.String))
        .with_columns(text=gap + pl.col("form"))
        .group_by("key", maintain_order=True)
        .agg(pl.col("text").str.join(" "))
    )


def mwe_list_sheet(table: WordTable) -> Sheet:
    """The missed, spurious and partly found expressions, in the order of the text."""
    comparison = table.comparison
    matched = matched_expressions(comparison)
    predicted = _texts(matched.system, comparison.system)
    instead = (
        predicted.join(matched.overlaps, left_on="key", right_on="key_system", maintain_order="left")
        .group_by(key="key_right")
        .agg(pl.col("text").str.join("; "))
    )
    frame = (
        matched.listed.filter(pl.col("found") != "exact")
        .unique("key", keep="first", maintain_order=True)
        .join(_texts(matched.gold, comparison.gold).rename({"text": "gold"}), on="key", how="left")
        .join(pl.concat([instead, predicted]).unique("key").rename({"text": "system"}), on="key", how="left")
    )
    rows = frame["row"].to_numpy()
    sentence = comparison.sentence[rows]
    gold_position, system_position = (
        take(side.annotated.position, side.word[rows], 0) for side in (comparison.gold, comparison.system)
    )
    frame = frame.with_columns(
        pl.col("found", "category").cast(pl.String),
        sentence=optional(sentence + 1, sentence >= 0),
        sent_id=gather(sentence_names(table.gold), sentence),
        gold_position=gold_position,
        system_position=system_position,
    ).sort("sentence", "row", "key", nulls_last=True)

    def link(row: int) -> Link:
        place = equals_or_missing("sentence.number", frame["sentence"][row])
        if frame["found"][row] == "spurious":
            word = equals("system.position", frame["system_position"][row])
            return link_to(place, word, equals("mwe.found", "spurious"))
        return link_to(place, equals("gold.position", frame["gold_position"][row]))

    columns = [
        Column(
            "sentence", "Sentence", "count", "The number of the gold sentence; click to see the expression"
        ),
        Column("sent_id", "Sentence id", help="The sentence's sent_id, or else its number"),
        Column(
            "found",
            "Found",
            help="A gold expression is missed or partial; a predicted one is spurious if it overlaps "
            "no gold expression",
        ),
        Column("category", "Category", help="The gold's category, or the system's for a spurious expression"),
        Column("gold", "Gold", help="The words of the gold expression; … is a gap"),
        Column(
            "system",
            "System",
            help="The predicted expressions that share a word with it, or the spurious one",
        ),
    ]
    return Sheet("Missed, partly found and spurious expressions", columns, frame, row_links=link)
