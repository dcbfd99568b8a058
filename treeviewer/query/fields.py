"""Fields, and a table that computes their columns when they are first asked for."""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, Generic, TypeVar

import polars as pl
from msgspec import Struct, field

from treeviewer.base.columns import Ints, Mask, named
from treeviewer.base.errors import TreeviewerError, quoted, suggestion
from treeviewer.base.recent import Recent
from treeviewer.scoring.comparison import Side

T_contra = TypeVar("T_contra", contravariant=True)

BOOLEAN = ("false", "true")
YES_NO = {"yes": ("true",), "1": ("true",), "no": ("false",), "0": ("false",)}
KEPT_COLUMNS = 24


class Field(Struct, Generic[T_contra], frozen=True):
    """A named property of rows, for queries, completion, --by, charts, exports and the manual."""

    name: str
    """A last part in capitals, as in `gold.feats.NAME`, stands for any text, which `compute` is given."""
    help: str
    compute: Callable[[T_contra, str], pl.Series]
    numeric: bool = False
    may_be_numeric: bool = False
    """Whether it is text that is taken as numbers where the files have numbers in it."""
    several_values: bool = False
    """Whether a cell may list values, as PronType=Int,Rel does. It then equals each of them."""
    with_subtypes: bool = False
    """Whether a label such as obl:tmod also equals obl."""
    values: tuple[str, ...] = ()
    """All the values that it can have, where they are few and fixed."""
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Words that stand for some of its values."""
    instead: Callable[[str], str | None] | None = None
    """For a value that is compared with a sibling field, that field's last part."""
    uses_system: bool = False
    reads_notes: bool = False
    arguments: Callable[[T_contra], Iterable[str]] | None = None
    """What the capitals can stand for in the files at hand."""
    applies: Callable[[T_contra], bool] = lambda _: True
    """Whether the files at hand have what it needs, so that it is offered unasked."""


def flag(name: str, help: str, compute: Callable[[Any], Mask], *, uses_system: bool = False) -> Field[Any]:
    def column(table: Any, _: str) -> pl.Series:
        return named(compute(table).astype("int8"), BOOLEAN)

    return Field(name, help, column, values=BOOLEAN, aliases=YES_NO, uses_system=uses_system)


def beside(name: str, last: str) -> str:
    """The field's name with another last part."""
    return "".join([*name.rpartition(".")[:2], last])


class UnknownField(TreeviewerError):
    pass


class FieldTable:
    """Rows described by fields."""

    searched: tuple[str, ...] = ()
    """The fields that a bare word is looked for in."""

    def __init__(self, fields: Iterable[Field[Any]], columns: Recent[pl.Series] | None = None) -> None:
        """`columns` may be shared by tables of the same rows."""
        self.fields = {entry.name: entry for entry in fields}
        self._open = {
            re.sub("[A-Z]+$", "", name): entry for name, entry in self.fields.items() if name[-1].isupper()
        }
        self.columns = columns or Recent(KEPT_COLUMNS)

    @property
    def visible(self) -> Mask:
        """The rows that queries see."""
        raise NotImplementedError

    def find(self, name: str) -> tuple[Field[Any], str] | None:
        for prefix, entry in self._open.items():
            if name.startswith(prefix) and name != prefix:
                return entry, name.removeprefix(prefix)
        return (self.fields[name], "") if name in self.fields else None

    def field(self, name: str) -> Field[Any]:
        if found := self.find(name):
            return found[0]
        if self.find(f"gold.{name}"):
            raise UnknownField(f"{quoted(name)} needs a side: gold.{name} or system.{name}.")
        raise UnknownField(f"There is no field {quoted(name)}.{suggestion(name, self.fields)}")

    def column(self, name: str) -> pl.Series:
        entry, argument = self.find(name) or (self.field(name), "")
        return self.columns.get(self.column_key(name), lambda: entry.compute(self, argument).alias(name))

    def whole_column(self, name: str) -> pl.Series:
        """The column with all its values, where this table has only some rows of another."""
        return self.column(name)

    def column_key(self, name: str) -> Hashable:
        """The field's name, with whatever else it reads that differs among tables of the same rows."""
        return name

    def words_on(self, side: str) -> tuple[Side, Ints]:
        """The side that a structural term searches, and each row's word in it, or -1."""
        raise NotImplementedError

    def fold(self, name: str, value: str) -> str:
        """A value as the column of this field would spell it."""
        return value
