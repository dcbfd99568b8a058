"""The diagram under the mouse and the keys."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent

from treeviewer.diagram.sentence.view import NO_ROW, EmptyNode
from treeviewer.diagram.shapes import Box, Rect, Shape, Spot
from treeviewer.gui.diagram.drawing import SentenceDrawing
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import tooltip

_DRAG = 4
_NUDGES = {
    Qt.Key.Key_Left: (-20, 0),
    Qt.Key.Key_Right: (20, 0),
    Qt.Key.Key_Up: (0, -12),
    Qt.Key.Key_Down: (0, 12),
}


class Diagram(SentenceDrawing):
    note_moved = Signal(str, float, float)
    note_opened = Signal(str)
    word_chosen = Signal(int)
    """By a click, or by Enter while a head is being chosen."""
    menu_wanted = Signal(object, object)
    """The spot under the pointer, if any, and where on the screen."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._last = QPointF()
        self._dragged: QPointF | None = None
        self.viewport().setMouseTracking(True)

    def underlay(self, panel: int) -> list[Shape]:
        shapes = super().underlay(panel)
        if self._dragged and self._pressed and (held := self._pressed[1]):
            box, (dx, dy) = held.bounds, (self._dragged.x(), self._dragged.y())
            shapes.append(
                Box(
                    Rect(box.left + dx, box.top + dy, box.right + dx, box.bottom + dy), None, "ink", 5, (3, 2)
                )
            )
        return shapes

    def _pick(self, row: int, *, extend: bool, node: EmptyNode | None = None) -> None:
        """Select a word. If it is on screen, the folding stays as it is."""
        self._is_pinned = bool(self.spots(row))
        try:
            self._session.cursor.select(row, extend=extend, node=node)
        finally:
            self._is_pinned = False

    def spot_at(self, position: QPointF) -> Spot | None:
        panel, point = self.locate(position)
        spots = (
            spot
            for spot in self.scene.panels[panel].spots
            if spot.uid or spot.columns or spot.node or spot.row != NO_ROW
        )
        return next((spot for spot in spots if spot.bounds.contains(point.x(), point.y())), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = self.spot_at(event.position())
        self._pressed, self._last = (event.position(), spot), event.position()
        if spot and spot.row != NO_ROW:
            self._pick(spot.row, extend=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
            self._session.cursor.clicked = spot
        elif spot and spot.node and spot.node.after != NO_ROW:
            self._pick(spot.node.after, extend=False, node=spot.node)
        if event.button() == Qt.MouseButton.RightButton:
            self._pressed = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if self._pressed is None or not event.buttons():
            spot = self.spot_at(position)
            self._session.cursor.hover(spot.row if spot and spot.row != NO_ROW else None)
            shape = (
                Qt.CursorShape.ArrowCursor
                if spot is None
                else Qt.CursorShape.SizeAllCursor
                if spot.uid
                else Qt.CursorShape.PointingHandCursor
            )
            self.viewport().setCursor(shape)
            self.viewport().setToolTip(self._fold_text(spot) if spot and spot.columns else "")
        elif (spot := self._pressed[1]) and spot.uid:
            self._dragged = (position - self._pressed[0]) / self.zoom
            self.viewport().update()
        else:
            moved, self._last = position - self._last, position
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - round(moved.x()))
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() - round(moved.y()))

    def _fold_text(self, fold: Spot) -> str:
        words = self.built.whole.trees[0].words[fold.columns.start : fold.columns.stop] if self.built else ()
        return tooltip(
            " ".join(word.form for word in words)[:400] + "\nClick to unfold. U unfolds everything."
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, dragged, self._pressed, self._dragged = self._pressed, self._dragged, None, None
        if pressed and (spot := pressed[1]):
            is_click = (event.position() - pressed[0]).manhattanLength() <= _DRAG
            if dragged and dragged.manhattanLength() > _DRAG:
                self._move_note(spot, dragged.x(), dragged.y())
            elif is_click and spot.columns:
                self._opened |= set(spot.columns)
                self.rebuild(reveal=spot.columns)
            elif is_click and spot.kind == "word":
                self.word_chosen.emit(spot.row)
        self.viewport().update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        # The first click may have opened a fold, and so put another word under the pointer.
        spot = self.spot_at(event.position())
        if self.dependent is not None:
            self.mousePressEvent(event)
        elif spot and (spot.uid or spot.row == self._session.cursor.word):
            self.note_opened.emit(spot.uid)

    def leaveEvent(self, event: object) -> None:
        self._session.cursor.hover(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        spot = self.spot_at(QPointF(event.pos()))
        self.menu_wanted.emit(None if spot and spot.columns else spot, event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier and key in _NUDGES:
            self._nudge_note(*_NUDGES[key])
        elif self.dependent is not None and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if self._session.cursor.word is not None:
                self.word_chosen.emit(self._session.cursor.word)
        elif self.dependent is not None and key in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self._step_word(1 if (key == Qt.Key.Key_Down) != self.scene.right_to_left else -1, False)
        elif key in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self._session.cursor.step_sentence(1 if key == Qt.Key.Key_Down else -1)
        elif key in (Qt.Key.Key_Right, Qt.Key.Key_Left):
            self._step_word(
                1 if key == Qt.Key.Key_Right else -1,
                bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier),
            )
        else:
            super().keyPressEvent(event)

    def _nudge_note(self, dx: float, dy: float) -> None:
        """Move the selected word's latest note, or else the sentence's."""
        callouts = [spot for panel in self.scene.panels for spot in panel.spots if spot.uid]
        if found := [spot for spot in callouts if spot.row == self._session.cursor.word] or callouts:
            self._move_note(found[-1], dx, dy)

    def _move_note(self, spot: Spot, dx: float, dy: float) -> None:
        self.note_moved.emit(spot.uid, dx, -dy if spot.kind == "callout above" else dy)

    def _step_word(self, direction: int, extend: bool) -> None:
        """Select the next word to the left or right, as the words stand on the screen, folded or not."""
        if self.built is None:
            return
        whole, selected = self.built.whole, (self._session.cursor.word, self._session.cursor.node)
        direction *= -1 if self.scene.right_to_left else 1
        words = [word for tree in whole.trees for word in tree.words]
        words.sort(key=lambda word: word.start + word.end)
        found = ((word.node.after if word.node else word.row, word.node) for word in words)
        stops = list(dict.fromkeys(stop for stop in found if stop[0] != NO_ROW))[::direction]
        at = next((place for place, stop in enumerate(stops, 1) if stop == selected), 0)
        row, node = stops[min(at, len(stops) - 1)]
        self._pick(row, extend=extend, node=node)
