"""The words that a query matches, right or wrong: listed in their context, or counted by fields."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from treeviewer.analysis.breakdown import in_order, on_side
from treeviewer.base.columns import Ints, gather
from treeviewer.base.errors import TreeviewerError, counted
from treeviewer.base.records import replace
from treeviewer.query.building import has
from treeviewer.query.grouping import group_by
from treeviewer.query.selection import select
from treeviewer.query.syntax import named_in, parse, unparse
from treeviewer.query.titles import fields_title
from treeviewer.query.word_fields import is_about_empty_nodes
from treeviewer.scoring.comparison import Side
from treeviewer.tables.listings import errors_json, in_text_order
from treeviewer.tables.sheets.sheet import Column, Sheet
from treeviewer.tables.word_lists import ERROR, GOLD_ARC, PLACE, SYSTEM_ARC, WORD, word_list
from treeviewer.workspace.evaluation import Evaluation

CONTEXT_WORDS = 5
_OF_A_SYSTEM = ("system", "error", "cause", "knockon", "mistake")


class Matches:
    def __init__(self, evaluation: Evaluation, query: str, by: Sequence[str] = ()) -> None:
        """In `by`, a field with no side is the gold's."""
        self.evaluation, self.query, self.by = evaluation, query, on_side(evaluation, by, "gold")
        for name in (*named_in(query), *by) if evaluation.is_alone else ():
            if name.partition(".")[0] in _OF_A_SYSTEM:
                raise TreeviewerError(
                    f"{name} needs a system file. The fields of a treebank alone start with gold."
                )
        selection = evaluation.select(query)
        self.rows = in_text_order(evaluation, selection.rows)
        self.sentences = int(np.count_nonzero(selection.per_sentence))

    def sheet(self, top: int | None = None) -> Sheet:
        return self._counts(top) if self.by else self._words(top)

    def to_json(self, top: int | None = None) -> dict[str, Any]:
        evaluation, rows = self.evaluation, self.rows[:top]
        dropped = _OF_A_SYSTEM if evaluation.is_alone else ()
        words = [
            {key: value for key, value in word.items() if key not in dropped} | context
            for word, context in zip(
                errors_json(evaluation, rows), _contexts(evaluation, rows).iter_rows(named=True), strict=True
            )
        ]
        system = None if evaluation.is_alone else evaluation.name
        document = {"system": system, "matches": len(self.rows), "sentences": self.sentences, "words": words}
        if not self.by:
            return document
        return document | {
            "groups": self._counts(top).frame.select("key", "keys", "count", "share").to_dicts()
        }

    def _sheet_title(self) -> str:
        of = "" if self.evaluation.is_alone else f" with {self.evaluation.name}"
        return f"Matches{of}: {counted(len(self.rows), 'word')} in {counted(self.sentences, 'sentence')}"

    def _words(self, top: int | None) -> Sheet:
        evaluation, rows = self.evaluation, self.rows[:top]
        columns = [*PLACE, Column("left", "Before"), WORD]
        if is_about_empty_nodes(self.query):
            columns.append(Column("gold.empty_form", "Empty node"))
        columns.append(Column("right", "After"))
        if evaluation.is_alone:
            columns += [Column("gold.head.form", "Head"), Column("gold.deprel", "Relation")]
        else:
            columns += [*GOLD_ARC, *SYSTEM_ARC, ERROR]
        sheet = word_list(
            evaluation, rows, self._sheet_title(), columns, **_contexts(evaluation, rows).to_dict()
        )
        return replace(sheet, cut_from=len(self.rows))

    def _counts(self, top: int | None) -> Sheet:
        evaluation = self.evaluation
        queries = [self.query, *(unparse(has(name)) for name in self.by if "role" in name.split("."))]
        of_roles = any(map(evaluation.is_about_roles, queries))
        table = evaluation.roles if of_roles else evaluation
        rows = select(table, self.query)
        grouping = group_by(table, self.by, rows)
        frame = in_order(
            grouping.frame.with_columns(count=grouping.count(rows)), grouping.ordered, pl.col("count")
        )
        frame = frame.with_columns(share=100 * pl.col("count") / pl.col("count").sum())
        columns = [
            Column("key", fields_title(self.by)),
            Column(
                "count",
                "Arguments" if of_roles else "Words",
                "count",
                "The matches with this value",
                bar=True,
            ),
            Column("share", "Share", "score", "These matches as a percentage of all matches"),
        ]
        links = grouping.query.links(frame["keys"], parse(self.query))
        return Sheet(self._sheet_title(), columns, frame, row_links=links).top(top)


def _contexts(evaluation: Evaluation, rows: Ints) -> pl.DataFrame:
    """left, form and right: from the gold, or for a word that only the system has, from the system."""
    comparison = evaluation.comparison
    in_gold = comparison.in_gold[rows]
    both = pl.concat([_context(comparison.gold, rows[in_gold]), _context(comparison.system, rows[~in_gold])])
    return both[np.argsort(np.argsort(~in_gold, kind="stable"))]


def _context(side: Side, rows: Ints) -> pl.DataFrame:
    treebank, word = side.annotated, side.word[rows]
    sentence = treebank.sentence[word]
    start, end = treebank.starts[sentence], treebank.starts[sentence + 1]

    def forms(first: int, last: int) -> pl.Expr:
        others = (word + offset for offset in range(first, last + 1))
        columns = (
            gather(treebank.words["form"], np.where((start <= other) & (other < end), other, -1))
            for other in others
        )
        return pl.concat_str(
            [pl.lit(one.cast(pl.String)) for one in columns], separator=" ", ignore_nulls=True
        )

    return pl.select(left=forms(-CONTEXT_WORDS, -1), form=forms(0, 0), right=forms(1, CONTEXT_WORDS))
