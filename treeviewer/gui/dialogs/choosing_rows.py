"""A dialog with a table, and buttons that act on its chosen row."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QWidget

from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import column, label
from treeviewer.gui.widgets.palette import EDGE, GAP
from treeviewer.gui.widgets.sheet_view import SheetView


class RowsDialog(QDialog):
    def __init__(self, window: QWidget, session: Session, title: str, close: str = "Close") -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        self.table, self.about, self._box = SheetView(title, session), label(wrap=True), QDialogButtonBox()
        self.close_button = self._box.addButton(close, QDialogButtonBox.ButtonRole.RejectRole)
        self._box.rejected.connect(self.reject)
        self.setLayout(column(self.table, self.about, self._box, margin=EDGE, spacing=GAP, grow=self.table))
        self.resize(min(900, window.width() - 60), 380)

    def add_button(self, title: str, act: Callable[[], object]) -> QPushButton:
        button = self._box.addButton(title, QDialogButtonBox.ButtonRole.ActionRole)
        button.clicked.connect(lambda: act())
        return button
