"""A row of controls that goes on in another line where it is too narrow. Qt has no such layout."""

from PySide6.QtCore import QEvent, QMargins, QSize
from PySide6.QtWidgets import QLabel, QWidget

from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.palette import GAP, TIGHT

_NARROWEST_NOTE = 100


class Flow(Guarded, QWidget):
    def __init__(self, margins: QMargins, *parts: QWidget, note: QLabel | None = None) -> None:
        """The note stands before the controls if it takes two lines at most there, and else above them."""
        super().__init__()
        self._note, self._parts, self._options = note, parts, list[QWidget]()
        self._one_line = 0
        self.setContentsMargins(margins)
        for part in filter(None, (note, *parts)):
            part.setParent(self)

    def offer(self, options: list[QWidget]) -> None:
        """They stand after the first part, in place of the earlier options."""
        for old in self._options:
            old.hide()
            old.deleteLater()
        self._options = options
        for option in options:
            option.setParent(self)
            option.show()

    def sizeHint(self) -> QSize:
        return QSize(self._one_line, self.height())

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self._place()
        return super().event(event)

    def _place(self) -> None:
        margins = self.contentsMargins()
        width = max(self.width() - margins.left() - margins.right(), _NARROWEST_NOTE)
        parts = self._parts[0], *self._options, *self._parts[1:]
        sizes = {part: part.sizeHint() for part in parts if not part.isHidden()}
        self._one_line = sum(size.width() + GAP for size in sizes.values())
        self.updateGeometry()
        if (note := self._note) and not note.isHidden():
            beside = width - self._one_line
            fits = beside >= _NARROWEST_NOTE and note.heightForWidth(beside) < 3 * note.fontMetrics().height()
            room = beside if fits else width
            sizes = {note: QSize(room, note.heightForWidth(room)), **sizes}
        lines: list[list[QWidget]] = []
        for part, size in sizes.items():
            if not lines or sum(sizes[other].width() + GAP for other in lines[-1]) + size.width() > width:
                lines.append([])
            lines[-1].append(part)
        top = margins.top()
        for line in lines:
            left, height = margins.left(), max(sizes[part].height() for part in line)
            for part in line:
                size = sizes[part]
                part.setGeometry(left, top + (height - size.height()) // 2, size.width(), size.height())
                left += size.width() + GAP
            top += height + TIGHT
        self.setFixedHeight(top - TIGHT + margins.bottom() if lines else 0)
