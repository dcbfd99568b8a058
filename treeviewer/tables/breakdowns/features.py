"""The table of the part of speech and each morphological feature."""

import re

from treeviewer.analysis.features import POS, FeatureScore, column_of, feature_scores
from treeviewer.base.columns import Mask
from treeviewer.query.building import (
    all_of,
    any_of,
    differ,
    equals,
    has,
    link_to,
    negate,
    same,
)
from treeviewer.query.link import Link
from treeviewer.query.syntax import Node
from treeviewer.query.word_table import WordTable
from treeviewer.scoring.lacking import columns_note
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet

_QUERYABLE = re.compile(r"""[^\s()=!<>~,"']+""")
_COLUMNS = [
    Column("key", "Attribute", help="The part of speech, or a feature that either file has"),
    Column(
        "all",
        "All",
        "score",
        "The share of all gold words where the values match or both are empty. Click to see the other words",
    ),
    Column(
        "non_null",
        "Non-null",
        "score",
        "The share of words with a gold value where the values match. Click to see the other words",
    ),
    Column("gold", "Gold", "count", "Scored words that have a value in the gold"),
    Column("confused", "Wrong value", "count", "Scored words to which the system gives a different value"),
    Column("missed", "Missed", "count", "Scored words with a value in the gold only, unaligned ones too"),
    Column("spurious", "Spurious", "count", "Scored, aligned words with a value in the system's output only"),
]


def _fields(name: str) -> tuple[str, str]:
    field = "upos" if name == POS else "feats." + (POS if name == f"feats.{POS}" else name)
    return f"gold.{field}", f"system.{field}"


def feature_link(name: str) -> Link | None:
    """To the words whose gold value the system lacks."""
    gold, system = _fields(name)
    return link_to(has(gold), negate(same(gold, system))) if _QUERYABLE.fullmatch(name) else None


def _row(name: str, score: FeatureScore, counts: FeatureScore) -> Row:
    gold, system = _fields(name)
    wrong = all_of(has(gold), negate(same(gold, system)))
    spurious = all_of(has("gold.form"), negate(has(gold)), has(system))
    unaligned = all_of(has("gold.form"), equals("error", "unaligned"))

    def link(*queries: Node) -> Link | None:
        return link_to(*queries) if _QUERYABLE.fullmatch(name) else None

    cells = {
        "key": Cell(name),
        "all": Cell(score.all),
        "non_null": Cell(score.non_null, link(wrong)),
        "gold": Cell(counts.gold, link(has(gold))),
        "confused": Cell(counts.confused, link(differ(gold, system))),
        "missed": Cell(counts.gold - counts.correct - counts.confused, link(has(gold), negate(has(system)))),
        "spurious": Cell(counts.spurious, link(spurious)),
    }
    return Row(cells, link(wrong if name == POS else any_of(wrong, spurious, unaligned)))


def feature_sheet(
    table: WordTable, rows: Mask | None = None, system: str = "The system", gold: str = "the gold"
) -> Sheet:
    comparison = table.comparison
    scores = feature_scores(table, rows)
    # Queries see scored words only, and a count must be what its query finds.
    hidden = comparison.kept & ~comparison.scored & (True if rows is None else rows)
    seen = (
        feature_scores(table, comparison.scored & (True if rows is None else rows))
        if hidden.any()
        else scores
    )
    unseen = FeatureScore(0, 0, 0, 0, 0, 0)
    note = columns_note(comparison, system, set(map(column_of, scores)), gold)
    attributes = (_row(name, score, seen.get(name, unseen)) for name, score in scores.items())
    if hidden.any():
        note += " The accuracies include the words that the attachment scores leave out; the counts do not."
    return Sheet.of("Tags and features", _COLUMNS, attributes, note=note.strip())
