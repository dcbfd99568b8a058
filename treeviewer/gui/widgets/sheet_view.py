"""Any sheet as a table whose numbers can be clicked, copied and saved."""

from functools import partial

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QMenu

from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import TableView
from treeviewer.gui.widgets.models import LEFT, RIGHT, RowModel
from treeviewer.gui.widgets.saving import save_sheet
from treeviewer.sheets.sheet import Sheet
from treeviewer.sheets.writing import WRITERS, as_csv

_MEASURED_ROWS = 40
_WIDEST = 330
_NARROWEST = 125


class _SheetModel(RowModel):
    sheet: Sheet | None = None

    def cells(self, row: int) -> list[str]:
        return [self.sheet.text(row, column) for column in self.sheet.columns] if self.sheet else []

    def is_bold(self, row: int, column: int) -> bool:
        return self.sheet is not None and self.sheet.is_bold(row, self.sheet.columns[column])

    def help(self, row: int, column: int) -> str:
        link = self.sheet and self.sheet.link(row, self.sheet.columns[column].key)
        lines = [
            super().help(row, column),
            self.sheet and self.sheet.row_note(row),
            link and link.query and f"Click: {link.query}",
        ]
        return "\n".join(line for line in lines if isinstance(line, str) and line)


class SheetView(TableView):
    followed = Signal(object)
    """The link of a cell that was clicked."""
    row_chosen = Signal(int)

    def __init__(self, name: str, session: Session, *, sortable: bool = True) -> None:
        super().__init__(name)
        self._session = session
        self._model = _SheetModel(self)
        self._sorted: tuple[str, bool] | None = None
        self._widths: list[int] = []
        self.setModel(self._model)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(self._open)
        if sortable:
            self.horizontalHeader().sectionClicked.connect(self._sort)

    @property
    def sheet(self) -> Sheet | None:
        """In the order shown."""
        return self._model.sheet

    def show_sheet(self, sheet: Sheet | None, *, keep_place: bool = False) -> None:
        place, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        columns = sheet.columns if sheet else ()
        if not keep_place or (self._sorted and self._sorted[0] not in (column.key for column in columns)):
            self._sorted = None
        key, descending = self._sorted or ("", False)
        if sheet and key:
            sheet = sheet.sorted(key, descending=descending)
        model = self._model
        model.sheet, self._widths = sheet, []
        arrow = " ▾" if descending else " ▴"
        model.headers = [(c.title + arrow if c.key == key else c.title, c.help) for c in columns]
        model.alignments = [LEFT if column.kind == "text" else RIGHT for column in columns]
        model.restart(sheet.height if sheet else 0)
        rows = [
            [title for title, _ in model.headers],
            *map(model.cells, range(min(model.rowCount(), _MEASURED_ROWS))),
        ]
        advance = self.fontMetrics().horizontalAdvance
        longest = (sorted(cells, key=len)[-4:] for cells in zip(*rows, strict=True))
        self._widths = [min(max(advance(cell[:80]) for cell in cells) + 12, _WIDEST) for cells in longest]
        self._widths = [
            width + 8 if side == LEFT else width
            for width, side in zip(self._widths, model.alignments, strict=True)
        ]
        self._spread()
        if keep_place:
            if place >= 0:
                self.selectRow(place)
            self.updateGeometries()
            self.verticalScrollBar().setValue(scrolled)

    def change_last_column(self, sheet: Sheet) -> None:
        """Show a sheet that differs only there, without painting the rest again."""
        self._model.sheet = sheet
        self._model.refresh_column(len(sheet.columns) - 1)

    def _spread(self) -> None:
        """Share out spare room. Where room is short, long texts give way to the numbers."""
        spare = self.viewport().width() - sum(self._widths)
        for at, width in enumerate(self._widths):
            given = (
                max(min(spare, 0), min(_NARROWEST - width, 0)) if self._model.alignments[at] == LEFT else 0
            )
            self.setColumnWidth(at, width + given + min(max(spare, 0) // len(self._widths), 60))
            spare -= given

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._spread()

    def _sort(self, section: int) -> None:
        if sheet := self.sheet:
            column = sheet.columns[section]
            again = self._sorted is not None and self._sorted[0] == column.key
            self._sorted = (
                column.key,
                not self._sorted[1] if self._sorted and again else column.kind != "text",
            )
            self.setCurrentIndex(QModelIndex())
            self.show_sheet(sheet, keep_place=True)
            self.scrollToTop()

    def _open(self, index: QModelIndex) -> None:
        if self.sheet and index.isValid():
            link = self.sheet.link(index.row(), self.sheet.columns[index.column()].key)
            self.row_chosen.emit(index.row())
            if link:
                self.followed.emit(link)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._open(self.currentIndex())
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy("tabs")
        else:
            super().keyPressEvent(event)

    def fill_menu(self, menu: QMenu) -> None:
        for title, kind in (
            ("for a Spreadsheet", "tabs"),
            ("as CSV", "csv"),
            ("as Markdown", "markdown"),
            ("as LaTeX", "latex"),
        ):
            menu.addAction(f"Copy Table {title}", partial(self.copy, kind)).setEnabled(self.sheet is not None)
        menu.addAction("Save Table…", self.save).setEnabled(self.sheet is not None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.fill_menu(menu)
        menu.popup(event.globalPos())

    def copy(self, kind: str) -> None:
        def copied(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._session.message.emit("Copied the table.")

        if sheet := self.sheet:
            write = WRITERS.get(kind, lambda whole: as_csv(whole, "\t"))
            self._session.tasks.submit("copy", lambda: write(sheet.complete()), copied, step="Copying")

    def save(self) -> None:
        if sheet := self.sheet:
            save_sheet(self, self._session, sheet)
