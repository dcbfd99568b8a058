"""The tables that the inside of a structural term is asked of."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import polars as pl

from treeviewer.base.columns import Ints, Mask, gather
from treeviewer.base.errors import quoted, suggestion
from treeviewer.base.records import replace
from treeviewer.query.fields import Field, FieldTable, UnknownField
from treeviewer.query.word_fields import NEIGHBOURS, WORD_FIELDS, neighbours
from treeviewer.scoring.comparison import Side


def _of_word(entry: Field[Side], which: str) -> Field["TreeTable"]:
    def compute(table: "TreeTable", argument: str) -> pl.Series:
        column = entry.compute(table.side, argument)
        return gather(column, neighbours(table.side.trees, which)) if which else column

    names = entry.arguments
    general: Field[Any] = entry
    return replace(
        general,
        name=which + entry.name,
        help=NEIGHBOURS[which] + entry.help,
        compute=compute,
        arguments=names and (lambda table: names(table.side)),
    )


_NO_ROWS = np.zeros(0, np.int32)
_FIELDS = [_of_word(entry, which) for which in NEIGHBOURS for entry in WORD_FIELDS]


class TreeTable(FieldTable):
    """All the words of one side, scored or not, with the fields that name no side."""

    searched = ("form",)

    def __init__(self, selected: FieldTable, side: Side) -> None:
        """`selected` is the table that the whole query is asked of."""
        super().__init__(_FIELDS, selected.columns)
        self.selected, self.side = selected, side

    @property
    def visible(self) -> Mask:
        return np.ones(len(self.side.trees), bool)

    def column_key(self, name: str) -> Hashable:
        return "tree", self.side.name, name

    def field(self, name: str) -> Field[Any]:
        if found := self.find(name):
            return found[0]
        hint = suggestion(name, [*self.fields, *self.selected.fields])
        raise UnknownField(f"There is no field {quoted(name)}.{hint}")

    def fold(self, name: str, value: str) -> str:
        return self.selected.fold(f"gold.{name}", value)

    def words_on(self, side: str) -> tuple[Side, Ints]:
        return self.side, np.arange(len(self.side.trees), dtype=np.int32)


class PairTable(FieldTable):
    """Rows of the selected table, each beside another word. A field with no side is that word's."""

    def __init__(self, tree: TreeTable, row: Ints = _NO_ROWS, other: Ints = _NO_ROWS) -> None:
        super().__init__([*tree.fields.values(), *tree.selected.fields.values()])
        self.tree, self.row, self.other = tree, row, other

    @property
    def visible(self) -> Mask:
        return np.ones(len(self.row), bool)

    def owner(self, name: str) -> FieldTable:
        return self.tree.selected if self.tree.selected.find(name) else self.tree

    def field(self, name: str) -> Field[Any]:
        return self.owner(name).field(name)

    def whole_column(self, name: str) -> pl.Series:
        return self.owner(name).column(name)

    def column(self, name: str) -> pl.Series:
        return self.whole_column(name).gather(self.other if self.owner(name) is self.tree else self.row)

    def fold(self, name: str, value: str) -> str:
        return self.tree.fold(name, value)

    def words_on(self, side: str) -> tuple[Side, Ints]:
        return self.tree.side, self.other
