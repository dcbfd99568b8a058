"""Fields, and a table that computes their columns when they are first asked for."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import polars as pl

from treeviewer.base.columns import Mask, named
from treeviewer.base.errors import TreeviewerError, quoted, suggestion

T_contra = TypeVar("T_contra", contravariant=True)

BOOLEAN = ("false", "true")
_YES_NO = {"yes": ("true",), "1": ("true",), "no": ("false",), "0": ("false",)}
_KEPT_COLUMNS = 24


@dataclass(frozen=True)
class Field(Generic[T_contra]):
    """One declaration serves queries, completion, --by, charts, exported columns and the manual."""

    name: str
    """A last part in capitals, as in `gold.feats.NAME`, stands for any text, which `compute` is given."""
    help: str
    compute: Callable[[T_contra, str], pl.Series]
    numeric: bool = False
    values: tuple[str, ...] = ()
    """All the values that it can have, where they are few and fixed."""
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Words that stand for some of its values."""
    instead: Callable[[str], str | None] | None = None
    """For a value that is compared with a sibling field, that field's last part."""
    uses_system: bool = False
    changes: bool = False
    """Whether it can change while the files stay the same."""
    arguments: Callable[[T_contra], Iterable[str]] | None = None
    """What the capitals can stand for in the files at hand."""


def flag(name: str, help: str, compute: Callable[[Any], Mask], *, uses_system: bool = False) -> Field[Any]:
    def column(table: Any, _: str) -> pl.Series:
        return named(compute(table).astype("int8"), BOOLEAN)

    return Field(name, help, column, values=BOOLEAN, aliases=_YES_NO, uses_system=uses_system)


class UnknownField(TreeviewerError):
    pass


class FieldTable:
    """Rows described by fields."""

    searched: tuple[str, ...] = ()
    """The fields that a bare word is looked for in."""

    def __init__(self, fields: Iterable[Field[Any]]) -> None:
        self.fields = {entry.name: entry for entry in fields}
        self._open = {
            re.sub("[A-Z]+$", "", name): entry for name, entry in self.fields.items() if name[-1].isupper()
        }
        self._columns: dict[str, pl.Series] = {}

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
        if (column := self._columns.get(name)) is None:
            entry = self.field(name)
            _, argument = self.find(name) or (entry, "")
            column = entry.compute(self, argument).alias(name)
            if not entry.changes:
                # A new dict, since other threads may be reading the old one.
                self._columns = dict([*self._columns.items(), (name, column)][-_KEPT_COLUMNS:])
        return column

    def fold(self, name: str, value: str) -> str:
        """A value as the column of this field would spell it."""
        return value
