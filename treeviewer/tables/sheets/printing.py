"""The part of a sheet or its chart that a `Printing` asks for."""

from collections.abc import Sequence

import polars as pl

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.records import replace
from treeviewer.project.printing import Printing
from treeviewer.query.titles import query_words
from treeviewer.tables.sheets.chart import Chart
from treeviewer.tables.sheets.sheet import MEAN_AND_DEVIATION, Column, Sheet

CHART_FORMATS = ("pdf", "svg", "png")
ALL = "all"
ROUNDED = ("score", "difference", "number")
"""The kinds of column whose decimals can be chosen."""


def shown_columns(sheet: Sheet, printing: Printing, *, for_paper: bool = False) -> Sequence[Column]:
    if not printing.show:
        return [column for column in sheet.columns if not (for_paper and column.detail)]
    if printing.show == (ALL,):
        return sheet.columns
    return list({(column := _named(name, sheet)).key: column for name in printing.show}.values())


def shown_table(sheet: Sheet, printing: Printing, *, for_paper: bool = False) -> Sheet:
    sheet = replace(sheet.top(printing.top), columns=shown_columns(sheet, printing, for_paper=for_paper))
    if printing.deviation == "none":
        columns = [replace(column, deviation="") for column in sheet.columns]
        sheet = replace(sheet, columns=columns, own_note=sheet.own_note.replace(MEAN_AND_DEVIATION, "Mean"))
    if printing.decimals is not None:
        sheet = _with_decimals(sheet, printing.decimals)
    return _transposed(sheet) if printing.transpose else sheet


def idle_options(sheet: Sheet, printing: Printing, *, for_paper: bool) -> set[str]:
    """The options that find nothing to act on in this table."""
    columns = shown_columns(sheet, printing, for_paper=for_paper)
    acts = {
        "decimals": any(one.kind in ROUNDED or one.bounds for one in columns),
        "deviation": any(one.deviation for one in columns) and (for_paper or printing.deviation != "small"),
    }
    return {name for name, does in acts.items() if not does}


def _with_decimals(sheet: Sheet, decimals: int) -> Sheet:
    """Counts and p values stay. So do bold and daggers, which are of the unrounded numbers."""

    def written_out(key: str, ends: tuple[str, str]) -> pl.Series:
        def interval(text: str, low: float, high: float) -> str:
            form = f"{'+' if text[0] in '+-' else ''}.{decimals}f"
            return f"{low:{form}} to {high:{form}}"

        return pl.Series(
            key, [row[0] and interval(*row) for row in sheet.frame[key, *ends].rows()], pl.String
        )

    return replace(
        sheet,
        columns=[replace(one, decimals=decimals) if one.kind in ROUNDED else one for one in sheet.columns],
        frame=sheet.frame.with_columns(
            written_out(one.key, one.bounds) for one in sheet.columns if one.bounds
        ),
    )


def _transposed(sheet: Sheet) -> Sheet:
    """The first column becomes the heading. The cells are written out, since each row has its own kind."""
    first, *others = sheet.columns
    has_text = any(one.kind == "text" for one in others)
    columns = [Column("name", first.title)]
    values = [pl.Series("name", [one.title for one in others], pl.String)]
    for row, (title, *cells) in enumerate(sheet.cells()):
        bold = [sheet.is_bold(row, one) for one in others]
        columns.append(Column(str(row), title, "text" if has_text else "figure", bold=bold.__getitem__))
        values.append(pl.Series(str(row), cells, pl.String))
    return Sheet(sheet.title, columns, pl.DataFrame(values), sheet.note, sheet.signature)


def with_selection_in_words(sheet: Sheet) -> Sheet:
    """For a page, whose reader does not know the query language."""
    words = query_words(sheet.where)
    return replace(sheet, where=words and f"where {words}.")


def shown_chart(sheet: Sheet, printing: Printing) -> Chart:
    """With the first rows and, where it plots some of the chosen columns, only those."""
    chart = sheet.chart
    if chart is None:
        raise TreeviewerError(
            f"The table “{sheet.title}” has no chart. Choose another table, or ask for no chart."
        )
    keys, first = {column.key for column in shown_columns(sheet, printing)}, slice(printing.top)
    chosen = [one for one in chart.series if one.column in keys] if printing.show else []
    series = [
        replace(one, values=one.values[first], links=one.links[first], intervals=one.intervals[first])
        for one in chosen or chart.series
    ]
    labels, sizes, positions = chart.labels[first], chart.sizes[first], chart.positions[first]
    return replace(chart, labels=labels, series=series, sizes=sizes, positions=positions)


def _named(name: str, sheet: Sheet) -> Column:
    wanted = name.strip().lower()
    by_key = (column for column in sheet.columns if column.key == name)
    otherwise = (
        column
        for number, column in enumerate(sheet.columns, 1)
        if wanted in (column.key.lower(), column.title.lower(), str(number))
    )
    if found := next(by_key, None) or next(otherwise, None):
        return found
    keys = ", ".join(column.key for column in sheet.columns)
    raise TreeviewerError(f"The table “{sheet.title}” has no column {quoted(name)}. It has: {keys}.")
