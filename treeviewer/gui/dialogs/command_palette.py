"""Finding any command by a few letters of its name."""

from collections.abc import Callable, Sequence

from msgspec import Struct
from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from treeviewer.base.text import visible
from treeviewer.gui.widgets.common import column, label
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.palette import GAP, colours

_MOVES = (Qt.Key.Key_Down, Qt.Key.Key_Up, Qt.Key.Key_PageDown, Qt.Key.Key_PageUp)
_ROWS = 12


class Command(Struct, frozen=True):
    title: str
    place: str
    """The menus that lead to it, or else the menu of related commands. It is searched too."""
    keys: str
    run: Callable[[], object]
    shows_place: bool = True
    """False where that menu does not list it."""


def matching(commands: Sequence[Command], text: str) -> list[Command]:
    """Those that have every word typed; first where the title begins so, then where it has them."""
    typed = text.strip().lower()

    def has_all(name: str) -> bool:
        return all(word in name.lower() for word in typed.split())

    found = [one for one in commands if has_all(f"{one.place} {one.title}")]
    return sorted(found, key=lambda one: (not one.title.lower().startswith(typed), not has_all(one.title)))


class CommandPalette(Guarded, QDialog):
    def __init__(self, window: QWidget, offered: Callable[[], Sequence[Command]]) -> None:
        super().__init__(window)
        self._window, self._offered, self._commands = window, offered, offered()
        self.found: list[Command] = []
        self.setWindowTitle("Commands")
        self.search = QLineEdit(placeholderText="Type a command, a table or a system")
        self.search.setAccessibleName("Command")
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(self._run)
        self.search.installEventFilter(self)
        self.list = QTreeWidget(columnCount=3)
        self.list.setHeaderHidden(True)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setAccessibleName("Commands")
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.setColumnWidth(1, 190)
        self.list.itemClicked.connect(lambda *_: self._run())
        self.nothing = label("Nothing found. Try fewer words.", soft=True)
        self.nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.list.viewport().setLayout(column(self.nothing))
        self.setLayout(column(self.search, self.list, margin=GAP, spacing=GAP))
        self._fill("")
        self.list.setFixedHeight(_ROWS * self.list.sizeHintForRow(0) + 2)
        self.resize(640, self.sizeHint().height())

    def refresh(self) -> None:
        """Files that finish loading bring more commands. The chosen one stays chosen."""
        before = self.found[self.list.currentIndex().row()] if self.found else None
        self._commands = self._offered()
        self._fill(self.search.text())
        for at, one in enumerate(self.found):
            if before and (one.title, one.place) == (before.title, before.place):
                self.list.setCurrentIndex(self.list.model().index(at, 0))

    def _fill(self, text: str) -> None:
        self.found, soft = matching(self._commands, text), colours()["soft"]
        self.list.clear()
        self.nothing.setVisible(not self.found)
        for command in self.found:
            place = command.place if command.shows_place else ""
            item = QTreeWidgetItem(self.list, [visible(command.title), place, command.keys])
            item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            for at in (1, 2):
                item.setForeground(at, soft)
        self.list.setCurrentIndex(self.list.model().index(0, 0))

    def _run(self) -> None:
        if (at := self.list.currentIndex().row()) >= 0:
            QTimer.singleShot(0, self._window, self.found[at].run)  # Once the window has the keys again.
            self.accept()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() in _MOVES:
            self.list.keyPressEvent(event)
            return True
        return False
