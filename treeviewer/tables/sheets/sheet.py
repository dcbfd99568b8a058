"""A table for people. The window, the commands and the report all show the same sheets."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.base.columns import Ints
from treeviewer.base.lazy import lazy
from treeviewer.base.records import replace
from treeviewer.query.link import NO_LINK, Link
from treeviewer.tables.sheets.chart import Chart, Series

T = TypeVar("T")
PerRow: TypeAlias = Callable[[int], T]
"""Something for each row, by its number. Made on demand, so a long table pays only for what is seen."""

Kind = Literal["text", "count", "score", "difference", "p", "number", "figure"]
"""A figure is a number that is already written out, for a column that mixes counts and scores."""
_TYPES: dict[Kind, type[pl.DataType]] = {"text": pl.String, "figure": pl.String, "count": pl.Int64}


BELOW = "<"
"""The mark of a number that is only an upper bound."""
SUMMARY = "summary of the rows"
"""The id of a row such as an average, which a paper sets off by a rule."""
MEAN_AND_DEVIATION = "Mean ± standard deviation"
"""How a note calls the numbers of groups."""


class ExampleSpan(Struct, frozen=True):
    """The part of a text that stands in square brackets, which the window shows in colour instead."""

    start: int
    stop: int
    colour: str
    heads: tuple[tuple[int, int, str], ...] = ()
    """The start, stop and colour of each head, in the text without those brackets."""


class Column(Struct, frozen=True):
    key: str
    title: str
    kind: Kind = "text"
    help: str = ""
    bar: bool = False
    """Whether the values are amounts that a bar in each cell can show."""
    links: PerRow[Link | None] | None = None
    """A cell without a link of its own has its row's."""
    bold: PerRow[bool] | None = None
    marks: PerRow[str | None] | None = None
    """What follows the number, such as a dagger; or `BELOW`, which goes before it."""
    spans: PerRow[ExampleSpan | None] | None = None
    detail: bool = False
    """Whether a table in a paper does without it."""
    deviation: str = ""
    """For a mean, the key of its standard deviation in the frame. It is shown as in 85.10 ± 0.30."""
    bounds: tuple[str, str] | None = None
    """For an interval that is written out, the keys of its two ends in the frame."""
    blank: bool = False
    """Whether a cell with no number stays empty, as in half of a matrix."""
    decimals: int | None = None
    """Of a score, a difference or a number, where they are not the usual ones."""
    wraps: bool = False
    """Whether the window gives a long text more lines, which suits only a table of few rows."""

    @property
    def companions(self) -> "list[Column]":
        """The numbers that are shown within this column's cells."""
        ends = zip(self.bounds or (), ("low", "high"), strict=False)
        named = [(self.deviation, "sd")] if self.deviation else []
        return [Column(key, f"{self.title} ({name})", "score") for key, name in (*named, *ends)]

    def show(self, value: Any) -> str:
        if value is None:
            return "" if self.blank or self.kind in ("text", "figure") else "n/a"
        if self.kind == "p":
            return f"{value:.4f}" if value >= 0.0001 else "<0.0001"
        if self.decimals is not None:
            return format(value, f"{'+' if self.kind == 'difference' else ''}z.{self.decimals}f")
        return format(
            value, {"count": ",", "score": ".2f", "difference": "+z.2f", "number": ".4g"}.get(self.kind, "")
        )


class Cell(Struct, frozen=True):
    value: str | float | None
    link: Link | None = None
    bold: bool = False
    mark: str | None = None


class Row(Struct, frozen=True):
    """A row of a small table, for `Sheet.of`."""

    cells: Mapping[str, Cell | str | float | None]
    """By the columns' keys. A key that no column has is ignored, and a cell that is lacking is empty."""
    link: Link | None = None
    note: str | None = None
    id: str | None = None

    def cell(self, key: str) -> Cell:
        found = self.cells.get(key)
        return found if isinstance(found, Cell) else Cell(found)


class Sheet(Struct, frozen=True, dict=True):
    """Links and styles follow their rows through `take`, `head`, `sorted` and `filtered`."""

    subject: str
    """What it shows, as in "Relations". The title also names the system."""
    columns: Sequence[Column]
    frame: pl.DataFrame
    """The values, by the columns' keys. Further columns in it are not shown."""
    own_note: str = ""
    """What its builder has to say. The note also tells the treebank, the selection and a cut."""
    signature: str = ""
    chart: Chart | None = None
    refine: "Callable[[], Sheet] | None" = None
    """The same rows with what is slow to compute, such as intervals, filled in."""
    where: str = ""
    """The selection that it is of."""
    system: str = ""
    """The system that it is of, if it is of one."""
    joint: str = ", "
    """What stands between the subject and the system in the title."""
    own_chart_note: str | None = None
    """What takes the place of its own note under the chart, where that note is about the cells."""
    treebank_note: str = ""
    """Which treebank it is of, where there are several."""
    treebank: str = ""
    """The name of that treebank, for a format that has no notes."""
    cut_from: int | None = None
    """How many rows there are in all, where only the first are shown."""
    brief: str = ""
    """What a small pane says in place of a long note."""
    row_links: PerRow[Link | None] | None = None
    row_notes: PerRow[str | None] | None = None
    row_ids: PerRow[str | None] | None = None
    """What each row stands for, such as a note or a metric."""
    counted_by: str = ""
    """Where a value has a row for each system, the key of its column. `top` then counts the values."""

    @property
    def title(self) -> str:
        return f"{self.subject}{self.joint}{self.system}" if self.system else self.subject

    @property
    def note(self) -> str:
        cut = f"The first {self._count:,} of {self.cut_from:,}." if (self.cut_from or 0) > self._count else ""
        return _sentences(cut, self.treebank_note, self.own_note, self.selection_note)

    @property
    def chart_note(self) -> str:
        """The note, for where the chart stands without the table."""
        if self.chart is None:
            return self.note
        own = self.own_note.replace(MEAN_AND_DEVIATION, "Mean")
        sheet = replace(self, own_note=own if self.own_chart_note is None else self.own_chart_note)
        return _sentences(sheet.note, self.chart.whiskers_note)

    @property
    def selection_note(self) -> str:
        return f"Within the selection {self.where}" if self.where else ""

    @classmethod
    def of(
        cls,
        subject: str,
        columns: Sequence[Column],
        rows: Iterable[Row],
        *,
        note: str = "",
        signature: str = "",
        chart: Chart | None = None,
    ) -> "Sheet":
        listed = list(rows)
        filled = [_filled(column, [row.cell(column.key) for row in listed]) for column in columns]
        companions = [
            _filled(one, [row.cell(one.key) for row in listed])
            for column in columns
            for one in column.companions
        ]
        return cls(
            subject,
            [column for column, _ in filled],
            pl.DataFrame([values for _, values in (*filled, *companions)]),
            note,
            signature,
            chart,
            row_links=_listed([row.link for row in listed]),
            row_notes=_listed([row.note for row in listed]),
            row_ids=_listed([row.id for row in listed]),
        )

    def changed(self, change: "Callable[[Sheet], Sheet]") -> "Sheet":
        """With a change that its refinement gets too."""
        refine = self.refine
        return replace(change(self), refine=refine and (lambda: refine().changed(change)))

    def with_details(self, keys: Sequence[str]) -> "Sheet":
        def marked(sheet: Sheet) -> Sheet:
            return replace(
                sheet,
                columns=[replace(one, detail=True) if one.key in keys else one for one in sheet.columns],
            )

        return self.changed(marked)

    def worded(self, say: Callable[[str], str]) -> "Sheet":
        """With its subject, headings and axes as `say` puts them. Keys and cells stay as they are."""

        def reworded(sheet: Sheet) -> Sheet:
            chart = sheet.chart
            return replace(
                sheet,
                subject=say(sheet.subject),
                columns=[replace(column, title=say(column.title)) for column in sheet.columns],
                chart=chart
                and replace(chart, label_axis=say(chart.label_axis), value_axis=say(chart.value_axis)),
            )

        return self.changed(reworded)

    def take(self, rows: Ints) -> "Sheet":
        """These rows, in this order. The chart stays as it is."""
        refine = self.refine
        return replace(
            self,
            columns=[
                replace(
                    column,
                    links=_taken(column.links, rows),
                    bold=_taken(column.bold, rows),
                    marks=_taken(column.marks, rows),
                    spans=_taken(column.spans, rows),
                )
                for column in self.columns
            ],
            frame=self.frame.select(pl.all().gather(rows)),
            refine=refine and (lambda: refine().take(rows)),
            row_links=_taken(self.row_links, rows),
            row_notes=_taken(self.row_notes, rows),
            row_ids=_taken(self.row_ids, rows),
        )

    def head(self, count: int) -> "Sheet":
        return self.take(np.arange(min(count, self.height)))

    def top(self, count: int | None) -> "Sheet":
        """The first rows, with a note that says so where there are more."""
        if count is None or count >= self._count:
            return self
        if self.counted_by:
            values = pl.col(self.counted_by)
            first = self.filtered(values.is_in(values.unique(maintain_order=True).head(count).implode()))
        else:
            first = self.head(count)
        return replace(first, cut_from=self.cut_from or self._count)

    @property
    def _count(self) -> int:
        return self.frame[self.counted_by].n_unique() if self.counted_by else self.height

    def sorted(self, key: str, *, descending: bool = False) -> "Sheet":
        """Empty cells come last, and equal ones keep their order."""
        order = pl.arg_sort_by(key, descending=descending, nulls_last=True, maintain_order=True)
        return self.take(self.frame.select(order).to_series().to_numpy())

    def filtered(self, condition: pl.Expr) -> "Sheet":
        return self.take(self.frame.select(condition.arg_true()).to_series().to_numpy())

    def complete(self) -> "Sheet":
        return self.refine() if self.refine else self

    @property
    def height(self) -> int:
        return self.frame.height

    @lazy
    def _series(self) -> dict[str, pl.Series]:
        return self.frame.to_dict()

    def text(self, row: int, column: Column) -> str:
        mark = column.marks(row) if column.marks else None
        deviation = self._series[column.deviation][row] if column.deviation else None
        return _marked(_spread(column, self._series[column.key][row], deviation), mark)

    def is_bold(self, row: int, column: Column) -> bool:
        return column.bold is not None and column.bold(row)

    def link(self, row: int, key: str = "") -> Link | None:
        """What a cell opens or, without a key, its row."""
        own = next((column.links for column in self.columns if column.key == key), None)
        link = (own(row) if own else None) or (self.row_links(row) if self.row_links else None)
        return None if link == NO_LINK else link

    def row_note(self, row: int) -> str | None:
        return self.row_notes(row) if self.row_notes else None

    def row_id(self, row: int) -> str | None:
        return self.row_ids(row) if self.row_ids else None

    def series(self, key: str, name: str, intervals: Sequence[tuple[float, float] | None] = ()) -> Series:
        """A column as a chart's series, whose points open what its cells do."""
        links = [self.link(row, key) for row in range(self.height)]
        return Series(name, self.frame[key].to_list(), links, list(intervals[: self.height]), key)

    @property
    def value_columns(self) -> list[Column]:
        """The columns that are shown, and then the deviations and the ends of intervals within them."""
        return [*self.columns, *(one for column in self.columns for one in column.companions)]

    def values(self) -> pl.DataFrame:
        return self.frame.select(column.key for column in self.value_columns)

    def records(self) -> list[dict[str, Any]]:
        return self.values().to_dicts()

    def cells(self) -> list[list[str]]:
        """Every cell as it is shown, row by row."""
        shown = []
        for column in self.columns:
            texts = [column.show(value) for value in self.frame[column.key].to_list()]
            if column.deviation:
                texts = [_spread(column, *pair) for pair in self.frame[column.key, column.deviation].rows()]
            if column.marks:
                texts = [_marked(text, column.marks(row)) for row, text in enumerate(texts)]
            shown.append(texts)
        return [list(row) for row in zip(*shown, strict=True)]


def _sentences(*texts: str) -> str:
    return " ".join(filter(None, texts))


def _spread(column: Column, value: Any, deviation: float | None) -> str:
    return column.show(value) + ("" if deviation is None else f" ± {column.show(deviation)}")


def _marked(text: str, mark: str | None) -> str:
    return BELOW + text.removeprefix(BELOW) if mark == BELOW else text + (mark or "")


def _filled(column: Column, cells: Sequence[Cell]) -> tuple[Column, pl.Series]:
    """The column with these cells' links and styles, and their values."""
    styled = replace(
        column,
        links=_listed([cell.link for cell in cells]) or column.links,
        bold=_listed([cell.bold for cell in cells]) or column.bold,
        marks=_listed([cell.mark for cell in cells]) or column.marks,
    )
    return styled, pl.Series(column.key, [cell.value for cell in cells], _TYPES.get(column.kind, pl.Float64))


def _listed(values: list[T]) -> PerRow[T] | None:
    return values.__getitem__ if any(values) else None


class _Taken(Struct, Generic[T], frozen=True, eq=False):
    source: PerRow[T]
    rows: Ints

    def __call__(self, row: int) -> T:
        return self.source(int(self.rows[row]))


def _taken(values: PerRow[T] | None, rows: Ints) -> PerRow[T] | None:
    if isinstance(values, _Taken):  # A table that is sorted again and again builds up no chain.
        return _Taken(values.source, values.rows[rows])
    return values and _Taken(values, rows)
