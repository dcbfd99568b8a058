"""An output in a format, and the options that each format reads."""

import json
from dataclasses import asdict
from pathlib import Path

from msgspec import Struct

from treeviewer.base.files import format_of
from treeviewer.base.options import options_of
from treeviewer.base.records import replace
from treeviewer.base.terminal import wrapped
from treeviewer.base.text import markdown, visible
from treeviewer.jobs.job import Document, Output
from treeviewer.project.printing import Printing
from treeviewer.tables.sheets.latex import LatexTable
from treeviewer.tables.sheets.printing import ALL, CHART_FORMATS, idle_options, shown_table
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.tables.sheets.text import as_text
from treeviewer.tables.sheets.writing import written

TABLE_FORMATS = {"tex": "latex", "csv": "csv", "md": "markdown"}


class Rendered(Struct, frozen=True):
    content: bytes | str
    warning: str | None = None
    """Why it will not look good in a paper."""

    @property
    def text(self) -> str:
        return self.content if isinstance(self.content, str) else self.content.decode()


def write(output: Output, kind: str, line_width: int | None = None) -> Rendered:
    """`kind` is text, json, csv, markdown or latex, or the format of a chart."""
    if kind in CHART_FORMATS:
        from treeviewer.tables.charts.files import sheet_chart  # matplotlib is slow to import.

        return Rendered(sheet_chart(output.sheet, kind, output.job.printing))
    if kind == "json":
        return Rendered(json.dumps(_document(output), indent=1, ensure_ascii=False) + "\n")
    sheets = _sheets(output, kind)
    if kind == "text":
        opening = ["\n".join(wrapped(visible(text), line_width)) + "\n" for text in output.opening()]
        tables = [as_text(shown_table(sheet, printing), line_width) for sheet, printing in sheets]
        return Rendered("\n".join([*opening, *tables]))
    if kind == "latex":
        typeset = [LatexTable(sheet, printing) for sheet, printing in sheets]
        warning = " ".join(table.warning for table in typeset if table.warning)
        return Rendered("\n".join(table.source() for table in typeset), warning or None)
    opening = [f"{markdown(text)}\n" for text in output.opening()] if kind == "markdown" else []
    return Rendered("\n".join([*opening, *(written(sheet, kind, printing) for sheet, printing in sheets)]))


def kind_of(path: Path) -> str:
    ending = format_of(path, [*TABLE_FORMATS, *CHART_FORMATS])
    return TABLE_FORMATS.get(ending, ending)


def as_file(output: Output, path: Path) -> Rendered:
    """Excel reads a CSV file as UTF-8 only if it starts with a byte order mark."""
    kind = kind_of(path)
    made = write(output, kind)
    return Rendered("\ufeff" + made.text) if kind == "csv" else made


def options_read(output: Output, kind: str) -> set[str]:
    """The options that change what `write` gives in this format."""
    if kind == "json" and output.document:
        return {*output.reads, *output.document_reads}
    is_chart = kind in CHART_FORMATS
    tables = output.tables[:1] if is_chart else output.tables_in(kind)
    reads = {*output.reads, *(name for table in tables for name in table.reads)}
    reads |= {
        name for name, option in options_of(Printing).items() if option.acts_on("chart" if is_chart else kind)
    }
    if not is_chart and (output.job.printing.decimals is not None or output.job.printing.deviation):
        idle = (idle_options(*table, for_paper=kind == "latex") for table in _sheets(output, kind))
        reads -= {"decimals", "deviation"}.intersection(*idle)
    if is_chart and not output.job.printing.width:
        reads.remove("signed")
    return reads if is_chart else reads - {"scale"}


def _sheets(output: Output, kind: str) -> list[tuple[Sheet, Printing]]:
    """Of several tables, --show applies to the first."""
    printing, sheets = output.job.printing, []
    for table in output.tables_in(kind):
        top = table.rows_as_text if printing.top is None and kind == "text" else printing.top
        sheets.append((table.sheet(top), replace(printing, top=None) if table.is_stacked else printing))
        if printing.show != (ALL,):
            printing = replace(printing, show=())
    return sheets


def _document(output: Output) -> Document:
    if output.document:
        document = output.document()
        if output.job.where:
            document["where"] = output.job.where
    else:
        chosen = _sheets(output, "json")
        sheets = [shown_table(sheet, Printing(printing.show, printing.top)) for sheet, printing in chosen]
        tables = [{"title": sheet.title, "note": sheet.note, "rows": sheet.records()} for sheet in sheets]
        document = {"signature": sheets[0].signature, "tables": tables}
    if output.treebank:
        document["treebank"] = output.treebank
    return document | {"problems": [asdict(one) for group in output.problems for one in group.listed()]}
