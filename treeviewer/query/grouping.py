"""Sorting a table's rows into groups by their fields, each with the query that finds it again."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base.columns import VALUE, Ints, Mask, distinct, distinct_values, holds
from treeviewer.query.building import (
    all_of,
    equals,
    equals_or_missing,
    equals_whole,
    link_to,
    negate,
)
from treeviewer.query.fields import FieldTable, beside
from treeviewer.query.link import Link
from treeviewer.query.numbers import Bin, bins_for, contrary_text, parsed
from treeviewer.query.syntax import Node

NONE = "(none)"
KEY_JOINT = " / "


class GroupQuery(Struct, frozen=True):
    """Makes the query that finds a group from the group's keys."""

    names: tuple[str, ...]
    with_root: frozenset[str]
    """The numeric fields that have the bucket `root` beside their values."""
    bins: Mapping[str, Sequence[Bin]]
    """For the fields whose many numbers are pooled."""
    listed: frozenset[tuple[str, str]]
    """Each field with a value that `=` also finds in other groups: Rel in Int,Rel, or obl in obl:tmod."""

    def __call__(self, keys: Iterable[str | None]) -> Node:
        terms = []
        for name, key in zip(self.names, keys, strict=True):
            pooled = next((one for one in self.bins.get(name, ()) if one.key == key), None)
            if key is not None and (name, key) in self.listed:
                terms.append(equals_whole(name, key))
            else:
                terms.append(pooled.query(name) if pooled else equals_or_missing(name, key))
            if key is None and name in self.with_root:
                terms.append(negate(equals(name, "root")))
        return all_of(*terms)

    def links(self, keys: pl.Series, *narrowing: Node) -> Callable[[int], Link]:
        """The links for a column of groups' keys."""
        return lambda row: link_to(self(keys[row]), *narrowing)


class Grouping(Struct, frozen=True):
    group: Ints
    """Each row's group, or -1."""
    frame: pl.DataFrame
    """For each group: key (as shown), keys (one for each field, missing where the value is) and rank."""
    ordered: bool
    """Whether the values have an order of their own, which `rank` gives."""
    query: GroupQuery

    def __len__(self) -> int:
        return self.frame.height

    def count(self, rows: Mask) -> Ints:
        return np.bincount((self.group + 1) * rows, minlength=len(self) + 1)[1:]


def group_by(table: FieldTable, names: Sequence[str], rows: Mask, *, both_sides: bool = False) -> Grouping:
    """With `both_sides`, a field of the gold and the same field of the system get the same bins."""
    bins = {name: _bins(table, name, both_sides) for name in names if table.field(name).may_be_numeric}
    chosen = np.flatnonzero(rows)
    combined: Ints = np.zeros(len(chosen), np.int64)
    size = 1
    parts = []
    for name in names:
        values, slots, rank = (
            _numbers(table.column(name), bins[name]) if name in bins else _values(table, name)
        )
        slots = slots.take(chosen).astype(np.intp)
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
        rank=pl.DataFrame(ranks).to_struct(),
    )
    group = np.full(len(rows), -1, np.int32)
    group[chosen] = combined
    ordered = all(
        table.field(name).numeric or table.field(name).values or (name in bins and rank.is_finite().any())
        for name, (_, _, rank) in zip(names, parts, strict=True)
    )
    with_root = frozenset(name for name in names if _root_field(table, name))
    listed = frozenset((name, value) for name in names for value in _listed_values(table, name))
    return Grouping(group, frame, ordered, GroupQuery(tuple(names), with_root, bins, listed))


def _listed_values(table: FieldTable, name: str) -> list[str]:
    entry = table.field(name)
    if not (entry.several_values or entry.with_subtypes):
        return []
    cells = distinct_values(table.whole_column(name)).drop_nulls()
    if entry.with_subtypes:
        return [cell[:at] for cell in cells for at, letter in enumerate(cell) if letter == ":"]
    return [value for cell in cells if "," in cell for value in cell.split(",")]


def _compact(numbers: Ints, bound: int) -> tuple[int, Ints]:
    """The numbers counted anew from 0, without those that do not occur."""
    if bound > 4 * len(numbers) + 1000:
        used, inverse = np.unique(numbers, return_inverse=True)
        return len(used), inverse
    occurs = np.bincount(numbers, minlength=bound) > 0
    return int(occurs.sum()), numbers if occurs.all() else (np.cumsum(occurs) - 1).take(numbers)


def _root_field(table: FieldTable, name: str) -> str | None:
    """The field that finds `name=root`, where a number has that bucket beside its values."""
    entry = table.field(name)
    sibling = entry.numeric and entry.instead and entry.instead("root")
    return beside(name, sibling) if sibling else None


def _bins(table: FieldTable, name: str, both_sides: bool) -> list[Bin]:
    names = [f"{side}.{name.partition('.')[2]}" for side in ("gold", "system")] if both_sides else [name]
    return bins_for([table.column(one) for one in names])


def _numbers(column: pl.Series, bins: Sequence[Bin]) -> tuple[pl.Series, Ints, pl.Series]:
    """As `_values`, for text that may be numbers. What is no finite number keeps a group of its own."""
    values, slots = distinct(column)
    if contrary_text(values) is not None:
        return values, slots, pl.repeat(np.inf, len(values), eager=True)
    numbers = parsed(values).fill_null(np.inf).to_numpy()
    if not bins:
        return values, slots, pl.Series(numbers)
    lows, finite = np.array([one.low for one in bins]), np.isfinite(numbers)
    place = np.where(finite, np.searchsorted(lows, numbers, "right") - 1, len(bins) + np.cumsum(~finite) - 1)
    keys = pl.concat([pl.Series([one.key for one in bins]), values.filter(~finite)])
    return keys, place.take(slots), pl.Series(np.concatenate([lows, numbers[~finite]]))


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
