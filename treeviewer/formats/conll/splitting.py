"""Splitting the rows of a block into columns.

Hashing a cell is what reading costs. Neighbouring cells mostly recur together (a form with its lemma
and tags, a head with its label), so each row is cut into a few bundles only, and each distinct bundle
into its cells once the file has ended.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import polars as pl

from treeviewer.base.columns import Ints, Mask, dictionary, distinct, gather
from treeviewer.formats.conll.column_formats import ColumnFormat
from treeviewer.formats.conll.column_names import PREDICTABLE
from treeviewer.formats.conll.running_ids import RUNNING

_TAB, _NEWLINE = 9, 10
_CUT = "\r"  # Decoding leaves none in the text.
_BUNDLES_AT_ONCE = 50_000  # Their cells take four times the room as text that they take as codes.
_KEPT_AS_TEXT = ("id", "sentence", RUNNING)
# A predicted twin can take the place of its column.
_PREDICTED_COLUMNS = {f"p{name}": name for name in PREDICTABLE}


class Block:
    """Whole lines of text, with where their tabs and ends are."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        array = np.frombuffer(data, np.uint8)
        marks = np.flatnonzero(array <= _NEWLINE)
        found = array.take(marks)
        if found.min() < _TAB:
            marks, found = marks[found >= _TAB], found[found >= _TAB]
        ends = np.flatnonzero(found == _NEWLINE)
        self._marks = marks
        self.tabs: Ints = np.diff(ends, prepend=-1) - 1
        self._first_marks = ends - self.tabs
        self.bounds: Ints = np.concatenate([[0], marks[ends] + 1])
        self.initials: Ints = array.take(self.bounds[:-1])

    def tabs_at(self, lines: Mask, numbers: list[int]) -> Iterator[Ints]:
        """Where these lines have their tab of each number, from 0."""
        first = self._first_marks[lines]
        return (self._marks[number:].take(first) for number in numbers)

    def with_lines(self, replaced: dict[int, bytes]) -> "Block":
        if not replaced:
            return self
        lines, pieces, done = np.array(list(replaced)), [], 0
        for text, start, end in zip(
            replaced.values(), self.bounds[lines].tolist(), self.bounds[lines + 1].tolist(), strict=True
        ):
            pieces += [self.data[done:start], text]
            done = end
        return Block(b"".join([*pieces, self.data[done:]]))


class Splitter:
    def __init__(self, column_format: ColumnFormat) -> None:
        names = [*column_format.columns, "rest"] if column_format.open_ended else list(column_format.columns)
        alone = [names.index(name) for name in (*_KEPT_AS_TEXT, "misc") if name in names]
        starts = {*alone, *(at + 1 for at in alone), *(at for at, name in enumerate(names) if name == "head")}
        self._cuts = sorted(starts - {0, len(names)})
        self._bundles = {
            names[start] if names[start] in _KEPT_AS_TEXT else f"from {start}": names[start:end]
            for start, end in pairwise([0, *self._cuts, len(names)])
        }
        self._first = next(iter(self._bundles))
        self._types = {
            name: pl.String() if name in _KEPT_AS_TEXT else pl.Categorical(pl.Categories.random())
            for name in self._bundles
        }

    def split(self, block: Block, is_row: Mask, is_comment: Mask) -> tuple[pl.DataFrame, pl.Series]:
        """The rows' bundles, and the comments."""
        # A first line of our own keeps the reader from skipping blank lines or taking the text for packed.
        header = (_CUT.join("_" * len(self._bundles)) + "\n").encode()
        text = np.concatenate([np.frombuffer(part, np.uint8) for part in (header, block.data)])
        for tabs in block.tabs_at(is_row, [cut - 1 for cut in self._cuts]):
            text[len(header) :].put(tabs, ord(_CUT))
        schema = {**self._types, self._first: pl.String()}
        lines = pl.read_csv(
            text.tobytes(), has_header=False, separator=_CUT, quote_char=None, schema=schema
        ).slice(1)
        rows = lines.filter(is_row)
        rows = rows.with_columns(column.fill_null("") for column in rows if column.null_count())
        return rows.cast({self._first: self._types[self._first]}), lines[self._first].filter(is_comment)

    def unpack(self, rows: pl.DataFrame) -> pl.DataFrame:
        for bundle, names in self._bundles.items():
            if bundle in _KEPT_AS_TEXT:
                continue
            values, slots = distinct(rows.drop_in_place(bundle))
            parts = (values.slice(at, _BUNDLES_AT_ONCE) for at in range(0, len(values), _BUNDLES_AT_ONCE))
            cells = pl.concat((_cells(part, names) for part in parts), rechunk=True)
            rows = rows.hstack([gather(column, slots) for column in cells])
        return rows


def _cells(bundles: pl.Series, names: list[str]) -> pl.DataFrame:
    cells = bundles.str.splitn("\t", len(names)).struct.unnest()
    return pl.DataFrame(
        {
            name: (cell.fill_null("") if cell.null_count() else cell).cast(
                dictionary(_PREDICTED_COLUMNS.get(name, name))
            )
            for cell, name in zip(cells, names, strict=True)
            if name
        }
    )
