"""The part of a sheet or its chart that a `Printing` asks for."""

from collections.abc import Sequence

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.records import replace
from treeviewer.project.printing import Printing
from treeviewer.tables.sheets.chart import Chart
from treeviewer.tables.sheets.sheet import Column, Sheet

CHART_FORMATS = ("pdf", "svg", "png")
ALL = "all"


def shown_columns(sheet: Sheet, printing: Printing, *, for_paper: bool = False) -> Sequence[Column]:
    if not printing.show:
        return [column for column in sheet.columns if not (for_paper and column.detail)]
    if printing.show == (ALL,):
        return sheet.columns
    return list({(column := _named(name, sheet)).key: column for name in printing.show}.values())


def shown_table(sheet: Sheet, printing: Printing, *, for_paper: bool = False) -> Sheet:
    return replace(sheet.top(printing.top), columns=shown_columns(sheet, printing, for_paper=for_paper))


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
