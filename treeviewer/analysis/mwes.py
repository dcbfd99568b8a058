"""The multiword expressions that a system found, missed or made up, as fields."""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl

from treeviewer.base.columns import dictionary, gather
from treeviewer.base.lazy import lazy
from treeviewer.query.fields import Field
from treeviewer.query.word_table import WordTable
from treeviewer.scoring import cache
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.measures.mwe_recognition import (
    expressions,
    overlaps,
)

FOUND = ("exact", "partial", "missed", "spurious")


class MatchedExpressions:
    """Each side's expressions, with their outcomes and the one row that stands for each."""

    def __init__(self, comparison: Comparison) -> None:
        gold, system = expressions(comparison, "gold"), expressions(comparison, "system")
        self.overlaps = overlaps(gold, system)
        # A scored word, since queries see no other, and one that no other expression needs. The choice
        # depends on the words alone, so that an exact match has the same row on both sides.
        gold_uses, system_uses = (
            np.bincount(frame["rows"].explode().drop_nulls().to_numpy(), minlength=len(comparison))
            for frame in (gold, system)
        )
        self._cost = np.maximum(gold_uses, system_uses) + ~comparison.scored * (gold.height + system.height)
        self.gold = self._judged(gold, system["key"], self.overlaps["key"], "missed")
        self.system = self._judged(system, gold["key"], self.overlaps["key_system"], "spurious")

    def _judged(self, frame: pl.DataFrame, others: pl.Series, touched: pl.Series, alone: str) -> pl.DataFrame:
        members = frame.select("key", row="rows").explode("row").drop_nulls()
        anchors = members.with_columns(cost=self._cost[members["row"].to_numpy()]).sort("cost", "row")
        found = (
            pl.when(pl.col("key").is_in(others.implode()))
            .then(pl.lit("exact"))
            .when(pl.col("key").is_in(touched.implode()))
            .then(pl.lit("partial"))
            .otherwise(pl.lit(alone))
        )
        return frame.join(anchors.unique("key", keep="first"), on="key", maintain_order="left").with_columns(
            pl.col("category").cast(dictionary("mwe")),
            found=found.cast(pl.Enum(FOUND)),
            size=pl.col("rows").list.len(),
        )

    @lazy
    def listed(self) -> pl.DataFrame:
        """The gold expressions, and the system's that touch none of them."""
        return pl.concat([self.gold, self.system.filter(pl.col("found") == "spurious")])


@cache.per_comparison
def matched_expressions(comparison: Comparison) -> MatchedExpressions:
    return MatchedExpressions(comparison)


def _field(
    name: str, help: str, of: Callable[[MatchedExpressions], pl.DataFrame], column: str, **more: Any
) -> Field[WordTable]:
    def compute(table: WordTable, _: str) -> pl.Series:
        frame = of(matched_expressions(table.comparison))
        rows, firsts = np.unique(frame["row"].to_numpy(), return_index=True)
        return frame[column].clear(len(table.comparison)).scatter(rows, gather(frame[column], firsts))

    return Field(f"mwe.{name}", help, compute, uses_system=True, **more)


MWE_FIELDS: list[Field[WordTable]] = [
    _field(
        "found",
        "On one word per MWE: exact, partial, missed or spurious",
        lambda matched: matched.listed,
        "found",
        values=FOUND,
    ),
    _field(
        "size",
        "On one word per MWE: its length",
        lambda matched: matched.listed,
        "size",
        numeric=True,
    ),
    _field("gold", "On one word per gold MWE: its category", lambda matched: matched.gold, "category"),
    _field(
        "system",
        "On one word per predicted MWE: its category",
        lambda matched: matched.system,
        "category",
    ),
]
