"""An analysis as a file: a table or a chart, by the file's ending."""

from pathlib import Path

from msgspec import Struct

from treeviewer.base.files import format_of
from treeviewer.project.exports import Export, KeptTable
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import analysis_named
from treeviewer.tables.sheets.latex import LatexTable
from treeviewer.tables.sheets.printing import CHART_FORMATS, Printing
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.tables.sheets.writing import as_file
from treeviewer.workspace.workspace import Workspace

TABLE_FORMATS = {"tex": "latex", "csv": "csv", "md": "markdown"}


class ExportFile(Struct, frozen=True):
    content: bytes | str
    warning: str | None = None
    """Why it will not look well in a paper."""


def kept_sheet(workspace: Workspace, export: Export, table: KeptTable) -> Sheet:
    seed = SEED if table.seed is None else table.seed
    request = Request(workspace, export.system, export.where, table.options, seed)
    sheet = analysis_named(table.analysis).sheet(request).complete()
    if table.sort is None:
        return sheet
    (column,) = Printing(show=(table.sort,)).columns(sheet)
    return sheet.sorted(column.key, descending=table.descending)


def sheet_file(sheet: Sheet, path: Path, printing: Printing) -> ExportFile:
    kind = format_of(path, [*TABLE_FORMATS, *CHART_FORMATS])
    if kind == "tex":
        table = LatexTable(sheet, printing)
        return ExportFile(table.source(), table.warning)
    if kind in TABLE_FORMATS:
        return ExportFile(as_file(sheet, TABLE_FORMATS[kind], printing))
    from treeviewer.tables.charts.files import sheet_chart

    return ExportFile(sheet_chart(sheet, kind, printing))


def table_file(workspace: Workspace, export: Export, table: KeptTable, path: Path) -> ExportFile:
    sheet = kept_sheet(workspace, export, table)
    return sheet_file(sheet, path, table.printing)
