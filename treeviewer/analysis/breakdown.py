"""Scores by the values of fields, as --by and the Factors tab give them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base import progress
from treeviewer.base.columns import Ints, Mask
from treeviewer.query.building import all_of, any_of, equals, has, link_to
from treeviewer.query.fields import FieldTable
from treeviewer.query.grouping import Grouping, GroupQuery, group_by
from treeviewer.query.link import Link
from treeviewer.query.syntax import Node
from treeviewer.query.word_table import SIDES, WordTable
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.counts import MEASURES, Measure, SidedCounts
from treeviewer.scoring.metrics import Scorer
from treeviewer.scoring.statistics.resampling import share_interval
from treeviewer.tables.sheets.sheet import Column

INTERVALS = 60
"""Only the largest groups get an interval, since each takes a bootstrap of its own."""


def is_sideless(table: FieldTable, name: str) -> bool:
    return table.find(name) is None and table.find(f"gold.{name}") is not None


def on_side(table: FieldTable, names: Sequence[str], side: str) -> list[str]:
    return [f"{side}.{name}" if is_sideless(table, name) else name for name in names]


def scored_gold_words(comparison: Comparison) -> int:
    """What the points lost are a share of. It is at least 1, so that it can be divided by."""
    return max(int(np.count_nonzero(comparison.scored & comparison.in_gold)), 1)


def grouped_measure(names: Sequence[str], measure: Measure) -> Measure:
    """What the groups of these fields have, within a selection that has this measure."""
    sides = {name.partition(".")[0] for name in names} & set(SIDES)
    if measure != "f1" or len(sides) != 1:
        return measure
    return "recall" if sides == {"gold"} else "precision"


def measurable(columns: Sequence[Column], measure: Measure) -> list[Column]:
    """Without the columns of the measures that a selection lacks."""
    lacking = tuple(name for name in MEASURES if measure not in ("f1", name))
    return [column for column in columns if not column.key.startswith(lacking)]


def percent_of(part: str, whole: str) -> pl.Expr:
    """From two columns of counts; missing over nothing."""
    return pl.when(pl.col(whole) > 0).then(100 * (pl.col(part) / pl.col(whole)))


class Population(Struct, frozen=True):
    """The rows of one total, and the query that tells them from the other rows of their table."""

    rows: Mask
    query: Node
    implied_by: str | None = None
    """A row with a value in a field whose name starts so meets the query anyway."""

    def find(self, group: GroupQuery, keys: Sequence[str | None]) -> Node:
        """The query for those of the rows that are in a group."""
        known = (name for name, key in zip(group.names, keys, strict=True) if key is not None)
        implied = self.implied_by and any(name.startswith(self.implied_by) for name in known)
        return group(keys) if implied else all_of(group(keys), self.query)


class Populations(Struct, frozen=True):
    """The rows that recall and precision are taken over."""

    gold: Population
    system: Population
    missing: Population
    """In text that the system file lacks. They count for the system too, under their gold values."""


class BreakdownSide(Struct, frozen=True):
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
        self, sentence: Ints, groups: pl.Series, sizes: pl.Series, seed: int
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
                result[at] = share_interval(2 * right, total + other_total, seed)
        return result


class SidedBreakdown(Struct, frozen=True):
    """Recall by the gold's value and precision by the system's."""

    gold: BreakdownSide
    system: BreakdownSide
    frame: pl.DataFrame
    """key and keys; for each side its total, hits and group; precision, recall and f1."""

    sides: Populations

    def gold_link(self, row: int, *narrowing: Node) -> Link:
        return link_to(self.sides.gold.find(self.gold.grouping.query, self._keys(row)), *narrowing)

    def system_link(self, row: int) -> Link:
        keys = self._keys(row)
        query = self.sides.system.find(self.system.grouping.query, keys)
        if self.sides.missing.rows.any():
            query = any_of(query, self.sides.missing.find(self.gold.grouping.query, keys))
        return link_to(query)

    def link(self, row: int) -> Link:
        """A group opens the gold's words with its value, or else the system's."""
        return self.gold_link(row) if self.frame["gold"][row] else self.system_link(row)

    def _keys(self, row: int) -> list[str | None]:
        keys: list[str | None] = self.frame["keys"][row].to_list()
        return keys

    def to_json(self) -> list[dict[str, Any]]:
        rows = self.frame.select(
            "key", "keys", "gold_correct", "gold", "system_correct", "system"
        ).iter_rows()
        return [{"key": key, "keys": keys, **SidedCounts(*counts).to_json()} for key, keys, *counts in rows]


def in_order(frame: pl.DataFrame, ordered: bool, size: pl.Expr) -> pl.DataFrame:
    """By the values' own order where they have one, and else the largest first."""
    return frame.sort("rank", "key") if ordered else frame.sort(size, "key", descending=[True, False])


class _WithMissing(FieldTable):
    """A table whose missing rows have the gold's values in the system's columns too."""

    def __init__(self, table: FieldTable, missing: Mask, names: Sequence[str]) -> None:
        super().__init__(table.fields.values())
        self._table, self._missing = table, pl.Series(missing)
        self._named = names

    def column(self, name: str) -> pl.Series:
        column = self._table.column(name)
        if not name.startswith("system.") or name in self._named:
            return column
        return self._table.column(name.replace("system", "gold", 1)).zip_with(self._missing, column)


def sided_breakdown(
    table: FieldTable, names: Sequence[str], sides: Populations, right: Mask
) -> SidedBreakdown:
    gold, missing = sides.gold.rows, sides.missing.rows
    system, filled = (
        sides.system.rows | missing,
        _WithMissing(table, missing, names) if missing.any() else table,
    )
    gold_side = BreakdownSide(
        group_by(table, on_side(table, names, "gold"), gold, both_sides=True), gold, right
    )
    system_side = BreakdownSide(
        group_by(filled, on_side(table, names, "system"), system, both_sides=True), system, right
    )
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
        .with_columns(
            precision=percent_of("system_correct", "system"), recall=percent_of("gold_correct", "gold")
        )
        .with_columns(f1=(2 * precision * recall / (precision + recall)).fill_nan(0))
    )
    frame = in_order(frame, gold_side.grouping.ordered or system_side.grouping.ordered, pl.col("gold"))
    return SidedBreakdown(gold_side, system_side, frame, sides)


def word_sides(table: WordTable, rows: Mask | None) -> Populations:
    comparison = table.comparison
    scored = comparison.scored if rows is None else comparison.scored & rows
    return Populations(
        Population(scored & comparison.in_gold, has("gold.form"), "gold."),
        Population(scored & (comparison.system.word >= 0), has("system.form"), "system."),
        Population(scored & comparison.missing, equals("missing", "true")),
    )


def groups_json(
    table: WordTable, scores: Scorer, names: Sequence[str], rows: Mask | None, measure: Measure = "f1"
) -> list[dict[str, Any]]:
    """The `groups` of `score --by`. `measure` is that of the selection."""
    if any(is_sideless(table, name) for name in names):
        groups = sided_breakdown(table, names, word_sides(table, rows), table.comparison.right).to_json()
        return [group | {name: None for name in MEASURES if measure not in ("f1", name)} for group in groups]
    grouping = group_by(table, names, table.comparison.scored if rows is None else rows)
    measure = grouped_measure(names, measure)
    counts = {name: scores.grouped(name, grouping.group, len(grouping), measure) for name in scores.names}
    frame = grouping.frame.with_row_index().with_columns(size=grouping.count(table.comparison.in_gold))
    return [
        {"key": key, "keys": keys, "metrics": {name: found[at].to_json() for name, found in counts.items()}}
        for at, key, keys in in_order(frame, grouping.ordered, pl.col("size"))
        .select("index", "key", "keys")
        .iter_rows()
    ]
