"""Files that macOS hands over as events: opened in the Finder, or dropped on the icon in the Dock."""

import os
import sys

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from treeviewer.gui.widgets.guard import Guarded

_GATHER_MS = 100


class Application(Guarded, QApplication):
    files_given = Signal(list)

    def __init__(self, arguments: list[str]) -> None:
        super().__init__(arguments)
        self._given: list[str] = []
        # macOS also sends the words of the command line, which have been seen to.
        self._typed = {os.path.abspath(word) for word in sys.orig_argv}

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return super().event(event)
        if event.file() and (path := os.path.abspath(event.file())) not in self._typed:
            if not self._given:  # Files that were chosen together come one by one.
                QTimer.singleShot(_GATHER_MS, self._hand_over)
            self._given.append(path)
        return True

    def _hand_over(self) -> None:
        given, self._given, self._typed = self._given, [], set()
        self.files_given.emit(given)
