"""The field for the text of a note."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QPlainTextEdit

from treeviewer.gui.widgets.guard import Guarded


class NoteBox(Guarded, QPlainTextEdit):
    """Enter is left to the dialog, as in a field of one line."""

    def __init__(self, text: str = "") -> None:
        super().__init__()
        self.setPlainText(text)
        self.selectAll()
        self.setPlaceholderText("Shift+Enter starts a new line")
        self.setTabChangesFocus(True)
        self.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 14)

    def text(self) -> str:
        return self.toPlainText().strip()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if is_enter and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            event.ignore()
        else:
            super().keyPressEvent(event)
