"""Numbers in a column of text, such as a parser's `Prob=0.93` in MISC."""

import math
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base.columns import Floats, distinct, distinct_values
from treeviewer.query.building import all_of, compares
from treeviewer.query.syntax import Node

MOST_UNBINNED = 20
_MOST_BINS = 12


def parsed(texts: pl.Series) -> pl.Series:
    """Missing where a text is no number."""
    return texts.cast(pl.Float64, strict=False).fill_nan(None)


def contrary_text(values: pl.Series) -> str | None:
    """Where most of these distinct values are no numbers, one of them. A stray `NA` does not count."""
    texts = values.filter(parsed(values).is_null()).drop_nulls()
    return str(texts.min()) if 2 * len(texts) > values.count() else None


def as_numbers(column: pl.Series) -> pl.Series:
    values, slots = distinct(column)
    return parsed(values).gather(slots)


def typed(column: pl.Series) -> pl.Series:
    """The column as whole numbers or as fractions if all its values are such, and else as it is."""
    values, slots = distinct(column)
    for kind in (pl.Int64, pl.Float64):
        numbers = values.cast(kind, strict=False)
        if numbers.count() == values.count() > 0:
            return numbers.gather(slots).alias(column.name)
    return column


class Bin(Struct, frozen=True):
    low: float
    high: float
    closed: bool
    """Whether `high` itself is in it, as in the last bin."""

    @property
    def key(self) -> str:
        return f"[{_shown(self.low)}, {_shown(self.high)}{']' if self.closed else ')'}"

    def query(self, name: str) -> Node:
        return all_of(compares(name, ">=", self.low), compares(name, "<=" if self.closed else "<", self.high))


def _shown(number: float) -> str:
    return repr(number).removesuffix(".0")


def bins_for(columns: Sequence[pl.Series]) -> list[Bin]:
    """Bins of one round width over the columns' numbers. None where they are few, or the values are text."""
    values = [distinct_values(column) for column in columns]
    numbers: Floats = np.unique(pl.concat(map(parsed, values)).drop_nulls().to_numpy())
    numbers = numbers[np.isfinite(numbers)]
    if len(numbers) <= MOST_UNBINNED or any(contrary_text(some) is not None for some in values):
        return []
    # In decimal arithmetic, so that an edge is 0.3 and not 0.30000000000000004.
    low, high = (Decimal(repr(float(number))) for number in numbers[[0, -1]])
    least = (high - low) / _MOST_BINS
    widths = (Decimal(digit).scaleb(least.adjusted()) for digit in (1, 2, 5, 10))
    width = next(width for width in widths if width >= least)
    steps = range(math.floor(low / width), math.ceil(high / width) + 1)
    edges = sorted({float(step * width) for step in steps})
    return [Bin(start, end, end == edges[-1]) for start, end in pairwise(edges)]
