"""The base of every table model in the window."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QWidget

from treeviewer.base.text import visible
from treeviewer.gui.widgets.common import tooltip
from treeviewer.gui.widgets.guard import Guarded

Index = QModelIndex | QPersistentModelIndex
# Looking these up in every call of data() would double the time of a paint.
DISPLAY, TOOLTIP = int(Qt.ItemDataRole.DisplayRole), int(Qt.ItemDataRole.ToolTipRole)
ALIGNMENT = int(Qt.ItemDataRole.TextAlignmentRole)
LEFT = int(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter)
RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter)
NO_INDEX = QModelIndex()


class RowModel(Guarded, QAbstractTableModel):
    """A table model that makes the cells of a row when it is first painted."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.headers: list[tuple[str, str]] = []
        self.alignments: list[int] = []
        self._size = 0
        self._rows: dict[int, list[str]] = {}

    def cells(self, row: int) -> list[str]:
        raise NotImplementedError

    def help(self, row: int, column: int) -> str:
        text = self.cells(row)[column]
        return text if len(text) > 12 else ""

    def restart(self, size: int) -> None:
        self.beginResetModel()
        self._size, self._rows = size, {}
        self.endResetModel()

    def refresh_column(self, column: int) -> None:
        self._rows = {}
        self.dataChanged.emit(self.index(0, column), self.index(self._size - 1, column))

    def rowCount(self, parent: Index = NO_INDEX) -> int:
        return 0 if parent.isValid() else self._size

    def columnCount(self, parent: Index = NO_INDEX) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.headers):
            return None
        title, help = self.headers[section]
        if role == ALIGNMENT:
            return self.alignments[section]
        return visible(title) if role == DISPLAY else tooltip(help) if role == TOOLTIP else None

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            row = index.row()
            if row not in self._rows:
                self._rows = {} if len(self._rows) > 2000 else self._rows
                self._rows[row] = [visible(cell[:400]) for cell in self.cells(row)]
            return self._rows[row][index.column()]
        if role == ALIGNMENT:
            return self.alignments[index.column()]
        return tooltip(self.help(index.row(), index.column())) if role == TOOLTIP else None
