"""One table of each treebank's rows, under a Treebank column."""

import re
from collections.abc import Mapping, Sequence
from itertools import starmap
from typing import TypeVar

import polars as pl

from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.query.link import Link
from treeviewer.tables.sheets.sheet import Column, PerRow, Sheet
from treeviewer.workspace.signatures import joint_signature, settings_in

T = TypeVar("T")
_SENTENCE_END = re.compile(r"(?<=\.) (?=\S)")


def detached(sheet: Sheet) -> Sheet:
    """Its values and styles alone. Links and charts are left out, since they hold the treebank in memory."""

    def listed(values: PerRow[T] | None) -> PerRow[T] | None:
        return values and [values(row) for row in range(sheet.height)].__getitem__

    return Sheet(
        sheet.subject,
        [
            replace(column, links=None, spans=None, bold=listed(column.bold), marks=listed(column.marks))
            for column in sheet.columns
        ],
        sheet.values().with_columns(pl.col(pl.Categorical, pl.Enum).cast(pl.String)),
        sheet.own_note,
        sheet.signature,
        where=sheet.where,
        system=sheet.system,
        joint=sheet.joint,
        cut_from=sheet.cut_from,
        row_ids=listed(sheet.row_ids),
    )


def stacked(whole: Mapping[str, Sheet], top: int | None, remarks: Sequence[str] = ()) -> Sheet:
    """The `top` rows of each of these detached sheets, which are by their treebanks' names."""
    sheets = {name: sheet.top(top) for name, sheet in whole.items()}
    rows = [(name, row) for name, sheet in sheets.items() for row in range(sheet.height)]
    widest_first = sorted(sheets.values(), key=lambda sheet: -len(sheet.columns))
    by_key = {name: {column.key: column for column in sheet.columns} for name, sheet in sheets.items()}

    def joined(column: Column) -> Column:
        own = {name: columns[column.key] for name, columns in by_key.items() if column.key in columns}
        bold = {name: one.bold for name, one in own.items() if one.bold}
        marks = {name: one.marks for name, one in own.items() if one.marks}
        return replace(
            column,
            bold=[name in bold and bold[name](row) for name, row in rows].__getitem__ if bold else None,
            marks=[marks[name](row) if name in marks else None for name, row in rows].__getitem__
            if marks
            else None,
        )

    columns: dict[str, Column] = {}
    for column in (column for sheet in widest_first for column in sheet.columns):
        columns.setdefault(column.key, column)

    def frame(name: str, sheet: Sheet) -> pl.DataFrame:
        added = {"treebank": name}
        if "name" in columns and "name" not in by_key[name]:  # The title named the only system.
            added["name"] = sheet.system
        return sheet.frame.with_columns(
            pl.Series(key, [text] * sheet.height, pl.String) for key, text in added.items()
        )

    # A sample is another selection in each treebank.
    where = widest_first[0].where if len({sheet.where for sheet in widest_first}) == 1 else ""
    signature = joint_signature([sheet.signature for sheet in sheets.values()])
    is_cut = any((sheet.cut_from or 0) > sheet.height for sheet in sheets.values())
    notes = [f"At most {counted(top, 'row')} of each treebank."] if is_cut and top is not None else []
    notes += _notes({name: _remarks_on(sheet, signature, where) for name, sheet in sheets.items()})
    first = widest_first[0]
    return Sheet(
        f"{replace(first, subject=_subject([one.subject for one in widest_first])).title}, by treebank",
        [Column("treebank", "Treebank"), *map(joined, columns.values())],
        pl.concat(starmap(frame, sheets.items()), how="diagonal_relaxed"),
        " ".join([*notes, *remarks]),
        signature,
        where=where,
        row_links=lambda row: Link(treebank=rows[row][0]),
    )


def _subject(subjects: Sequence[str]) -> str:
    """Without the counts after a colon, which are of one treebank."""
    if len(set(subjects)) == 1 and not re.search(r": \d", subjects[0]):
        return subjects[0]
    return subjects[0].partition(": ")[0]


def _remarks_on(sheet: Sheet, signature: str, where: str) -> list[str]:
    sentences = _SENTENCE_END.split(sheet.own_note) if sheet.own_note else []
    if sheet.where != where:
        sentences.append(f"{sheet.selection_note}.")
    if settings_in(sheet.signature) != settings_in(signature):
        usual = signature.split("|")
        own = [part for part in settings_in(sheet.signature).split("|") if part not in usual]
        sentences.append(f"Signed {'|'.join(own) or settings_in(sheet.signature)}.")
    return sentences


def _notes(sentences: Mapping[str, Sequence[str]]) -> list[str]:
    """What holds for all treebanks is said once, and the rest after the names of those that it holds for."""
    holders: dict[str, list[str]] = {}
    for name, own in sentences.items():
        for sentence in dict.fromkeys(own):
            holders.setdefault(sentence, []).append(name)
    grouped: dict[str, list[str]] = {"": []}
    for sentence, names in holders.items():
        start = "" if len(names) == len(sentences) else f"{', '.join(names)}: "
        grouped.setdefault(start, []).append(sentence)
    return [start + " ".join(said) for start, said in grouped.items() if said]
