"""Scores by the values of fields. One count serves a system's table, systems side by side, and JSON."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base import progress
from treeviewer.base.columns import Ints, Mask
from treeviewer.base.records import replace
from treeviewer.query.building import all_of, any_of, equals, has, link_to
from treeviewer.query.fields import FieldTable
from treeviewer.query.grouping import Grouping, GroupQuery, group_by
from treeviewer.query.link import Link
from treeviewer.query.syntax import Node
from treeviewer.query.word_table import SIDES, WordTable
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.counts import MEASURES, Measure, SidedCounts
from treeviewer.scoring.metrics import Scorer
from treeviewer.scoring.statistics.keyed import Entries, Interval, Shares
from treeviewer.scoring.statistics.resampling import share_interval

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


def lacking_measures(measure: Measure) -> tuple[str, ...]:
    """A selection that has only a recall or a precision lacks the other two measures."""
    return tuple(name for name in MEASURES if measure not in ("f1", name))


def percent_of(part: str, whole: str) -> pl.Expr:
    """From two columns of counts; missing over nothing."""
    return pl.when(pl.col(whole) > 0).then(100 * (pl.col(part) / pl.col(whole)))


def with_measures(counts: pl.DataFrame) -> pl.DataFrame:
    """Precision, recall and F1, from each side's hits and total."""
    precision, recall = (pl.col(name).fill_null(0) for name in ("precision", "recall"))
    f1 = (2 * precision * recall / (precision + recall)).fill_nan(0)
    return counts.with_columns(
        precision=percent_of("system_correct", "system_total"),
        recall=percent_of("gold_correct", "gold_total"),
    ).with_columns(f1=pl.when(pl.col("gold_total") + pl.col("system_total") > 0).then(f1))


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
    """The rows of the gold's total or of the system's, and the groups that they are in."""

    group: Ints
    """For each row of the table, its group's place in the breakdown, or -1."""
    counted: Mask
    population: Population
    query: GroupQuery


class Breakdown(Struct, frozen=True):
    """The rows of one system's table, grouped by the values of some fields."""

    frame: pl.DataFrame
    """For each group: key, keys and rank, and the totals `gold` and `system`."""
    ordered: bool
    """Whether the values have an order of their own."""
    gold: BreakdownSide
    system: BreakdownSide
    missing: Population | None = None
    """Only a sided breakdown has it. There, recall is by the gold's value and precision by the system's."""

    @property
    def is_sided(self) -> bool:
        return self.missing is not None

    def count(self, rows: Mask, side: BreakdownSide | None = None) -> Ints:
        """How many of these rows each group has on a side, by default the gold's."""
        return np.bincount(((side or self.gold).group + 1) * rows, minlength=self.frame.height + 1)[1:]

    def sizes(self, measure: Measure) -> pl.Series:
        return self.frame["system" if measure == "precision" else "gold"]

    def shares(self, sentence: Ints, right: Mask, measure: Measure) -> Shares:
        """Each group's counts by sentence. With one total taken twice, F1 is the recall or the precision."""
        if self.is_sided and measure == "f1":
            return [*self.shares(sentence, right, "recall"), *self.shares(sentence, right, "precision")]
        first = self.system if measure == "precision" else self.gold
        second = self.gold if measure == "recall" else self.system
        whole = first.counted.astype(np.int8) + second.counted
        return [
            Entries.of(sentence, first.group, right, 2),
            Entries.of(sentence, first.group, whole > 0, whole),
        ]

    def scores(self, right: Mask) -> pl.DataFrame:
        """The frame of a sided breakdown, with each side's hits, precision, recall and f1."""
        hits = self.frame.with_columns(
            gold_correct=self.count(right),
            gold_total="gold",
            system_correct=self.count(right, self.system),
            system_total="system",
        )
        return with_measures(hits)

    def intervals(self, sentence: Ints, right: Mask, measure: Measure, seed: int) -> list[Interval]:
        part, whole = self.shares(sentence, right, measure)
        sentences = int(sentence.max(initial=0)) + 1

        def by_sentence(entries: Entries, group: int) -> Ints:
            chosen = np.flatnonzero((entries.key == group) & (entries.sentence >= 0))
            return np.bincount(entries.sentence[chosen], entries.amount[chosen], sentences).astype(np.int64)

        result: list[Interval] = [None] * self.frame.height
        largest = self.sizes(measure).arg_sort(descending=True).head(INTERVALS).to_list()
        for group in progress.track(largest, "Finding intervals"):
            if (total := by_sentence(whole, group)).any():
                result[group] = share_interval(by_sentence(part, group), total, seed)
        return result

    def gold_links(self, *narrowing: Node) -> Callable[[int], Link]:
        return lambda group: link_to(self._find(self.gold, group), *narrowing)

    def system_link(self, group: int) -> Link:
        query = self._find(self.system, group)
        if self.missing and self.missing.rows.any():
            query = any_of(query, self._find(replace(self.gold, population=self.missing), group))
        return link_to(query)

    def link(self, group: int) -> Link:
        """A group opens the gold's words with its value, or else the system's."""
        return self.gold_links()(group) if self.frame["gold"][group] else self.system_link(group)

    def _find(self, side: BreakdownSide, group: int) -> Node:
        return side.population.find(side.query, self.frame["keys"][group].to_list())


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


def _side(grouping: Grouping, groups: pl.Series, counted: Mask, population: Population) -> BreakdownSide:
    """`groups` has the grouping's groups in the order of the breakdown, and is empty where it lacks one."""
    place = np.full(len(grouping) + 1, -1, np.int32)
    place[groups.drop_nulls().to_numpy()] = groups.is_not_null().arg_true().to_numpy()
    return BreakdownSide(place[grouping.group], counted, population, grouping.query)


def sided_breakdown(table: FieldTable, names: Sequence[str], sides: Populations) -> Breakdown:
    in_gold, missing = sides.gold.rows, sides.missing.rows
    in_system = sides.system.rows | missing
    filled = _WithMissing(table, missing, names) if missing.any() else table
    gold = group_by(table, on_side(table, names, "gold"), in_gold, both_sides=True)
    system = group_by(filled, on_side(table, names, "system"), in_system, both_sides=True)
    identity = pl.col("keys").list.eval(pl.element().fill_null("\n")).list.join("\t")
    frame = (
        gold.frame.with_row_index()
        .with_columns(gold=gold.count(in_gold), identity=identity)
        .join(
            system.frame.with_row_index().with_columns(system=system.count(in_system), identity=identity),
            on="identity",
            how="full",
            suffix="_system",
        )
        .with_columns(
            *(pl.coalesce(name, f"{name}_system") for name in ("key", "keys", "rank")),
            pl.col("gold", "system").fill_null(0),
        )
    )
    ordered = gold.ordered or system.ordered
    frame = in_order(frame, ordered, pl.col("gold"))
    return Breakdown(
        frame,
        ordered,
        _side(gold, frame["index"], in_gold, sides.gold),
        _side(system, frame["index_system"], in_system, sides.system),
        sides.missing,
    )


def word_sides(table: WordTable, rows: Mask | None) -> Populations:
    comparison = table.comparison
    scored = comparison.scored if rows is None else comparison.scored & rows
    in_system, missing = scored & (comparison.system.word >= 0), equals("missing", "true")
    if (sides := table.relation_rows) is not None:
        gold, system = map(table.relation.term, SIDES)
        return Populations(
            Population(scored & sides.gold, gold),
            Population(in_system & sides.system, system),
            Population(scored & sides.gold & comparison.missing, missing),
        )
    return Populations(
        Population(scored & comparison.in_gold, has("gold.form"), "gold."),
        Population(in_system, has("system.form"), "system."),
        Population(scored & comparison.missing, missing),
    )


def word_breakdown(
    table: WordTable, names: Sequence[str], rows: Mask | None, measure: Measure = "f1"
) -> Breakdown:
    """It is sided where a field has no side. Otherwise it has only the words that the measure counts."""
    comparison, sides = table.comparison, word_sides(table, rows)
    if any(is_sideless(table, name) for name in names):
        return sided_breakdown(table, names, sides)
    everything = Population(comparison.scored if rows is None else rows, all_of())
    words = {"recall": sides.gold, "precision": sides.system, "f1": everything}[measure]
    grouping = group_by(table, names, words.rows)
    in_gold, in_system = sides.gold.rows, sides.system.rows | sides.missing.rows
    frame = grouping.frame.with_row_index().with_columns(
        gold=grouping.count(in_gold), system=grouping.count(in_system)
    )
    frame = in_order(frame, grouping.ordered, pl.col("system" if measure == "precision" else "gold"))
    gold = _side(grouping, frame["index"], in_gold, words)
    return Breakdown(frame, grouping.ordered, gold, replace(gold, counted=in_system))


def groups_json(
    breakdown: Breakdown, right: Mask, scores: Scorer, names: Sequence[str], measure: Measure = "f1"
) -> list[dict[str, Any]]:
    """The `groups` of `score --by`. `measure` is that of the selection."""
    groups = breakdown.frame.select("key", "keys").to_dicts()
    if breakdown.is_sided:
        totals = breakdown.scores(right)["gold_correct", "gold_total", "system_correct", "system_total"]
        lacking = dict.fromkeys(lacking_measures(measure))
        return [
            group | SidedCounts(*counts).to_json() | lacking
            for group, counts in zip(groups, totals.rows(), strict=True)
        ]
    measure = grouped_measure(names, measure)
    metrics = {
        name: scores.grouped(name, breakdown.gold.group, len(groups), measure) for name in scores.names
    }
    return [
        group | {"metrics": {name: counts[at].to_json() for name, counts in metrics.items()}}
        for at, group in enumerate(groups)
    ]
