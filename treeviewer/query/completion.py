"""Completion of field names and values in a query."""

import re

import polars as pl
from msgspec import Struct

from treeviewer.base.errors import TreeviewerError
from treeviewer.query.fields import FieldTable
from treeviewer.query.relation_filter import RELATION
from treeviewer.query.syntax import RELATIONS, quote
from treeviewer.query.tree_tables import TreeTable

_MOST = 40
_VALUE = re.compile(r"""([^\s()=!<>~,"']+)\s*!?=\s*(?:[^\s()]*,)?([^\s(),"]*)$""")
_NAME = re.compile(r"""(?:^|[\s(])([\w.\[\]]+)$""")
_BRACKET = re.compile(rf""""(?:[^"\\]|\\.)*"|\\.|\)|(?:\b(gold|system)\.(?:{"|".join(RELATIONS)}))?\(""")


class Completions(Struct, frozen=True):
    start: int
    """Where the text that they replace begins."""
    choices: list[tuple[str, str]]
    """Each text to insert, with a word of help."""


def complete(table: FieldTable, before_cursor: str, *, with_counts: bool = True) -> Completions:
    side = _open_side(before_cursor)
    tables = [TreeTable(table, table.words_on(side)[0]), table] if side else [table]
    if found := _VALUE.search(before_cursor):
        name = f"gold.{RELATION}" if found[1] == RELATION and not side else found[1]
        choices = _values(tables[0] if tables[0].find(name) else table, name, found[2])
        if not with_counts:
            choices = [(value, "") for value, _ in choices]
        if "." in found[2]:
            choices += [(name.rstrip("="), help) for one in tables for name, help in _names(one, found[2])]
        return Completions(found.start(2), choices)
    found = _NAME.search(before_cursor)
    if not found and not (side and before_cursor.endswith("(")):
        return Completions(len(before_cursor), [])
    typed = found[1] if found else ""
    own = _names(tables[0], typed)
    if not side and RELATION.startswith(typed):
        own.insert(0, (f"{RELATION}=", "A relation in either tree, with its subtypes"))
    calls = [
        (f"{prefix}{relation}(", f"{help} meets the query in the brackets")
        for prefix in ("gold.", "system.", *([""] if side else []))
        for relation, help in RELATIONS.items()
        if (prefix + relation).startswith(typed) or (not side and relation.startswith(typed))
    ]
    # In brackets, `upos` is the other word's, so `gold.upos` is offered only once its side is begun.
    selected = [choice for choice in _names(table, typed) if choice[0].startswith(typed)] if side else []
    return Completions(len(before_cursor) - len(typed), [*own, *calls, *selected])


def _open_side(text: str) -> str | None:
    """The side of the innermost structural term whose bracket is still open."""
    sides: list[str | None] = [None]
    for found in _BRACKET.finditer(text):
        if found[0] == ")" and len(sides) > 1:
            sides.pop()
        elif found[0].endswith("(") and found[0] != "\\(":
            sides.append(found[1] or sides[-1])
    return sides[-1]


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
