"""Finding the rows of a table that a query matches."""

import math
import operator
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import polars as pl

from treeviewer.base.columns import VALUE, Mask, holds
from treeviewer.base.errors import TreeviewerError, quoted, suggestion
from treeviewer.query.fields import Field, FieldTable
from treeviewer.query.syntax import Group, Node, Piece, QueryError, Search, Term, named_in, parse

_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_FIELD_PREFIXES = ("gold.", "system.", "sentence.")


def select(table: FieldTable, query: str) -> Mask:
    try:
        return _Selector(table).rows(parse(query)) & table.visible
    except QueryError as error:
        error.text = query
        raise


def uses_system(table: FieldTable, query: str) -> bool:
    """Whether the rows that a query matches depend on what a system predicted."""
    found = map(table.find, named_in(query))
    return any(entry[0].uses_system for entry in found if entry)


def _known(result: pl.Series) -> Mask:
    return result.fill_null(False).to_numpy()


class _Selector:
    def __init__(self, table: FieldTable) -> None:
        self.table = table

    def rows(self, node: Node) -> Mask:
        if isinstance(node, Search):
            words = [unicodedata.normalize("NFC", word.text).lower() for word in node.words]
            found = VALUE.str.to_lowercase().is_in(words)
            return reduce(
                operator.or_, (holds(self.table.column(name), found) for name in self.table.searched)
            )
        if isinstance(node, Term):
            return self._term(node)
        return self._group(node)

    def _group(self, group: Group) -> Mask:
        parts = map(self.rows, group.parts)
        if group.operator == "not":
            return ~next(parts)
        if group.operator == "or":
            return reduce(operator.or_, parts)
        return reduce(operator.and_, parts, np.ones(len(self.table.visible), bool))

    def _column(self, name: Piece) -> pl.Series:
        try:
            return self.table.column(name.text)
        except TreeviewerError as error:
            raise name.fault(str(error)) from None

    def _term(self, term: Term) -> Mask:
        column = self._column(term.name)
        entry = self.table.field(term.name.text)
        if term.operator == "has":
            return column.is_not_null().to_numpy()
        if term.operator in ("<", "<=", ">", ">=") and not entry.numeric:
            raise term.name.fault(f"{term.name.text} is not a number. Compare it with =, != or ~.")
        # `a!=x,y` holds where the value is known and is neither.
        asked = "=" if term.operator == "!=" else term.operator
        known = column.is_not_null().to_numpy()
        matches = []
        literals: dict[str, list[Piece]] = defaultdict(list)
        for value in term.values:
            if asked != "~" and not value.quoted and self._is_field(value.text):
                other = self._column(value)
                matches.append(self._against(column, entry, asked, other, value))
                known = known & other.is_not_null().to_numpy()
            else:
                sibling = entry.instead and asked in ("=", "~") and entry.instead(value.text)
                literals[
                    f"{term.name.text.rpartition('.')[0]}.{sibling}" if sibling else term.name.text
                ].append(value)
        matches += [self._compare(name, asked, values) for name, values in literals.items()]
        matched: Mask = reduce(operator.or_, matches)
        return known & ~matched if term.operator == "!=" else matched

    def _is_field(self, text: str) -> bool:
        return text.startswith(_FIELD_PREFIXES) or ("." in text and self.table.find(text) is not None)

    def _against(
        self, column: pl.Series, entry: Field[Any], asked: str, other: pl.Series, value: Piece
    ) -> Mask:
        if entry.numeric != self.table.field(value.text).numeric:
            raise value.fault("A number cannot be compared with a text.")
        if not entry.numeric and column.dtype != other.dtype:
            column, other = column.cast(pl.String), other.cast(pl.String)
        return _known(_OPERATORS[asked](column.to_physical(), other.to_physical()))

    def _compare(self, name: str, asked: str, values: list[Piece]) -> Mask:
        column, entry = self.table.column(name), self.table.field(name)
        if asked == "~":
            return reduce(operator.or_, (self._matching(column, value) for value in values))
        if entry.numeric:
            numbers = [self._number(name, value) for value in values]
            wide = column.cast(pl.Float64)
            return _known(
                wide.is_in(numbers)
                if asked == "="
                else reduce(operator.or_, (_OPERATORS[asked](wide, n) for n in numbers))
            )
        wanted: list[str] = []
        for value in values:
            text = self.table.fold(name, value.text)
            if entry.values and text not in entry.values and text not in entry.aliases:
                choices = [*entry.values, *entry.aliases]
                hint = suggestion(text, choices) or f" It can be {', '.join(entry.values)}."
                raise value.fault(f"{name} is never {quoted(text)}.{hint}")
            wanted += entry.aliases.get(text, (text, unicodedata.normalize("NFC", text)))
        return holds(column, VALUE.is_in(wanted))

    @staticmethod
    def _matching(column: pl.Series, pattern: Piece) -> Mask:
        try:
            return holds(
                column.cast(pl.String) if column.dtype.is_numeric() else column,
                VALUE.str.contains(pattern.text),
            )
        except pl.exceptions.PolarsError as error:
            reasons = [
                line.removeprefix("error: ") for line in str(error).splitlines() if line.startswith("error: ")
            ]
            raise pattern.fault(
                f"The regular expression is faulty: {(reasons or ['it is too large'])[0]}."
            ) from None

    @staticmethod
    def _number(name: str, value: Piece) -> float:
        try:
            number = float(value.text)
        except ValueError:
            number = math.nan
        if math.isnan(number):
            raise value.fault(f"{name} is a number, and {quoted(value.text)} is not.")
        return number
