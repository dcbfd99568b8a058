"""Finding the rows of a table that one comparison or bare word matches."""

import math
import operator
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import reduce
from typing import Any

import polars as pl

from treeviewer.base.columns import VALUE, Mask, distinct_values, holds
from treeviewer.base.errors import TreeviewerError, quoted, suggestion
from treeviewer.query.fields import FieldTable, beside
from treeviewer.query.numbers import as_numbers, contrary_text
from treeviewer.query.syntax import Piece, Search, Term
from treeviewer.query.word_fields import WORD_FIELDS

OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ORDERING = ("<", "<=", ">", ">=")
_WORD_FIELDS = {entry.name for entry in WORD_FIELDS}
_FIELD_PREFIXES = ("gold.", "system.", "sentence.")


def _known(result: pl.Series) -> Mask:
    return result.fill_null(False).to_numpy()


def names_field(table: FieldTable, term: Term, value: Piece) -> bool:
    """Whether a value stands for a field. `lemma=head` is about the word "head", even in brackets."""
    if value.quoted or term.operator == "~":
        return False
    if "." in value.text:
        return value.text.startswith(_FIELD_PREFIXES) or table.find(value.text) is not None
    left = table.find(term.name.text)
    return (
        left is not None
        and value.text in _WORD_FIELDS
        and table.find(value.text) is not None
        and (left[0].numeric or term.name.text.endswith(f".{value.text}"))
    )


class Matcher:
    def __init__(self, table: FieldTable) -> None:
        self.table = table

    def search(self, search: Search) -> Mask:
        words = [unicodedata.normalize("NFC", word.text).lower() for word in search.words]
        found = VALUE.str.to_lowercase().is_in(words)
        return reduce(operator.or_, (holds(self.table.column(name), found) for name in self.table.searched))

    def _column(self, name: Piece) -> pl.Series:
        try:
            return self.table.column(name.text)
        except TreeviewerError as error:
            raise name.fault(str(error)) from None

    def term(self, term: Term) -> Mask:
        column = self._column(term.name)
        entry = self.table.field(term.name.text)
        if term.operator == "has":
            return column.is_not_null().to_numpy()
        if term.operator in _ORDERING:
            column = self._numbers(term.name)
        # `a!=x,y` holds where the value is known and is neither.
        asked = "=" if term.operator == "!=" else term.operator
        compared = [column]
        matches = []
        literals: dict[str, list[Piece]] = defaultdict(list)
        for value in term.values:
            if names_field(self.table, term, value):
                matches.append(self._against(term.name, asked, value))
                compared.append(self._column(value))
            elif asked in _ORDERING:
                number = self._number(term.name.text, value)
                matches.append(_known(OPERATORS[asked](column.cast(pl.Float64), number)))
            else:
                sibling = entry.instead and entry.instead(value.text)
                literals[beside(term.name.text, sibling) if sibling else term.name.text].append(value)
        matches += [self._compare(name, asked, values) for name, values in literals.items()]
        matched: Mask = reduce(operator.or_, matches)
        if term.operator != "!=":
            return matched
        known = (one.is_not_null().to_numpy() for one in compared if one.null_count())
        return reduce(operator.and_, known, ~matched)

    def _numbers(self, name: Piece) -> pl.Series:
        column, entry = self._column(name), self.table.field(name.text)
        if entry.numeric:
            return column
        if not entry.may_be_numeric:
            raise name.fault(f"{name.text} is not a number. Compare it with =, != or ~.")
        if (text := contrary_text(distinct_values(self.table.whole_column(name.text)))) is not None:
            raise name.fault(
                f"{name.text} is not a number: it has {quoted(text)}. Compare it with =, != or ~."
            )
        return as_numbers(column)

    def _against(self, name: Piece, asked: str, value: Piece) -> Mask:
        column, other = self._column(name), self._column(value)
        entries = self.table.field(name.text), self.table.field(value.text)
        if asked in _ORDERING or any(entry.numeric for entry in entries):
            if not all(entry.numeric or entry.may_be_numeric for entry in entries):
                raise value.fault("A number cannot be compared with a text.")
            column, other = self._numbers(name), self._numbers(value)
        elif column.dtype != other.dtype:
            column, other = column.cast(pl.String), other.cast(pl.String)
        return _known(OPERATORS[asked](column.to_physical(), other.to_physical()))

    def _compare(self, name: str, asked: str, values: list[Piece]) -> Mask:
        column, entry = self.table.column(name), self.table.field(name)
        if asked == "~":
            return reduce(operator.or_, (self._matching(column, value) for value in values))
        if entry.numeric:
            numbers = [self._number(name, value) for value in values]
            return _known(column.cast(pl.Float64).is_in(numbers))
        wanted: list[str] = []
        for value in values:
            text = self.table.fold(name, value.text)
            if entry.values and text not in entry.values and text not in entry.aliases:
                choices = [*entry.values, *entry.aliases]
                hint = suggestion(text, choices) or f" It can be {', '.join(entry.values)}."
                raise value.fault(f"{name} is never {quoted(text)}.{hint}")
            wanted += entry.aliases.get(text, (text, unicodedata.normalize("NFC", text)))
        condition = VALUE.is_in(wanted)
        if entry.several_values:
            condition |= VALUE.str.split(",").list.eval(pl.element().is_in(wanted)).list.any()
        if entry.with_subtypes:
            condition |= VALUE.str.contains(f"^({'|'.join(map(pl.escape_regex, wanted))}):")
        return holds(column, condition)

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
                f"The regular expression is not valid: {(reasons or ['it is too large'])[0]}."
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
