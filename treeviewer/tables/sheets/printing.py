"""What of a sheet is printed, and how wide."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Struct

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.options import Option, check_choices
from treeviewer.base.records import replace
from treeviewer.tables.sheets.chart import Chart
from treeviewer.tables.sheets.sheet import Column, Sheet

CENTIMETRES = {"column": 7.7, "page": 16.0, "slide": 30.0}
"""An ACL paper's column and page, and a slide."""
WIDTH_TITLES = {"column": "ACL column (7.7 cm)", "page": "Page (16 cm)", "slide": "Slide (30 cm)"}
CHART_FORMATS = ("pdf", "svg", "png")
ALL = "all"


class Printing(Struct, frozen=True, forbid_unknown_fields=True):
    show: Annotated[
        tuple[str, ...],
        Option(
            "the columns, by key, title or number, or all (default: all, but in LaTeX the main ones)",
            metavar="LIST",
            parse=lambda text: tuple(text.split(",")),
        ),
    ] = ()
    top: Annotated[int | None, Option("only the first N rows", "&Rows", metavar="N")] = None
    width: Annotated[
        str | None,
        Option(
            "fit an ACL column, a page or a slide",
            "&Width",
            WIDTH_TITLES,
            hint="As needed",
            only_for=("latex", "chart"),
        ),
    ] = None
    signed: Annotated[
        bool,
        Option(
            "print the signature under a LaTeX table or a chart of --width",
            "Print the si&gnature",
            only_for=("latex", "chart"),
        ),
    ] = False

    def __post_init__(self) -> None:
        check_choices(self)
        if self.top is not None and (not isinstance(self.top, int) or self.top < 0):
            raise TreeviewerError(f"The number of rows is a whole number from 0, not {self.top!r}.")

    def columns(self, sheet: Sheet, *, for_paper: bool = False) -> Sequence[Column]:
        if not self.show:
            return [column for column in sheet.columns if not (for_paper and column.detail)]
        if self.show == (ALL,):
            return sheet.columns
        return list({(column := _named(name, sheet)).key: column for name in self.show}.values())

    def table(self, sheet: Sheet, *, for_paper: bool = False) -> Sheet:
        return replace(sheet.top(self.top), columns=self.columns(sheet, for_paper=for_paper))

    def chart(self, sheet: Sheet) -> Chart:
        """With the first rows and, where it plots some of the chosen columns, only those."""
        chart = sheet.chart
        if chart is None:
            raise TreeviewerError(
                f"The table “{sheet.title}” has no chart. Choose another table, or ask for no chart."
            )
        keys, first = {column.key for column in self.columns(sheet)}, slice(self.top)
        chosen = [one for one in chart.series if one.column in keys] if self.show else []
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
