"""The statements with which the findings open, each with the link to its words."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSizePolicy, QWidget

from treeviewer.base.errors import counted
from treeviewer.gui.widgets.common import WrappedLabel, column, left_to_right, padded, resized, row
from treeviewer.gui.widgets.controls import Button, Surface
from treeviewer.gui.widgets.palette import GAP, TIGHT
from treeviewer.query.link import Link
from treeviewer.tables.opening import MOST
from treeviewer.tables.statement import Statement


class _Line(QWidget):
    def __init__(self, follow: Callable[[], None]) -> None:
        super().__init__()
        self.message, self.link = WrappedLabel(), Button("", "List these words", follow, look="link")
        self.message.setFont(resized(self.font(), 0.96))
        self.message.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setLayout(row(self.message, self.link, spacing=GAP, grow=self.message))


class Opening(QWidget):
    """Where room is short it shows one statement at a time."""

    changed = Signal()

    def __init__(self, followed: Callable[[Link], None]) -> None:
        super().__init__()
        self._followed = followed
        self.statements: Sequence[Statement] = ()
        self._at, self._has_room = 0, False
        self.lines = [_Line(partial(self._follow, at)) for at in range(MOST)]
        self.next = Button("", "Show the next statement", self._step, arrow="right", look="link")
        lines = column(*self.lines, spacing=TIGHT)
        inside = row(lines, self.next, spacing=GAP + TIGHT)
        inside.setStretch(0, 1)
        inside.setAlignment(self.next, Qt.AlignmentFlag.AlignVCenter)
        box = Surface(padded(inside, GAP, 2), "note", edge="note")
        self.setLayout(padded(row(box), GAP, 2, 0))
        self.hide()

    def show_statements(self, statements: Sequence[Statement]) -> None:
        if statements != self.statements:
            self.statements, self._at = statements, 0
            self._arrange()
            self.changed.emit()

    def make_room(self, has_room: bool) -> None:
        if has_room != self._has_room:
            self._has_room = has_room
            self._arrange()

    def _arrange(self) -> None:
        count = len(self.statements)
        for at, line in enumerate(self.lines):
            line.setVisible(at < count and (self._has_room or at == self._at))
            if at < count:
                line.message.show_text(left_to_right(self.statements[at].text))
                line.link.show_text(counted(self.statements[at].words, "word"))
        self.next.show_text(f"{self._at + 1} of {count}" if count > 1 and not self._has_room else "")
        self.setVisible(bool(count))

    def _step(self) -> None:
        self._at = (self._at + 1) % len(self.statements)
        self._arrange()

    def _follow(self, at: int) -> None:
        self._followed(Link(self.statements[at].query, self.statements[at].system))
