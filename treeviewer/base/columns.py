"""Helpers for text columns, which are stored as codes into shared dictionaries."""

from collections.abc import Callable
from typing import Any, TypeVar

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
    return pl.Categorical(pl.Categories(name, "treeviewer"))


def codes(column: pl.Series) -> Ints:
    return column.to_physical().to_numpy()


def distinct(column: pl.Series) -> tuple[pl.Series, Ints]:
    """The distinct values as strings, and for each row the position of its value among them."""
    if column.dtype == pl.String:
        column = column.cast(pl.Categorical(pl.Categories.random()))
    numbers = column.to_physical().cast(pl.UInt32)
    values = column.unique()
    used = values.to_physical().cast(pl.UInt32)
    absent = int(used.fill_null(0).to_numpy().max(initial=0)) + 1
    slots = np.zeros(absent + 1, np.uint32)
    slots[used.fill_null(absent).to_numpy()] = np.arange(len(used))
    return values.cast(pl.String), slots[numbers.fill_null(absent).to_numpy()]


def per_value(column: pl.Series, expression: pl.Expr) -> pl.Series:
    """Evaluate an expression of VALUE once for each distinct value, and give the result for every row."""
    values, slots = distinct(column)
    return values.to_frame("value").select(expression).to_series().gather(slots)


def per_text(column: pl.Series, convert: Callable[[str], Any], dtype: pl.DataType) -> pl.Series:
    """As `per_value`, for rules that need Python."""
    values, slots = distinct(column)
    results = [None if value is None else convert(value) for value in values.to_list()]
    return pl.Series(results, dtype=dtype).gather(slots)


def holds(column: pl.Series, condition: pl.Expr) -> Mask:
    """The rows whose value meets a condition on VALUE. A missing value never does."""
    values, slots = distinct(column)
    met = values.to_frame("value").select(condition & VALUE.is_not_null()).to_series()
    result: Mask = met.fill_null(False).to_numpy()[slots]
    return result


def optional(values: NDArray[Any], present: Mask) -> pl.Series:
    """The values as a column, missing where they are not present."""
    column = pl.Series(values)
    return column if present.all() else column.set(pl.Series(~present), None)


def gather(column: pl.Series, rows: Ints) -> pl.Series:
    """The column at these rows, missing where the row is negative."""
    return column.gather(optional(np.maximum(rows, 0).astype(np.uint32), rows >= 0))


def take(values: NDArray[Scalar], rows: Ints, fill: Any) -> NDArray[Scalar]:
    """The array at these rows, and `fill` where the row is negative."""
    if not len(values):
        return np.full(len(rows), fill, values.dtype)
    result: NDArray[Scalar] = values.take(rows, mode="clip")
    result[rows < 0] = fill
    return result


def named(numbers: Ints, names: tuple[str, ...]) -> pl.Series:
    """A column of ordered names from their positions, missing where the position is negative."""
    return gather(pl.Series(names, dtype=pl.Enum(names)), numbers)


def ranges(starts: Ints, lengths: Ints) -> Ints:
    """All of range(start, start + length), one after another."""
    before = np.cumsum(lengths) - lengths
    result: Ints = np.repeat(starts - before, lengths) + np.arange(int(lengths.sum()))
    return result


def runs(mask: Mask) -> tuple[Ints, Ints]:
    """Where each run of True starts, and where it ends (exclusive)."""
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False))
    return edges[::2], edges[1::2]
