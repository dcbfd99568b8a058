"""Sorting a table's rows into groups by their fields, each with the query that finds it again."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from treeviewer.base.columns import VALUE, Ints, Mask, distinct, holds
from treeviewer.query.fields import FieldTable
from treeviewer.query.syntax import PLAIN_VALUE

NONE = "(none)"
KEY_JOINT = " / "


@dataclass(frozen=True)
class Grouping:
    group: Ints
    """Each row's group, or -1."""
    frame: pl.DataFrame
    """For each group: key (as shown), keys (one for each field, missing where the value is), query, rank."""
    ordered: bool
    """Whether the values have an order of their own, which `rank` gives."""

    def __len__(self) -> int:
        return self.frame.height

    def count(self, rows: Mask) -> Ints:
        return np.bincount((self.group + 1) * rows, minlength=len(self) + 1)[1:]


def term(name: str, value: pl.Expr) -> pl.Expr:
    """The query term that finds a value, for a whole column of values."""
    escaped = value.str.replace_all("\\", "\\\\", literal=True).str.replace_all('"', '\\"', literal=True)
    quoted = pl.when(value.str.contains(PLAIN_VALUE)).then(value).otherwise('"' + escaped + '"')
    return (f"{name}=" + quoted).fill_null(f"not has({name})")


def group_by(table: FieldTable, names: Sequence[str], rows: Mask) -> Grouping:
    chosen = np.flatnonzero(rows)
    combined: Ints = np.zeros(len(chosen), np.int64)
    size = 1
    parts = []
    for name in names:
        values, slots, rank = _values(table, name)
        slots = slots.take(chosen)
        size, combined = _compact(combined * len(values) + slots if size > 1 else slots, size * len(values))
        parts.append((values, slots, rank))
    example = np.zeros(size, np.int64)
    example[combined] = np.arange(len(chosen))
    keys = pl.DataFrame(
        {str(at): values.gather(slots[example]) for at, (values, slots, _) in enumerate(parts)}
    )
    ranks = [rank.gather(slots[example]).alias(str(at)) for at, (_, slots, rank) in enumerate(parts)]
    frame = keys.select(
        key=pl.concat_str(pl.all().fill_null(NONE), separator=KEY_JOINT),
        keys=pl.concat_list(pl.all()),
        query=pl.concat_str(
            (_term(table, name, pl.col(str(at))) for at, name in enumerate(names)), separator=" "
        ),
        rank=pl.DataFrame(ranks).to_struct(),
    )
    group = np.full(len(rows), -1, np.int32)
    group[chosen] = combined
    return Grouping(
        group, frame, all(table.field(name).numeric or table.field(name).values for name in names)
    )


def _compact(numbers: Ints, bound: int) -> tuple[int, Ints]:
    """The numbers counted anew from 0, without those that do not occur."""
    if bound > 4 * len(numbers) + 1000:
        used, inverse = np.unique(numbers, return_inverse=True)
        return len(used), inverse
    occurs = np.zeros(bound, bool)
    occurs[numbers] = True
    return int(occurs.sum()), (np.cumsum(occurs) - 1).take(numbers)


def _root_field(table: FieldTable, name: str) -> str | None:
    """The field that finds `name=root`, where a number has that bucket beside its values."""
    entry = table.field(name)
    sibling = entry.numeric and entry.instead and entry.instead("root")
    return f"{name.rpartition('.')[0]}.{sibling}" if sibling else None


def _term(table: FieldTable, name: str, value: pl.Expr) -> pl.Expr:
    if _root_field(table, name) is None:
        return term(name, value)
    return (
        pl.when(value.is_null()).then(pl.lit(f"not has({name}) not {name}=root")).otherwise(term(name, value))
    )


def _values(table: FieldTable, name: str) -> tuple[pl.Series, Ints, pl.Series]:
    """A field's distinct values, each row's place among them, and a number by which they sort."""
    column, entry = table.column(name), table.field(name)
    if entry.numeric:
        if sibling := _root_field(table, name):
            column = column.cast(pl.Int32).set(pl.Series(holds(table.column(sibling), VALUE == "root")), -1)
        numbers = column.unique().sort()
        texts = numbers.cast(pl.String).replace("-1", "root") if sibling else numbers.cast(pl.String)
        return texts, numbers.search_sorted(column).to_numpy(), numbers.cast(pl.Float64).fill_null(np.inf)
    values, slots = distinct(column)
    if entry.values:
        rank = values.replace_strict(
            entry.values, range(len(entry.values)), default=None, return_dtype=pl.Float64
        )
    else:
        rank = pl.zeros(len(values), eager=True)
    return values, slots, rank.fill_null(np.inf)
