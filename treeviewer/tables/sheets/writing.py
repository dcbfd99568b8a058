"""A sheet as text, CSV, Markdown or LaTeX, always with its signature."""

import csv
import io
from collections.abc import Callable, Sequence

from treeviewer.base.records import replace
from treeviewer.base.text import markdown, spreadsheet, visible
from treeviewer.project.printing import Printing
from treeviewer.tables.sheets.latex import as_latex
from treeviewer.tables.sheets.printing import ROUNDED, shown_table
from treeviewer.tables.sheets.sheet import Column, Sheet
from treeviewer.tables.sheets.text import as_text


def as_csv(sheet: Sheet, delimiter: str = ",", printing: Printing | None = None) -> str:
    """Numbers are not rounded unasked. Signature and selection are columns, so that it stays rectangular."""
    printing = printing or Printing()
    sheet = shown_table(sheet, replace(printing, transpose=False))
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    given = {"Treebank": sheet.treebank, "Signature": sheet.signature, "Selection": sheet.where}
    signed = {title: spreadsheet(text) for title, text in given.items() if text}
    marks = [(column.title, column.marks) for column in sheet.columns if column.marks]
    titles = [column.title for column in sheet.value_columns] + [f"{title} (mark)" for title, _ in marks]

    def cell(value: object, column: Column) -> object:
        if isinstance(value, float) and column.kind in ROUNDED and printing.decimals is not None:
            return f"{value:z.{printing.decimals}f}"
        return spreadsheet(value) if isinstance(value, str) else value

    columns = sheet.value_columns
    rows: list[Sequence[object]] = [list(map(spreadsheet, titles))]
    for at, values in enumerate(sheet.values().iter_rows()):
        rows.append([*map(cell, values, columns), *(spreadsheet(mark(at) or "") for _, mark in marks)])
    heading, *body = zip(*rows, strict=True) if printing.transpose else rows
    writer.writerow([*heading, *signed])
    writer.writerows([*row, *signed.values()] for row in body)
    return stream.getvalue()


def _styled(sheet: Sheet, escape: Callable[[str], str], bold: str) -> list[list[str]]:
    rows = [[escape(cell) for cell in row] for row in sheet.cells()]
    for index, column in enumerate(sheet.columns):
        if column.bold:
            for row in filter(column.bold, range(sheet.height)):
                rows[row][index] = bold % rows[row][index]
    return rows


def as_markdown(sheet: Sheet) -> str:
    header = [markdown(column.title) for column in sheet.columns]
    rule = [":---" if column.kind == "text" else "---:" for column in sheet.columns]
    table = "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *_styled(sheet, markdown, "**%s**")])
    signature = sheet.signature and f"`` {visible(sheet.signature).replace('``', '` `')} ``"
    return (
        "\n\n".join(filter(None, [f"**{markdown(sheet.title)}**", table, markdown(sheet.note), signature]))
        + "\n"
    )


WRITERS: dict[str, Callable[[Sheet], str]] = {
    "text": as_text,
    "csv": as_csv,
    "markdown": as_markdown,
    "latex": as_latex,
}


def written(sheet: Sheet, kind: str, printing: Printing) -> str:
    if kind == "csv":
        return as_csv(sheet, printing=printing)
    return as_latex(sheet, printing) if kind == "latex" else WRITERS[kind](shown_table(sheet, printing))
