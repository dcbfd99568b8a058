"""The query box, with completion, and with a faulty query pointed at in place."""

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QLineEdit, QStyledItemDelegate, QTreeView

from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import icons
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.keys import named_keys
from treeviewer.gui.widgets.palette import GAP, TIGHT, colours
from treeviewer.query.completion import Completions, complete
from treeviewer.query.syntax import QueryError


class QueryBox(Guarded, QLineEdit):
    entered = Signal()
    """The user is done with the box."""

    def __init__(self, session: Session) -> None:
        super().__init__(placeholderText="Search words, or a query such as gold.rel=obl error=head")
        icons.add_clear_button(self)
        self._session = session
        self._shown = ""
        self._start = 0
        self.setAccessibleName("Query")
        self.setMinimumWidth(170)
        self.setToolTip(named_keys("Query (/ or Ctrl+L)"))
        self.setTextMargins(icons.SIZE + TIGHT, 0, 0, 0)
        self._choices = QStandardItemModel(self)
        self.completions = QCompleter(self._choices, self)
        self.completions.setWidget(self)
        self._list = QTreeView()
        self._list.setHeaderHidden(True)
        self._list.setRootIsDecorated(False)
        self._list.setAccessibleName("Completions")
        self.completions.setPopup(self._list)
        self._list.setItemDelegate(QStyledItemDelegate(self._list))
        self._list.setParent(self, Qt.WindowType.Popup)  # For the window's style.
        self.completions.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completions.setMaxVisibleItems(12)
        self.completions.activated[QModelIndex].connect(self._insert)  # type: ignore[index]
        self.textEdited.connect(self._edited)
        session.changed.connect(self._enter)
        session.query_failed.connect(self._point_at)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            icons.draw_icon(painter, "search", colours()["soft"], GAP + 1, self.height() / 2)

    def _enter(self) -> None:
        query = self._session.current.selection.query
        # What is being typed stays, unless the selection itself changed.
        if query != self._shown or not self.hasFocus():
            self._shown = query
            if self.text().strip() != query:
                self.setText(query)
                self.setCursorPosition(0)  # A long query is read from its start.

    def _point_at(self, error: QueryError) -> None:
        def units(offset: int) -> int:  # Qt counts in UTF-16.
            return len(error.text[:offset].encode("utf-16-le", "replace")) // 2

        self.setText(error.text)
        self.setFocus()
        self.setSelection(units(error.start), max(units(error.end) - units(error.start), 1))

    def _hide_completions(self) -> None:
        self._session.tasks.drop("completion")
        if popup := self.completions.popup():
            popup.hide()

    def _edited(self, text: str) -> None:
        if not text:
            self._hide_completions()
            self._session.change(query="")
            return
        evaluation, before = self._session.current.evaluation, text[: self.cursorPosition()][-300:]
        offset = self.cursorPosition() - len(before)
        with_counts = not self._session.is_overview  # They are of the one treebank that is open.

        def work() -> Completions:
            roles = evaluation.compared_roles
            return complete(evaluation if roles is None else roles, before, with_counts=with_counts)

        self._session.tasks.submit("completion", work, lambda found: self._offer(found, before, offset))

    def _offer(self, found: Completions, before: str, offset: int) -> None:
        popup = self.completions.popup()
        choices = [(text, help) for text, help in found.choices if text != before[found.start :]]
        if not choices or not self.hasFocus() or popup is None:
            self._hide_completions()
            return
        self._start = offset + found.start
        self._choices.clear()
        for text, help in choices:
            name, meaning = QStandardItem(text), QStandardItem(help)
            meaning.setForeground(colours()["soft"])
            self._choices.appendRow([name, meaning])
        widths = [self._list.sizeHintForColumn(at) + 2 * GAP for at in (0, 1)]
        self._list.setColumnWidth(0, widths[0])
        area = self.rect()
        area.setWidth(min(max(sum(widths), 200), 720))
        self.completions.complete(area)
        popup.setCurrentIndex(QModelIndex())

    def _insert(self, index: QModelIndex) -> None:
        self.setSelection(self._start, self.cursorPosition() - self._start)
        self.insert(index.siblingAtColumn(0).data())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup, key = self.completions.popup(), event.key()
        is_enter = key in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if (
            popup
            and popup.isVisible()
            and (key == Qt.Key.Key_Tab or (is_enter and popup.currentIndex().isValid()))
        ):
            chosen = popup.currentIndex() if popup.currentIndex().isValid() else popup.model().index(0, 0)
            popup.hide()
            self._insert(chosen)
        elif is_enter:
            self._hide_completions()
            if self.text().strip() == self._shown:
                self._session.cursor.step(1)
            else:
                self._session.change(query=self.text())
            self.entered.emit()
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        popup = self.completions.popup()
        return not (popup and popup.isVisible()) and super().focusNextPrevChild(forward)
