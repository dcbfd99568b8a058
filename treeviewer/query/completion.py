"""Completion of field names and values in a query."""

import re
from dataclasses import dataclass

import polars as pl

from treeviewer.base.errors import TreeviewerError
from treeviewer.query.fields import FieldTable
from treeviewer.query.syntax import quote

_MOST = 40
_VALUE = re.compile(r"""([^\s()=!<>~,"']+)\s*!?=\s*(?:[^\s()]*,)?([^\s(),"]*)$""")
_NAME = re.compile(r"""(?:^|[\s(])([\w.\[\]]+)$""")


@dataclass(frozen=True)
class Completions:
    start: int
    """Where the text that they replace begins."""
    choices: list[tuple[str, str]]
    """Each text to insert, with a word of help."""


def complete(table: FieldTable, before_cursor: str) -> Completions:
    if found := _VALUE.search(before_cursor):
        choices = _values(table, found[1], found[2])
        if "." in found[2]:
            choices += [(name.rstrip("="), help) for name, help in _names(table, found[2])]
        return Completions(found.start(2), choices)
    if found := _NAME.search(before_cursor):
        return Completions(found.start(1), _names(table, found[1]))
    return Completions(len(before_cursor), [])


def _names(table: FieldTable, typed: str) -> list[tuple[str, str]]:
    choices = []
    for name, entry in table.fields.items():
        stem = re.sub("[A-Z]+$", "", name)
        if stem != name and typed.startswith(stem) and entry.arguments:
            choices += [
                (f"{stem}{part}=", "") for part in entry.arguments(table) if (stem + part).startswith(typed)
            ]
        elif stem.startswith(typed) or (stem.partition(".")[2].startswith(typed) and "." not in typed):
            choices.append((f"{stem}=" if stem == name and not entry.numeric else stem, entry.help))
    return choices[:_MOST]


def _values(table: FieldTable, name: str, typed: str) -> list[tuple[str, str]]:
    try:
        entry = table.field(name)
        if entry.numeric:
            return []
        if entry.values:
            words = [*entry.values, *(alias for alias, values in entry.aliases.items() if len(values) > 1)]
            return [(word, "") for word in words if word.startswith(typed)]
        counts = table.column(name).filter(table.visible).drop_nulls().alias("value").value_counts()
    except TreeviewerError:
        return []
    counts = counts.with_columns(pl.col("value").cast(pl.String)).filter(
        pl.col("value").str.starts_with(typed)
    )
    commonest = counts.sort("count", "value", descending=[True, False]).head(_MOST)
    return [(quote(value), f"{count:,}") for value, count in commonest.iter_rows()]
