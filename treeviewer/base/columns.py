"""Helpers for text columns, which are stored as codes into shared dictionaries."""

from functools import cache
from typing import Any, TypeVar, cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Scalar = TypeVar("Scalar", bound=np.generic)

VALUE = pl.col("value")


def dictionary(name: str) -> pl.Categorical:
    """The type of a text column. All files share it, so equal codes mean equal text."""
    return cast(pl.Categorical, _holder(name).dtype)


@cache
def _holder(name: str) -> pl.Series:
    """Polars empties a dictionary when its last column goes, which gives its codes to other texts.

    This empty column stays for the life of the process.
    """
    return pl.Series(dtype=pl.Categorical(pl.Categories(name, "treeviewer")))


def codes(column: pl.Series) -> Ints:
    return column.to_physical().to_numpy()


def _distinct(column: pl.Series) -> tuple[pl.Series, Ints, Ints]:
    """The distinct values, each row's code, and each code's place among the values.

    Codes are small numbers, so marking them in an array is several times faster than hashing.
    """
    if column.dtype == pl.String:
        column = column.cast(pl.Categorical(pl.Categories.random()))
    physical = column.to_physical().cast(pl.UInt32)
    absent = cast(int, physical.max() or 0) + 1  # The code that stands for a missing value.
    numbers = (physical.fill_null(absent) if column.null_count() else physical).to_numpy()
    rows = np.zeros(absent + 1, np.uint32)  # For each code a row that has it, counted from 1.
    rows[numbers] = np.arange(1, len(numbers) + 1, dtype=np.uint32)
    used = np.flatnonzero(rows)
    slots = np.zeros(absent + 1, np.uint32)
    slots[used] = np.arange(len(used))
    return gather(column, rows[used] - 1).alias(""), numbers, slots


def distinct_values(column: pl.Series) -> pl.Series:
    return _distinct(column)[0].cast(pl.String)


def distinct(column: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct values as strings, and for each row the position of its value among them."""
    values, numbers, slots = _distinct(column)
    return values.cast(pl.String), slots.take(numbers)


def respelled(column: pl.Series, spelling: pl.Expr, where: str) -> pl.Series:
    """The column with a new spelling for those values that match a pattern."""
    values, numbers, slots = _distinct(column)
    texts = values.cast(pl.String).to_frame("value").with_row_index().filter(VALUE.str.contains(where))
    changed = texts.with_columns(new=spelling).filter(pl.col("new") != VALUE)
    if changed.is_empty():
        return column
    order = np.arange(len(values), dtype=np.uint32)
    order[changed["index"].to_numpy()] = len(values) + np.arange(changed.height)
    both = pl.concat([values, changed["new"].cast(column.dtype)], rechunk=True)
    return gather(both, order[slots].take(numbers)).alias(column.name)


def per_value(column: pl.Series, expression: pl.Expr) -> pl.Series:
    """Evaluate an expression of VALUE once for each distinct value, and give the result for every row."""
    values, slots = distinct(column)
    return gather(values.to_frame("value").select(expression).to_series(), slots)


def holds(column: pl.Series, condition: pl.Expr) -> Mask:
    """The rows whose value meets a condition on VALUE. A missing value never does."""
    values, numbers, slots = _distinct(column)
    test = (condition & VALUE.is_not_null()).fill_null(False)
    met: Mask = values.cast(pl.String).to_frame("value").select(test).to_series().to_numpy()
    return met[slots].take(numbers) if len(values) else np.zeros(0, bool)


def optional(values: NDArray[Any] | pl.Series, present: Mask) -> pl.Series:
    """The values as a column, missing where they are not present."""
    column = pl.Series(values)
    return column if present.all() else pl.select(pl.when(pl.Series(present)).then(column)).to_series()


def gather(column: pl.Series, rows: Ints) -> pl.Series:
    """The column at these rows, missing where the row is negative."""
    return column[pl.Series(rows).cast(pl.UInt32, strict=False)]  # `gather` would run a whole query.


def take(values: NDArray[Scalar], rows: Ints, fill: Any) -> NDArray[Scalar]:
    """The array at these rows, and `fill` where the row is negative."""
    if not len(values):
        return np.full(len(rows), fill, values.dtype)
    result: NDArray[Scalar] = values.take(rows, mode="clip")
    result[rows < 0] = fill
    return result


def named(numbers: Ints, names: tuple[str, ...]) -> pl.Series:
    """A column of ordered names from their positions, missing where the position is negative."""
    column = gather(pl.Series(names, dtype=pl.Enum(names)), np.maximum(numbers, 0).astype(np.uint32))
    return optional(column, numbers >= 0)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """All of range(start, start + length), one after another."""
    before = np.cumsum(lengths) - lengths
    result: Ints = np.repeat(starts - before, lengths) + np.arange(int(lengths.sum()))
    return result


def runs(mask: Mask) -> tuple[Ints, Ints]:
    """Where each run of True starts, and where it ends (exclusive)."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges[::2], edges[1::2]
