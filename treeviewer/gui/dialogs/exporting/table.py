"""Exporting a table or its chart for a paper, with a preview."""

import html
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QFont, QImage, QPainter, QTextDocument
from PySide6.QtWidgets import (
    QFormLayout,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.options import options_of
from treeviewer.base.records import replace
from treeviewer.base.text import visible
from treeviewer.gui.dialogs.exporting.keeping import Keeper
from treeviewer.gui.dialogs.exporting.previewing import PreviewDialog
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import Chooser, label, row
from treeviewer.gui.widgets.option_controls import OptionControls
from treeviewer.gui.widgets.palette import GAP
from treeviewer.gui.widgets.saving import copy_table, save_in_background, suggested_path
from treeviewer.jobs.job import Output
from treeviewer.jobs.writing import TABLE_FORMATS, as_file, write
from treeviewer.project.exports import Export
from treeviewer.project.printing import CENTIMETRES, MOST_DECIMALS, Printing
from treeviewer.tables.sheets.fitting import DEVIATION, Page, SetColumn, TableBlock, fitted
from treeviewer.tables.sheets.latex import LatexTable
from treeviewer.tables.sheets.printing import ALL, CHART_FORMATS, shown_table
from treeviewer.tables.sheets.sheet import Sheet

_TABLES = {"tex": "LaTeX table", "csv": "CSV table", "md": "Markdown table"}
_CHARTS = {kind: f"{kind.upper()} chart" for kind in CHART_FORMATS}
_PREVIEWED_ROWS = 30
_LARGEST = 0.7  # Of a preview, which is drawn at twice its size.
_Preview = tuple[Page, list[str], float]
"""A page, its notes, and its width in centimetres."""
_CHECKED, _UNCHECKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


def _block_html(block: TableBlock) -> str:
    """Much as booktabs sets it, with the same line breaks."""

    def cell(lines: list[str], of: SetColumn, style: str) -> str:
        text = "<br>".join(html.escape(visible(line)) for line in lines)
        if of.small:
            text = DEVIATION.sub(r"<sub>±\1</sub>", text)
        side = "left" if of.is_text else "right"
        return f'<td align="{side}" style="white-space: nowrap; padding: 1px 8px; {style}">{text}</td>'

    rule = "border-{}: {}px solid black;".format
    ruled = f"vertical-align: bottom; {rule('top', 2)}{rule('bottom', 1)}"
    rows = [[cell(one.title_lines, one, ruled) for one in block.columns]]
    for at in block.rows:
        plain = rule("bottom", 2) if at == block.rows[-1] else ""
        bold = f"{plain} font-weight: bold;"
        rows.append([cell(one.lines(at), one, bold if one.bold[at] else plain) for one in block.columns])
    body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in rows)
    return f'<table style="border-collapse: collapse">{body}</table>'


def _typeset(page: Page, footer: list[str], centimetres: float) -> QImage:
    bands = ("".join(f"<td>{_block_html(block)}</td>" for block in band) for band in page)
    tables = "".join(f'<table align="center" cellpadding="8"><tr>{band}</tr></table>' for band in bands)
    notes = "".join(f"<p><small>{html.escape(visible(text))}</small></p>" for text in footer if text)
    document, font = QTextDocument(), QFont("serif")
    font.setPixelSize(22)
    document.setDefaultFont(font)
    document.setHtml(f'<body style="color: black">{tables}{notes}</body>')
    document.setTextWidth(centimetres / 2.54 * 200)
    document.setTextWidth(document.size().width())  # The screen's font can be wider than the paper's.
    image = QImage(document.size().toSize(), QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        document.drawContents(painter)
    return image


def _plain_preview(sheet: Sheet, printing: Printing) -> tuple[_Preview, str]:
    """Of CSV and Markdown, which have no pages and no small type."""
    cut = shown_table(sheet, printing)
    footer = [cut.note, cut.signature.replace("|", " | ")]
    page = fitted(cut.head(_PREVIEWED_ROWS), Printing(width="slide", deviation="full"), []).pages[0]
    shown = page[0][-1].rows.stop
    about = f"The preview has {shown} of its rows." if cut.height > shown else ""
    return (page, footer, CENTIMETRES["slide"]), about


def _latex_preview(sheet: Sheet, printing: Printing) -> tuple[_Preview, str]:
    table = LatexTable(sheet, printing)
    about, is_whole = f"⚠ {table.warning}" if table.warning else table.place, len(table.pages) == 1
    preview = table.pages[0], table.footer if is_whole else [], CENTIMETRES[table.width]
    return preview, about if is_whole else f"{about} The preview has the first."


class TableExportDialog(PreviewDialog):
    def __init__(
        self, window: QWidget, session: Session, keeper: Keeper, sheet: Sheet, export: Export, *, chart: bool
    ) -> None:
        """`sheet` is complete, and `export` makes it again."""
        super().__init__(window, session, keeper, "Export Table or Chart" if sheet.chart else "Export Table")
        self._sheet, self._export, self._chose_columns = sheet, export, False
        self._formats = _TABLES | (_CHARTS if sheet.chart else {})
        self.about = label(wrap=True)
        self._lay_out(self._controls(), beside_buttons=row(self.about))
        self.format.select("pdf" if chart and sheet.chart else "tex")
        self._refresh()

    def _controls(self) -> QFormLayout:
        self.format = Chooser("Format", lambda _: self._timer.start(), self._formats, 240)
        self.controls = controls = OptionControls(options_of(Printing).values(), self._timer.start)
        self.width_preset, self.rows = controls.choosers["width"], controls.numbers["top"]
        self.rows.setMaximum(max(self._sheet.height, 1))
        self.rows.setPrefix("The first ")
        self.rows.setSpecialValueText("All")
        decimals = controls.numbers["decimals"]
        with QSignalBlocker(decimals):
            decimals.setRange(-1, MOST_DECIMALS)
            decimals.setValue(-1)
        decimals.setSpecialValueText("2, but unrounded in CSV")
        self.columns = QListWidget()
        self.columns.setMaximumWidth(240)
        self.columns.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for one in self._sheet.columns:
            item = QListWidgetItem(visible(one.title), self.columns)
            item.setCheckState(_CHECKED)
        self.columns.itemChanged.connect(lambda _: self._columns_chosen())
        form = QFormLayout()
        form.setSpacing(GAP)
        form.addRow("&Format", self.format)
        for name, control in (controls.choosers | controls.numbers | controls.texts).items():
            form.addRow(controls.options[name].label, control)
        form.addRow("Co&lumns", self.columns)
        for switch in (*controls.switches.values(), self.keep):
            form.addRow("", switch)
        return form

    def _columns_chosen(self) -> None:
        self._chose_columns = True
        self._timer.start()

    def printing(self) -> Printing:
        """Columns that the user has left alone are not named, so that a new system gets its own."""
        listed = enumerate(self._sheet.columns)
        keys = tuple(one.key for at, one in listed if self.columns.item(at).checkState() == _CHECKED)
        show = (ALL,) if len(keys) == self.columns.count() else keys
        return Printing(show if self._chose_columns else (), **self.controls.values())

    def _show_default_columns(self) -> None:
        self.columns.blockSignals(True)
        for at, one in enumerate(self._sheet.columns):
            left_out = one.detail and self.format.value() == "tex"
            self.columns.item(at).setCheckState(_UNCHECKED if left_out else _CHECKED)
        self.columns.blockSignals(False)

    def _refresh(self) -> None:
        if not self._chose_columns:
            self._show_default_columns()
        sheet, kind, printing = self._sheet, self.format.value(), self.printing()
        possible = bool(printing.show) or not self._chose_columns
        self.save.setEnabled(possible)
        self.copy.setEnabled(possible and kind in _TABLES)
        output = "chart" if kind in _CHARTS else TABLE_FORMATS[kind]
        for name, option in self.controls.options.items():
            self.controls.widgets[name].setEnabled(option.acts_on(output))
        if kind in _CHARTS and not printing.width:  # Such a chart always has its signature.
            self.controls.widgets["signed"].setEnabled(False)

        def make() -> tuple[QImage | _Preview, str]:
            if not possible:
                return QImage(), "Choose at least one column."
            if kind in _CHARTS:
                content = write(Output.of(sheet, printing), "png").content
                assert isinstance(content, bytes)
                image = QImage.fromData(content)
                return image, f"{image.width() * 2.54 / 200:.1f} × {image.height() * 2.54 / 200:.1f} cm"
            return _latex_preview(sheet, printing) if kind == "tex" else _plain_preview(sheet, printing)

        def show(made: tuple[QImage | _Preview, str]) -> None:
            picture, text = made
            image = picture if isinstance(picture, QImage) else _typeset(*picture)
            image.setDevicePixelRatio(1 / _LARGEST)
            self.preview.show_image(image)
            self.about.setText(text)

        def failed(error: TreeviewerError) -> None:
            show((QImage(), str(error)))

        self._session.tasks.submit("preview", make, show, failed=failed)

    def _copy(self) -> None:
        output, kind = Output.of(self._sheet, self.printing()), TABLE_FORMATS[self.format.value()]
        self.accept()
        copy_table(self._session, lambda: write(output, kind).text)

    def _ask_path(self) -> None:
        session, sheet, printing, kind = self._session, self._sheet, self.printing(), self.format.value()
        assert self._export.table
        export = replace(self._export, table=replace(self._export.table, printing=printing))
        keeper = self._keeper if self.keep.isChecked() else None

        def save(path: Path) -> None:
            if keeper:
                keeper.keep(path, export)
            else:
                save_in_background(session, path, lambda: as_file(Output.of(sheet, printing), path).content)

        self.accept()
        formats = {kind: self._formats[kind]} | self._formats
        prompts.ask_save(self._window, "Save", suggested_path(session, sheet.title, kind), formats, save)
