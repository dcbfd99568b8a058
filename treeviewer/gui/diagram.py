"""The diagram of the current sentence: what it shows, and pointing at its words and notes."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent, QResizeEvent

from treeviewer.base.text import visible
from treeviewer.figures.figure import legend
from treeviewer.figures.layout import Style, lay_out
from treeviewer.figures.painter import measure
from treeviewer.figures.shapes import NOTE, Box, Line, Panel, Rect, Shape, Spot, text_from
from treeviewer.gui.session import Session
from treeviewer.gui.viewport import LEGIBLE, Scene, Viewport
from treeviewer.gui.widgets import Chooser
from treeviewer.workspace.browsing import State
from treeviewer.workspace.cropping import error_columns, fold
from treeviewer.workspace.role_view import choose_proposition, sentence_propositions, with_roles
from treeviewer.workspace.view import NO_ROW, SentenceView
from treeviewer.workspace.viewing import sentence_view

_AT_ONCE = 150  # Words. A longer sentence is laid out off the window's thread.
_DRAG = 4
_NUDGES = {
    Qt.Key.Key_Left: (-20, 0),
    Qt.Key.Key_Right: (20, 0),
    Qt.Key.Key_Up: (0, -12),
    Qt.Key.Key_Down: (0, 12),
}


@dataclass(frozen=True)
class Subject:
    """What the window shows of its sentences, as a value that a worker or an export can take along."""

    state: State
    also_shown: tuple[str, ...]
    enhanced: bool
    predicate: int | None
    word: int | None

    @classmethod
    def of(cls, session: Session) -> "Subject":
        return cls(
            session.current, tuple(session.also_shown), session.enhanced, session.predicate, session.word
        )

    def view(self, sentence: int) -> SentenceView:
        state, current = self.state, self.state.evaluation
        others = [state.workspace.evaluation(name) for name in self.also_shown if name != current.name]
        view = sentence_view(
            current, sentence, others=others, matches=state.selection.filter, enhanced=self.enhanced
        )
        found = choose_proposition(
            sentence_propositions(current, sentence), self.predicate, self.word, state.selection.role_rows
        )
        return with_roles(view, found, self.word) if found else view


def _focused(view: SentenceView, word: int | None, fits: Callable[[SentenceView], bool]) -> SentenceView:
    """All errors if they fit legibly, and else as many as do, from the selected word outwards."""
    here = next((w.start for tree in view.trees for w in tree.words if w.row == word), 0)
    errors = sorted(error_columns(view), key=lambda column: abs(column + 0.01 - here))
    low, high = 1, min(len(errors), 60)
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if fits(fold(view, errors[:middle])) else (low, middle - 1)
    return fold(view, errors[:low])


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
        self.setAccessibleName("Dependency trees")
        self.viewport().setMouseTracking(True)
        self.predicates = Chooser("Predicate", self._choose_predicate, widest=320)
        self.predicates.setParent(self)
        self.predicates.hide()
        session.moved.connect(self.rebuild)
        session.looks_changed.connect(self.rebuild)
        session.notes_changed.connect(lambda: self.rebuild(recentre=False))
        session.pointed.connect(self._point)

    def style_now(self) -> Style:
        return Style(self._session.preferences.layout, tuple(self._session.preferences.rows))

    def rebuild(self, *, recentre: bool = True) -> None:
        session = self._session
        if session.state is None:
            return
        subject, sentence, style, focus = (
            Subject.of(session),
            session.sentence,
            self.style_now(),
            session.preferences.focus,
        )
        room = self.maximumViewportSize().width()
        self._shown_word = session.word

        def fits(view: SentenceView) -> bool:
            panels = lay_out(view, style, measure)
            return panels[0].width * LEGIBLE < room / len(panels) - 1

        def build() -> tuple[SentenceView, Scene]:
            view = subject.view(sentence)
            view = _focused(view, subject.word, fits) if focus else view
            key = legend(view, room, measure)
            if view.caption:
                key.front.append(text_from(14, key.height + 8, visible(view.caption), NOTE, "ink", measure))
                key.height += 22
            return view, Scene(lay_out(view, style, measure), key, view.right_to_left)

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
        if len(subject.state.evaluation.sentence_rows(sentence)) * (1 + len(subject.also_shown)) <= _AT_ONCE:
            session.tasks.drop("diagram")
            show(build())
        else:
            if recentre:
                self.view = None
                self.show_scene(Scene([Panel(1, 1)]))
            session.tasks.submit("diagram", build, show)

    def _offer_predicates(self) -> None:
        session, evaluation = self._session, self._session.current.evaluation
        found = sentence_propositions(evaluation, session.sentence)
        self.predicates.setVisible(bool(found))
        if chosen := choose_proposition(
            found, session.predicate, session.word, session.current.selection.role_rows
        ):
            session.predicate = chosen.predicate_row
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
        self._session.word = None
        self._session.change_looks(predicate=int(row))
        self._session.pointed.emit()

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
        if session.word != self._shown_word:
            folded = session.preferences.focus and not any(
                spot.kind == "label" for spot in self.spots(session.word)
            )
            if folded or session.predicate is not None:
                self.rebuild(recentre=self._pressed is None)
            elif self._pressed is None:  # A click must not move what was clicked.
                self.recentre()
            self._shown_word = session.word
        self.viewport().update()

    def spots(self, row: int | None, panel: int | None = None) -> list[Spot]:
        panels = self.scene.spots if panel is None else [self.scene.spots[panel]]
        return (
            [spot for by_row in panels for spot in by_row.get(row, ()) if spot.kind in ("word", "label")]
            if row is not None
            else []
        )

    def recentre(self) -> None:
        """On the selected word, with as much of its arcs as there is room for."""
        spots, (width, height) = (
            [spot for spot in self.spots(self._session.word) if spot.tree < 2],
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
        if session.span_start is not None and session.word is not None:
            first, last = sorted((session.span_start, session.word))
            shapes += [
                Box(s.bounds, "selected")
                for row in self.scene.spots[panel]
                if first <= row <= last
                for s in self.spots(row, panel)
                if s.kind == "word"
            ]
        for row, colour in ((session.hovered, "hover"), (session.word, "selected")):
            heads = {spot.head_row for spot in self.spots(row)} - {None, NO_ROW}
            for spot in self.spots(row, panel):
                shapes.append(
                    Line(spot.line.points, colour, 9)
                    if spot.line
                    else Box(spot.bounds, colour, "note edge" if colour == "selected" else "arc", 5)
                )
            if row == (session.word if session.hovered is None else session.hovered):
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
            self._session.select(spot.row, extend=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        if event.button() == Qt.MouseButton.RightButton:
            self._pressed = None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        if self._pressed is None or not event.buttons():
            spot = self.spot_at(position)
            self._session.hover(spot.row if spot and spot.row != NO_ROW else None)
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
        self._session.hover(None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(self.spot_at(QPointF(event.pos())), event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier and key in _NUDGES:
            self._nudge_note(*_NUDGES[key])
        elif key in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self._session.step_sentence(1 if key == Qt.Key.Key_Down else -1)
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
        if found := [spot for spot in callouts if spot.row == self._session.word] or callouts:
            self._move_note(found[-1], dx, dy)

    def _move_note(self, spot: Spot, dx: float, dy: float) -> None:
        self.note_moved.emit(spot.uid, dx, -dy if spot.kind == "callout above" else dy)

    def _step_word(self, direction: int, extend: bool) -> None:
        """As the words stand on the screen."""
        words = (spot for panel in self.scene.panels for spot in panel.spots if spot.kind == "word")
        rows = list(
            dict.fromkeys(
                spot.row for spot in sorted(words, key=lambda spot: direction * spot.bounds.centre[0])
            )
        )
        if rows:
            at = rows.index(self._session.word) + 1 if self._session.word in rows else 0
            self._session.select(rows[min(at, len(rows) - 1)], extend=extend)
