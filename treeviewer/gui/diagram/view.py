"""The diagram of the current sentence: what it shows, and pointing at its words and notes."""

from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QResizeEvent

from treeviewer.figures.shapes import Box, Line, Panel, Rect, Shape, Spot
from treeviewer.gui.diagram.scenes import Recipe
from treeviewer.gui.diagram.viewport import Scene, Viewport
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import Chooser
from treeviewer.sentence.roles import choose_proposition, sentence_propositions
from treeviewer.sentence.view import NO_ROW, SentenceView

_IDLE_MS = 60
_DRAG = 4
_NUDGES = {
    Qt.Key.Key_Left: (-20, 0),
    Qt.Key.Key_Right: (20, 0),
    Qt.Key.Key_Up: (0, -12),
    Qt.Key.Key_Down: (0, 12),
}


class Diagram(Viewport):
    note_moved = Signal(str, float, float)
    note_opened = Signal(str)
    menu_wanted = Signal(object, object)
    """The spot under the pointer, if any, and where on the screen."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.view: SentenceView | None = None
        self._pressed: tuple[QPointF, Spot | None] | None = None
        self._last = QPointF()
        self._dragged: QPointF | None = None
        self._shown_word: int | None = None
        self._prepared: tuple[Recipe, tuple[SentenceView, Scene]] | None = None
        self._idle = QTimer(self, singleShot=True, interval=_IDLE_MS)
        self._idle.timeout.connect(self._prepare_next)
        self.setAccessibleName("Dependency trees")
        self.viewport().setMouseTracking(True)
        self.predicates = Chooser("Predicate", self._choose_predicate, widest=320)
        self.predicates.setParent(self)
        self.predicates.hide()
        session.cursor.moved.connect(self.rebuild)
        session.looks.changed.connect(self.rebuild)
        session.notes_changed.connect(lambda: self.rebuild(recentre=False))
        session.cursor.pointed.connect(self._point)

    def _recipe(self, sentence: int) -> Recipe:
        return Recipe.of(self._session, sentence, self.maximumViewportSize().width())

    def _prepare_next(self) -> None:
        """Lay out the next sentence while the user looks at this one."""
        state = self._session.current
        place = state.place_from(self._session.cursor.sentence, 1)
        if (
            place < len(state.order)
            and (recipe := self._recipe(int(state.order[place]))).is_quick
            and not recipe.focus
        ):
            self._prepared = recipe, recipe.build()

    def rebuild(self, *, recentre: bool = True) -> None:
        session = self._session
        if session.state is None:
            return
        self._shown_word = session.cursor.word

        def show(built: tuple[SentenceView, Scene]) -> None:
            known = {spot.uid for panel in self.scene.panels for spot in panel.spots}
            self.view = built[0]
            self.show_scene(built[1])
            if recentre:
                self.recentre()
            else:
                for spot in (
                    spot for panel in self.scene.panels for spot in panel.spots if spot.uid not in known
                ):
                    self.reveal(spot.bounds)

        self._offer_predicates()
        recipe, prepared, self._prepared = self._recipe(session.cursor.sentence), self._prepared, None
        self._idle.start()
        if recipe.is_quick:
            session.tasks.drop("diagram")
            show(prepared[1] if prepared and prepared[0] == recipe else recipe.build())
        else:
            if recentre:
                self.view = None
                self.show_scene(Scene([Panel(1, 1)]))
            session.tasks.submit("diagram", recipe.build, show)

    def _offer_predicates(self) -> None:
        session, evaluation = self._session, self._session.current.evaluation
        found = sentence_propositions(evaluation, session.cursor.sentence)
        self.predicates.setVisible(bool(found))
        if chosen := choose_proposition(
            found, session.cursor.predicate, session.cursor.word, session.current.selection.role_rows
        ):
            session.cursor.predicate = chosen.predicate_row
            self.predicates.offer(
                {
                    str(
                        one.predicate_row
                    ): f"Predicate {n} of {len(found)}: {one.gold_roleset or one.system_roleset}"
                    for n, one in enumerate(found, 1)
                }
            )
            self.predicates.select(str(chosen.predicate_row))
            self._place_chooser()

    def _place_chooser(self) -> None:
        self.predicates.adjustSize()
        self.predicates.move(self.width() - self.predicates.width() - 20, 4)

    def _choose_predicate(self, row: str) -> None:
        self._session.cursor.choose_predicate(int(row))

    def next_predicate(self) -> None:
        if self.predicates.isVisible():
            self._choose_predicate(
                self.predicates.itemData((self.predicates.currentIndex() + 1) % self.predicates.count())
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_chooser()
        if self._session.preferences.focus and abs(event.size().width() - event.oldSize().width()) > 30:
            self.rebuild()

    def _point(self) -> None:
        session = self._session
        if session.cursor.word != self._shown_word:
            folded = session.preferences.focus and not any(
                spot.kind == "label" for spot in self.spots(session.cursor.word)
            )
            if folded or session.cursor.predicate is not None:
                self.rebuild(recentre=self._pressed is None)
            elif self._pressed is None:  # A click must not move what was clicked.
                self.recentre()
            self._shown_word = session.cursor.word
        self.viewport().update()

    def spots(self, row: int | None, panel: int | None = None) -> list[Spot]:
        panels = self.scene.spots if panel is None else [self.scene.spots[panel]]
        return (
            [spot for by_row in panels for spot in by_row.get(row, ()) if spot.kind in ("word", "label")]
            if row is not None
            else []
        )

    def recentre(self) -> None:
        """Centre on the selected word, with as much of its arcs as there is room for."""
        spots, (width, height) = (
            [spot for spot in self.spots(self._session.cursor.word) if spot.tree < 2],
            self.pane_size(),
        )
        width, height = width / self.zoom, height / self.zoom
        words = [spot.bounds for spot in spots if spot.kind == "word"]
        if not words:
            first = next(
                (spot.bounds for spot in self.scene.panels[0].spots if spot.kind == "word"), Rect(0, 0, 0, 0)
            )
            self.centre_on(self.scene.width * self.scene.right_to_left, first.bottom + 40 - height / 2)
            return
        parts = words + [spot.line.bounds for spot in spots if spot.line]
        if self._session.preferences.layout == "stacked":
            # The other tree's words, also where this one has no partner.
            rows = {
                spot.tree: spot.bounds
                for spot in self.scene.panels[0].spots
                if spot.kind == "word" and spot.tree < 2
            }
            words += [Rect(words[0].left, box.top, words[0].right, box.bottom) for box in rows.values()]
        (x, _), top, bottom = words[0].centre, min(box.top for box in parts), max(box.bottom for box in parts)
        middle = (min(box.left for box in parts) + max(box.right for box in parts)) / 2
        reach = max(width / 2 - 110, 0)
        lowest = max(box.bottom for box in words) + 24
        if max(bottom, lowest) - top < height:
            y = (top + max(bottom, lowest)) / 2
        elif bottom > lowest:  # Mirrored: the words, with as much of both trees as fits.
            y = (words[0].top + min(spot.line.points[-1][1] for spot in spots if spot.line and spot.tree)) / 2
        else:
            y = lowest - height / 2
        self.centre_on(min(max(middle, x - reach), x + reach), y)

    def underlay(self, panel: int) -> list[Shape]:
        session = self._session
        shapes: list[Shape] = []
        if session.cursor.span_start is not None and session.cursor.word is not None:
            first, last = sorted((session.cursor.span_start, session.cursor.word))
            shapes += [
                Box(s.bounds, "selected")
                for row in self.scene.spots[panel]
                if first <= row <= last
                for s in self.spots(row, panel)
                if s.kind == "word"
            ]
        for row, colour in ((session.cursor.hovered, "hover"), (session.cursor.word, "selected")):
            heads = {spot.head_row for spot in self.spots(row)} - {None, NO_ROW}
            for spot in self.spots(row, panel):
                shapes.append(
                    Line(spot.line.points, colour, 9)
                    if spot.line
                    else Box(spot.bounds, colour, "note edge" if colour == "selected" else "arc", 5)
                )
            if row == (session.cursor.word if session.cursor.hovered is None else session.cursor.hovered):
                shapes += [
                    Box(s.bounds, None, "note edge", 5, (3, 2))
                    for head in heads
                    for s in self.spots(head, panel)
                    if s.kind == "word"
                ]
        if self._dragged and self._pressed and (held := self._pressed[1]):
            box, (dx, dy) = held.bounds, (self._dragged.x(), self._dragged.y())
            shapes.append(
                Box(
                    Rect(box.left + dx, box.top + dy, box.right + dx, box.bottom + dy), None, "ink", 5, (3, 2)
                )
            )
        return shapes

    def spot_at(self, position: QPointF) -> Spot | None:
        panel, point = self.locate(position)
        spots = (spot for spot in self.scene.panels[panel].spots if spot.uid or spot.row != NO_ROW)
        return next((spot for spot in spots if spot.bounds.contains(point.x(), point.y())), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        spot = self.spot_at(event.position())
        self._pressed, self._last = (event.position(), spot), event.position()
        if spot and spot.row != NO_ROW:
            self._session.cursor.select(
                spot.row, extend=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            )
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
        elif (spot := self._pressed[1]) and spot.uid:
            self._dragged = (position - self._pressed[0]) / self.zoom
            self.viewport().update()
        else:
            moved, self._last = position - self._last, position
            self.horizontalScrollBar().setValue(self.horizontalScrollBar().value() - round(moved.x()))
            self.verticalScrollBar().setValue(self.verticalScrollBar().value() - round(moved.y()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, dragged, self._pressed, self._dragged = self._pressed, self._dragged, None, None
        if pressed and (spot := pressed[1]) and dragged and dragged.manhattanLength() > _DRAG:
            self._move_note(spot, dragged.x(), dragged.y())
        self.viewport().update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if spot := self.spot_at(event.position()):
            self.note_opened.emit(spot.uid)

    def leaveEvent(self, event: object) -> None:
        self._session.cursor.hover(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(self.spot_at(QPointF(event.pos())), event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier and key in _NUDGES:
            self._nudge_note(*_NUDGES[key])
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
        """Select the next word to the left or right, as the words stand on the screen."""
        words = (spot for panel in self.scene.panels for spot in panel.spots if spot.kind == "word")
        rows = list(
            dict.fromkeys(
                spot.row for spot in sorted(words, key=lambda spot: direction * spot.bounds.centre[0])
            )
        )
        if rows:
            at = rows.index(self._session.cursor.word) + 1 if self._session.cursor.word in rows else 0
            self._session.cursor.select(rows[min(at, len(rows) - 1)], extend=extend)
