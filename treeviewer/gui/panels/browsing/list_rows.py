"""The rows of the lists of sentences and of mistakes: a number, a text with its marks, and a badge."""

from collections.abc import Callable
from unicodedata import east_asian_width

from msgspec import Struct, field
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from treeviewer.base.text import visible
from treeviewer.gui.state.accounts import fault_at
from treeviewer.gui.state.marking import marked_sentence
from treeviewer.gui.state.view_state import ViewState
from treeviewer.gui.widgets.common import TableView, left_to_right, resized, two_lines
from treeviewer.gui.widgets.controls import CENTRE, rounded
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.icons import draw_icon
from treeviewer.gui.widgets.marked_text import MarkedText, Span
from treeviewer.gui.widgets.models import LEFT, RIGHT, Index, RowModel
from treeviewer.gui.widgets.palette import GAP, WIDE, colours
from treeviewer.tables.listings import context_of
from treeviewer.workspace.explanations import explain_mistake

_BEFORE = 24
"""The characters before a mistake's word. A wide one, as in Chinese, counts twice."""
_KEPT = 300


class Entry(Struct, frozen=True):
    number: str
    text: str
    spans: list[Span] = field(default_factory=list)
    below: str = ""
    aside: str = ""
    badge: str = ""
    look: str = "wrong"
    """Of the badge: wrong, plain, or right, which is a tick."""


def sentence_entry(state: ViewState, place: int) -> Entry:
    sentence, sort = int(state.order[place]), state.request.sort
    text, words = marked_sentence(state, sentence)
    walk = state.walks["next"]
    count, matches = int(walk.per_sentence[sentence]), walk.noun == "match"
    spans = [
        Span(word.start, word.stop, word.error or "accent", pale=not state.marked[word.row])
        for word in words[:80]
        if word.error or (matches and state.marked[word.row])
    ]
    if (
        state.is_of_relation
        and (first := next((word.row for word in words if state.marked[word.row]), None)) is not None
    ):
        text, spans = in_context(state, first, "" if state.errors[first] else "accent")
    value = None if sort in ("number", "text", "mistakes") else state.sentences[sort][sentence]
    is_right = not (count or state.evaluation.is_alone)
    return Entry(
        f"{sentence + 1}",
        text,
        spans,
        aside="" if value is None else f"{value:.0f}",
        badge=str(count or ""),
        look="right" if is_right else "plain" if matches else "wrong",
    )


def in_context(state: ViewState, row: int, colour: str = "") -> tuple[str, list[Span]]:
    """A gold word's sentence from shortly before it, with the word marked."""
    text, words = marked_sentence(state, int(state.workspace.gold.sentence[row]))
    word = words[row - words[0].row]
    near = (other.start for other in words if other.start >= word.start - _BEFORE)
    start = next(
        at
        for at in near
        if sum(1 + (east_asian_width(one) in "WF") for one in text[at : word.start]) <= _BEFORE
    )
    shift = start - 2 * bool(start)
    span = Span(word.start - shift, word.stop - shift, colour or word.error or "head", strong=True)
    return ("… " if start else "") + text[start:], [span]


def mistake_entry(state: ViewState, place: int) -> Entry:
    row, comparison = int(state.listed_mistakes[place]), state.evaluation.comparison
    sentence, number = int(comparison.sentence[row]), int(state.mistakes.number[row])
    if not comparison.in_gold[row]:
        return Entry(f"{sentence + 1 or ''}", " ".join(context_of(state.evaluation, row)).strip())
    of_arcs = number >= 0 and state.topic.name == "arcs"
    verdict, size = state.verdict_on(row), int(state.mistakes.size[number]) if of_arcs else 1
    return Entry(
        f"{sentence + 1}",
        *in_context(state, row),
        explain_mistake(state.evaluation, number) if of_arcs else fault_at(state, row),
        badge=state.evaluation.sides.verdict(verdict)[:16] if verdict else f"{size} arcs" if size > 1 else "",
        look="plain" if verdict else "wrong",
    )


class _Entries(RowModel):
    def __init__(self, parent: TableView, make: Callable[[ViewState, int], Entry]) -> None:
        super().__init__(parent)
        self.headers, self.alignments, self._make = [("", "")], [LEFT], make
        self._entries: dict[int, Entry] = {}

    def fill(self, state: ViewState, size: int) -> None:
        self.state, self._entries = state, {}
        if size and size == self.rowCount():
            self.refresh_column(0)
        else:
            self.restart(size)

    def entry(self, row: int) -> Entry:
        if row not in self._entries:
            self._entries = {} if len(self._entries) > _KEPT else self._entries
            self._entries[row] = self._make(self.state, row)
        return self._entries[row]

    def cells(self, row: int) -> list[str]:
        entry = self.entry(row)
        return [" ".join(filter(None, [entry.number, entry.text, entry.below, entry.badge]))]

    def help(self, row: int, column: int) -> str:
        entry = self.entry(row)
        if not entry.number:
            return entry.text
        found = self.state.sentences.row(int(entry.number) - 1, named=True)
        las = "" if found["las"] is None else f", LAS {found['las']:.0f}"
        return f"{found['id']}: {found['words']:,} words{las}\n{left_to_right(entry.below) or found['text']}"


class _EntryCells(Guarded, QStyledItemDelegate):
    def __init__(self, view: TableView, entries: _Entries, lines_below: int) -> None:
        super().__init__(view)
        self._view, self._entries, self._lines_below = view, entries, lines_below
        self._small, self._badge = resized(view.font(), 0.92), resized(view.font(), 0.85, bold=True)

    def _paint_badge(self, painter: QPainter, area: QRectF, entry: Entry, middle: float) -> float:
        """Returns the room that it takes."""
        found = colours()
        if entry.look == "right":
            draw_icon(painter, "tick-grey", found["missed"], area.right() - 20, middle)
            return 24 + GAP
        if not entry.badge:
            return 0
        fill, ink = ("badge", "head") if entry.look == "wrong" else ("pressed", "soft")
        painter.setFont(self._badge)
        width = max(painter.fontMetrics().horizontalAdvance(entry.badge) + WIDE, 24)
        box = QRectF(area.right() - width, round(middle) - 9, width, 18)
        rounded(painter, box, found[fill], None, 9)
        painter.setPen(found[ink])
        painter.drawText(box, CENTRE, visible(entry.badge))
        return width + GAP

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        found, entry, metrics = colours(), self._entries.entry(index.row()), self._view.fontMetrics()
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, found["tint"])
        elif option.state & QStyle.StateFlag.State_MouseOver:
            painter.fillRect(option.rect, found["chrome"])
        area, height = QRectF(option.rect).adjusted(GAP, 0, -GAP, 0), metrics.height()
        lines = 1 + self._lines_below * bool(entry.below)
        line = QRectF(area.left(), round(area.center().y() - height * lines / 2), 0, height)
        line.setWidth(metrics.horizontalAdvance(str(self._entries.state.workspace.gold.sentence_count)))
        painter.setFont(self._small)
        painter.setPen(found["soft"])
        painter.drawText(line, RIGHT, entry.number)
        line.setCoords(line.right() + WIDE, line.top(), area.right(), line.bottom())
        text_below, small, width = (
            left_to_right(visible(entry.below)),
            painter.fontMetrics(),
            int(line.width()),
        )
        one_line = [small.elidedText(text_below, Qt.TextElideMode.ElideRight, width)] if text_below else []
        for at, below in enumerate(two_lines(text_below, small, width) if lines > 2 else one_line):
            painter.drawText(line.translated(0, height + at * small.height()), LEFT, f"\u200e{below}")
        line.setRight(line.right() - self._paint_badge(painter, area, entry, line.center().y()))
        if entry.aside:
            painter.setFont(self._small)
            painter.setPen(found["soft"])
            painter.drawText(line, RIGHT, entry.aside)
            line.setRight(line.right() - metrics.horizontalAdvance("000") - GAP)
        text = MarkedText(entry.text, entry.spans, self._view.font(), line.width())
        text.draw(painter, line.topLeft(), found["ink"])


class EntryList(TableView):
    def __init__(self, name: str, make: Callable[[ViewState, int], Entry], lines_below: int = 1) -> None:
        super().__init__(name)
        self.entries = _Entries(self, make)
        self.setModel(self.entries)
        self.setItemDelegate(_EntryCells(self, self.entries, lines_below))
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.set_lines(1, 10)
