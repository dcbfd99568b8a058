"""Scores by the values of fields, as --by and the Factors tab give them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from treeviewer.base import progress
from treeviewer.base.columns import Ints, Mask
from treeviewer.measures.counts import SidedCounts
from treeviewer.measures.official import METRICS, Scorer
from treeviewer.measures.resampling import share_interval
from treeviewer.query.fields import FieldTable
from treeviewer.query.grouping import Grouping, group_by
from treeviewer.query.word_table import WordTable
from treeviewer.sheets.sheet import Link, PerRow

INTERVALS = 60
"""Only the largest groups get an interval, since each takes a bootstrap of its own."""


def is_sideless(table: FieldTable, name: str) -> bool:
    return table.find(name) is None and table.find(f"gold.{name}") is not None


def on_side(table: FieldTable, names: Sequence[str], side: str) -> list[str]:
    return [f"{side}.{name}" if is_sideless(table, name) else name for name in names]


def percent(part: str, whole: str) -> pl.Expr:
    return pl.when(pl.col(whole) > 0).then(100 * (pl.col(part) / pl.col(whole)))


@dataclass(frozen=True)
class BreakdownSide:
    """One side of a breakdown: its groups, and which rows count and are right."""

    grouping: Grouping
    counted: Mask
    right: Mask
    other_total: Mask | None = None
    """The rows of the other side's total, where the score is an F1."""

    def frame(self, side: str) -> pl.DataFrame:
        return self.grouping.frame.with_row_index(f"{side}_group").with_columns(
            pl.Series(side, self.grouping.count(self.counted)),
            pl.Series(f"{side}_correct", self.grouping.count(self.counted & self.right)),
        )

    def intervals(
        self, sentence: Ints, groups: pl.Series, sizes: pl.Series
    ) -> list[tuple[float, float] | None]:
        """The interval of the share that is right, for these groups in this order."""
        result: list[tuple[float, float] | None] = [None] * len(groups)
        sentences = int(sentence.max(initial=0)) + 1
        for at in progress.track(
            sizes.arg_sort(descending=True).head(INTERVALS).to_list(), "Finding intervals"
        ):
            if groups[at] is not None:
                rows = np.flatnonzero((self.grouping.group == groups[at]) & (sentence >= 0))
                other = self.counted if self.other_total is None else self.other_total
                right, total, other_total = (
                    np.bincount(sentence[rows[mask[rows]]], minlength=sentences)
                    for mask in (self.right, self.counted, other)
                )
                result[at] = share_interval(2 * right, total + other_total)
        return result


@dataclass(frozen=True)
class SidedBreakdown:
    """Recall by the gold's value and precision by the system's."""

    gold: BreakdownSide
    system: BreakdownSide
    frame: pl.DataFrame
    """key and keys; for each side its total, hits and group; precision, recall and f1."""

    def row_links(self) -> PerRow[Link]:
        """Each row opens the gold's words with its value, or else the system's."""
        gold, system = (side.grouping.query.links(self.frame["keys"]) for side in (self.gold, self.system))
        in_gold = self.frame["gold_group"].is_not_null()
        return lambda row: gold(row) if in_gold[row] else system(row)

    def to_json(self) -> list[dict[str, Any]]:
        rows = self.frame.select(
            "key", "keys", "gold_correct", "gold", "system_correct", "system"
        ).iter_rows()
        return [{"key": key, "keys": keys, **SidedCounts(*counts).to_json()} for key, keys, *counts in rows]


def in_order(frame: pl.DataFrame, ordered: bool, size: pl.Expr) -> pl.DataFrame:
    """By the values' own order where they have one, and else the largest first."""
    return frame.sort("rank", "key") if ordered else frame.sort(size, "key", descending=[True, False])


def sided_breakdown(
    table: FieldTable, names: Sequence[str], gold: Mask, system: Mask, right: Mask
) -> SidedBreakdown:
    gold_side = BreakdownSide(group_by(table, on_side(table, names, "gold"), gold), gold, right)
    system_side = BreakdownSide(group_by(table, on_side(table, names, "system"), system), system, right)
    precision, recall = (pl.col(name).fill_null(0) for name in ("precision", "recall"))
    identity = pl.col("keys").list.eval(pl.element().fill_null("\n")).list.join("\t").alias("identity")
    frames = (
        side.frame(name).with_columns(identity)
        for side, name in ((gold_side, "gold"), (system_side, "system"))
    )
    frame = (
        next(frames)
        .join(next(frames), on="identity", how="full", suffix="_system")
        .with_columns(
            *(pl.coalesce(name, f"{name}_system") for name in ("key", "keys", "rank")),
            pl.col("gold", "gold_correct", "system", "system_correct").fill_null(0),
        )
        .with_columns(precision=percent("system_correct", "system"), recall=percent("gold_correct", "gold"))
        .with_columns(f1=(2 * precision * recall / (precision + recall)).fill_nan(0))
    )
    return SidedBreakdown(gold_side, system_side, in_order(frame, gold_side.grouping.ordered, pl.col("gold")))


def word_sides(table: WordTable, rows: Mask | None) -> tuple[Mask, Mask]:
    """The scored rows that have a gold word, and those that have a system word."""
    comparison = table.comparison
    scored = comparison.scored if rows is None else comparison.scored & rows
    return scored & comparison.in_gold, scored & (comparison.system.word >= 0)


def groups_json(
    table: WordTable, scores: Scorer, names: Sequence[str], rows: Mask | None
) -> list[dict[str, Any]]:
    """The `groups` of `score --by`."""
    if any(is_sideless(table, name) for name in names):
        return sided_breakdown(table, names, *word_sides(table, rows), table.comparison.right).to_json()
    grouping = group_by(table, names, table.comparison.scored if rows is None else rows)
    counts = {name: scores.grouped(name, grouping.group, len(grouping)) for name in METRICS}
    frame = grouping.frame.with_row_index().with_columns(size=grouping.count(table.comparison.in_gold))
    return [
        {"key": key, "keys": keys, "metrics": {name: found[at].to_json() for name, found in counts.items()}}
        for at, key, keys in in_order(frame, grouping.ordered, pl.col("size"))
        .select("index", "key", "keys")
        .iter_rows()
    ]
