"""Above the trees: the sentence as running text, its place in the file, and how it is drawn."""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import partial
from itertools import groupby
from textwrap import shorten

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QAction, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from treeviewer.analysis.mistakes.wording import gold_pieces, phrase_of
from treeviewer.base.errors import counted
from treeviewer.base.text import is_right_to_left, isolated
from treeviewer.diagram.layouts.registry import LAYOUTS
from treeviewer.gui.state.marking import TextWord, with_neighbours
from treeviewer.gui.state.session import Session
from treeviewer.gui.state.view_state import ViewState
from treeviewer.gui.widgets.common import ElidedLabel, WrappedLabel, column, padded, resized, row
from treeviewer.gui.widgets.controls import Button, Surface, rounded
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.marked_text import Look, MarkedText, Span
from treeviewer.gui.widgets.palette import EDGE, TIGHT, WIDE, colours

_MOST_LINES = 3
_MOST_WORDS = 300
"""Of a longer sentence, so many around the selected word."""
_SHOWN_COMMENTS = re.compile(r"(?!text|transl|eng|new|sent_id|global|orig)\w+")
_LONGEST_COMMENT, _LONGEST_TRANSLATION = 24, 400
DOT = "   ·   "


class SentenceText(Guarded, QWidget):
    word_chosen = Signal(int)
    """By a click on a token of one word."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.text = ""
        self.words: list[TextWord] = []
        self._shown: list[TextWord] = []
        self._laid: MarkedText | None = None
        self._selected: int | None = None
        self._first_line = 0
        font = resized(self.font(), 1.1)
        font.setWordSpacing(3)  # Room for the outlines.
        self.setFont(font)
        self.setAccessibleName("The sentence")
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        session.cursor.moved.connect(self._enter)
        session.cursor.pointed.connect(self._point)

    def _enter(self) -> None:
        self.text, self.words = with_neighbours(self._session.current, self._session.cursor.sentence)
        self.setAccessibleDescription(self.text[:2000])
        self._first_line = 0
        self._lay_out()

    def _point(self) -> None:
        if self._session.cursor.word != self._selected:
            self._lay_out()
        self.update()

    def _lay_out(self) -> None:
        if not self.words:
            return
        state, selected = self._session.current, self._session.cursor.word
        at = next((at for at, word in enumerate(self.words) if word.row == selected), 0)
        words = self.words[max(min(at - _MOST_WORDS // 2, len(self.words) - _MOST_WORDS), 0) :][:_MOST_WORDS]
        shift, is_wrong = words[0].start, selected is not None and state.topic.wrong[selected]
        focus = state.mistake_rows(selected) if selected is not None and is_wrong else []
        self._selected = selected
        self._shown = [TextWord(w.row, w.start - shift, w.stop - shift, w.error) for w in words]
        spans = [*(() if selected is None else self._selection(selected)), *self._breaks()]
        spans += [
            Span(word.start, word.stop, word.error, pale=bool(focus) and word.row not in focus)
            for word in self._shown
            if word.error
        ]
        text, width = self.text[shift : words[-1].stop], self.width() - 2 * EDGE
        self._laid = laid = MarkedText(text, spans, self.font(), width, wrap=True, leading=TIGHT)
        self.setFixedHeight(min(laid.lines, _MOST_LINES) * laid.line_height + 2)
        for box in self._boxes(selected)[:1]:
            line = int(box.center().y() // laid.line_height)
            self._scroll_to(min(max(self._first_line, line + 1 - _MOST_LINES), line))
        self.update()

    def _spans(self, rows: Collection[int], colour: str, look: Look) -> Iterator[Span]:
        """One for each run of these words."""
        for is_among, run in groupby(self._shown, lambda word: word.row in rows):
            if is_among and (words := list(run)):
                yield Span(words[0].start, words[-1].stop, colour, look=look)

    def _selection(self, row: int) -> Iterator[Span]:
        """The word; and of a wrong arc its gold phrase and both heads, or the text that was cut otherwise."""
        state = self._session.current
        comparison = state.evaluation.comparison
        is_wrong = state.topic.name == "arcs" and comparison.wrong[row]
        if is_wrong and not comparison.aligned[row] and not comparison.missing[row]:
            yield from self._spans(gold_pieces(comparison, row), "path", "shade")
            return
        if is_wrong:
            yield from self._spans(set(phrase_of(comparison, row)), "highlight", "shade")
            head, system_head = int(comparison.gold_head[row]), int(comparison.system_head[row])
            for at, colour in (
                {head: "missed", system_head: "head"} if head != system_head else {head: "label"}
            ).items():
                yield from self._spans([at], colour, "outline")
        yield from self._spans([row], "selected", "shade")

    def _breaks(self) -> Iterator[Span]:
        """The neighbours' words are faint, and a bar stands where the system starts a sentence of its own."""
        alignment, sentence = (
            self._session.current.evaluation.comparison.alignment,
            self._session.cursor.sentence,
        )
        span = alignment.gold.span(sentence)
        yield from self._spans({word.row for word in self._shown if word.row not in span}, "faint", "ink")
        for at in span[1:]:
            if (partner := alignment.partner[at]) >= 0 and alignment.system.position[partner] == 1:
                yield from self._spans([at], "unaligned", "bar")

    def _scroll_to(self, line: int) -> None:
        self._first_line = max(min(line, self._laid.lines - _MOST_LINES if self._laid else 0), 0)
        self.update()

    def _boxes(self, row: int | None) -> list[QRectF]:
        word = next((word for word in self._shown if word.row == row), None)
        return self._laid.boxes(word.start, word.stop) if word and self._laid else []

    def _origin(self) -> QPointF:
        return QPointF(EDGE, 2 - self._first_line * (self._laid.line_height if self._laid else 0))

    def bounds_of(self, row: int) -> QRectF:
        return self._boxes(row)[0].translated(self._origin())

    def _row_at(self, position: QPointF) -> int | None:
        """Of the words of one token, a wrong one."""
        point = position - self._origin()
        span = self._session.current.workspace.gold.span(self._session.cursor.sentence) if self._shown else ()
        hit = [
            word
            for word in self._shown
            if word.row in span
            and self._laid
            and any(box.contains(point) for box in self._laid.boxes(word.start, word.stop))
        ]
        return min(hit, key=lambda word: not word.error).row if hit else None

    def paintEvent(self, event: QPaintEvent) -> None:
        if (laid := self._laid) is None:
            return
        found, cursor, origin = colours(), self._session.cursor, self._origin()
        with QPainter(self) as painter:
            for box in self._boxes(cursor.hovered):
                rounded(painter, box.translated(origin).adjusted(-2, -1, 2, 1), found["hover"], None, 4)
            laid.draw(painter, origin, found["ink"])
            if laid.lines > _MOST_LINES:
                share = self.height() / laid.lines
                thumb = QRectF(self.width() - 8, self._first_line * share, 4, _MOST_LINES * share)
                rounded(painter, thumb, found["edge"], None, 2)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        row = self._row_at(event.position())
        self.setCursor(Qt.CursorShape.ArrowCursor if row is None else Qt.CursorShape.PointingHandCursor)
        self._session.cursor.hover(row)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (row := self._row_at(event.position())) is not None:
            extend = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._session.cursor.select(row, extend=extend)
            if self._session.current.workspace.gold.multiword_token[row] < 0:
                self.word_chosen.emit(row)

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._scroll_to(self._first_line - round(event.angleDelta().y() / 120))

    def leaveEvent(self, event: QEvent) -> None:
        self._session.cursor.hover(None)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._lay_out()

    def changeEvent(self, event: QEvent) -> None:
        self.update()


def _facts(state: ViewState, sentence: int) -> str:
    gold, place = state.workspace.gold, int(state.rank[sentence])
    span, say = gold.span(sentence), state.evaluation.sides.say
    name = gold.sent_ids[sentence] or ""
    parts = [
        f"Sentence {sentence + 1:,} of {gold.sentence_count:,}",
        isolated(gold.files[sentence]) if gold.parts else "",
        f"id {name}" if name.isdigit() else name,
    ]
    parts.append(counted(len(span), "word"))
    if state.topic.name != "arcs":
        wrong = int(state.topic.wrong[state.evaluation.comparison.sentence_rows(sentence)].sum())
        parts.append(counted(wrong, state.walks["mistakes"].noun))
    elif numbers := [
        number for number in state.mistakes.number[span.start : span.stop].tolist() if number >= 0
    ]:
        parts.append(
            f"{counted(len(set(numbers)), say('mistake'))}, {counted(len(numbers), say('wrong arc'))}"
        )
    elif not state.evaluation.is_alone:
        parts.append(f"no {say('wrong arc')}")
    if not state.evaluation.is_alone and state.workspace.corrections.edits.keys() & span:
        parts[-1] += " before the corrections"  # The trees below have them.
    if len(state.order) != gold.sentence_count:
        parts.append(f"{place + 1:,} of {len(state.order):,} listed" if place >= 0 else "not in the list")
    parts += [
        f"{key}: {isolated(value)}"
        for key, value in gold.comments_of(sentence).items()
        if _SHOWN_COMMENTS.fullmatch(key) and len(value) <= _LONGEST_COMMENT
    ]
    return DOT.join(filter(None, parts))


class Header(Surface):
    def __init__(self, session: Session) -> None:
        super().__init__(below=True)
        self._session = session
        self.facts, self.text = ElidedLabel(soft=True), SentenceText(session)
        self.facts.setFont(resized(self.font(), 0.94))
        self.facts.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.translation = WrappedLabel(soft=True)
        font = self.font()
        font.setItalic(True)
        self.translation.setFont(font)
        self.translation.setAccessibleName("The translation")
        self.translation.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.translation.hide()
        self.layouts = {
            name: Button(
                "",
                f"{layout.title} (L)",
                partial(session.looks.set_layout, name),
                icon=layout.icon,
                look="flat",
            )
            for name, layout in LAYOUTS.items()
        }
        self.tools = {name: Button(icon=name, look="flat") for name in ("unfold", "zoom-out", "zoom-in")}
        for one in self.layouts.values():
            one.setCheckable(True)
        layouts, tools = (row(*group.values(), spacing=2) for group in (self.layouts, self.tools))
        top = row(self.facts, layouts, tools, spacing=EDGE, grow=self.facts)
        top.setContentsMargins(EDGE, TIGHT + 1, WIDE, 0)
        self.setLayout(whole := column(top, self.text, padded(row(self.translation), EDGE, 0)))
        whole.setContentsMargins(0, 0, 0, TIGHT + 2)
        session.cursor.moved.connect(self._show_facts)
        session.notes_changed.connect(self._show_facts)
        session.changed.connect(self._show_layout)
        session.looks.changed.connect(self._show_layout)

    def take_actions(self, actions: Mapping[str, QAction]) -> None:
        for name, tool in self.tools.items():
            tool.stand_for(actions[name])

    def _show_facts(self) -> None:
        state, sentence = self._session.current, self._session.cursor.sentence
        self.facts.show_text(_facts(state, sentence))
        translation, sides = state.workspace.gold.translation(sentence), Qt.AlignmentFlag
        self.translation.setAlignment(
            sides.AlignRight if is_right_to_left([self.text.text[:300]]) else sides.AlignLeft
        )
        self.translation.show_text(shorten(translation, _LONGEST_TRANSLATION, placeholder=" …"))
        self.translation.setVisible(bool(translation))

    def _show_layout(self) -> None:
        for name, one in self.layouts.items():
            one.setChecked(name == self._session.preferences.layout)
