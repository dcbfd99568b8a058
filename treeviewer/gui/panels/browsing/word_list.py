"""The list of words: each in its context, with its gold and predicted arcs, and what is wrong in colour."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from treeviewer.base.text import isolated, visible
from treeviewer.gui.state.view_state import ViewState
from treeviewer.gui.widgets.common import TableView, resized
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.marked_text import MarkedText, Span
from treeviewer.gui.widgets.models import LEFT, Index, RowModel
from treeviewer.gui.widgets.palette import GAP, colours
from treeviewer.scoring.comparison import Side
from treeviewer.tables.listings import context_of
from treeviewer.treebank.shape import NO_HEAD, ROOT

_BEFORE = 10
"""The characters before the word."""
_HEADERS = [
    ("Word", "In its context"),
    *((side, "Its relation, and its head") for side in ("Gold", "Predicted")),
]


def _arc(side: Side, row: int) -> tuple[str, str]:
    """Its label, and its head."""
    if (word := int(side.word[row])) < 0:
        return "no such word", ""
    parent, words = int(side.trees.parent[word]), side.trees.words
    head = {ROOT: "", NO_HEAD: "no head"}[parent] if parent < 0 else f"of {isolated(words['form'][parent])}"
    return words["deprel"][word], head


class _Words(RowModel):
    state: ViewState

    def cells(self, row: int) -> list[str]:
        evaluation, word = self.state.evaluation, int(self.state.words[row])
        arcs = (_arc(side, word) for side in (evaluation.comparison.gold, evaluation.comparison.system))
        return [" ".join(parts).strip() for parts in (context_of(evaluation, word), *arcs)]


class _WordCells(Guarded, QStyledItemDelegate):
    def __init__(self, view: TableView, words: _Words) -> None:
        super().__init__(view)
        self._view, self._words = view, words

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        state, found, whole = self._words.state, colours(), option.rect
        row, comparison = int(state.words[index.row()]), state.evaluation.comparison
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(whole, found["tint"])
        painter.fillRect(whole.left(), whole.bottom(), whole.width(), 1, found["rule"])
        area, font, metrics = (
            QRectF(whole).adjusted(GAP, 0, -GAP, 0),
            self._view.font(),
            self._view.fontMetrics(),
        )
        middle, height = round(area.center().y()), metrics.height()
        if not index.column():
            before, form, after = context_of(state.evaluation, row)
            while len(before) > _BEFORE and " " in before:
                before = before.split(" ", 1)[1]
            start = len(before) + bool(before)
            spans = [Span(start, start + len(form), "ink", strong=True)]
            text = MarkedText(" ".join(filter(None, [before, form, after])), spans, font, area.width())
            text.draw(painter, QPointF(area.left(), middle - height // 2), found["soft"])
            return
        predicted = index.column() == 2
        label, head = _arc(comparison.system if predicted else comparison.gold, row)
        wrong_head = predicted and not comparison.right_head[row]
        wrong_label = predicted and not comparison.right_label[row]
        head = head or ("the root" if wrong_head and comparison.aligned[row] else "")
        top = middle - (height if head else height // 2)
        for text_of_line, ink, size in (
            (label, "unaligned" if not comparison.aligned[row] else "label" if wrong_label else "ink", 1.0),
            (head, "head" if wrong_head else "soft", 0.92),
        ):
            painter.setFont(resized(font, size, bold=ink in ("head", "label")))
            painter.setPen(found[ink])
            cut = painter.fontMetrics().elidedText(
                visible(text_of_line), Qt.TextElideMode.ElideRight, int(area.width())
            )
            painter.drawText(QRectF(area.left(), top, area.width(), height), LEFT, cut)
            top += height


class WordList(TableView):
    def __init__(self) -> None:
        super().__init__("Words in context")
        self._words = _Words(self)
        self._words.headers = _HEADERS
        self._words.alignments = [LEFT] * 3
        self.setModel(self._words)
        self.setItemDelegate(_WordCells(self, self._words))
        self.horizontalHeader().setDefaultSectionSize(
            self.fontMetrics().horizontalAdvance("n" * 11) + 2 * GAP
        )
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.set_lines(2, 6)

    def fill(self, state: ViewState) -> None:
        self._words.state = state
        self._words.headers = [(state.evaluation.sides.say(title), help) for title, help in _HEADERS]
        self._words.restart(len(state.words))
        self.setColumnHidden(2, state.evaluation.is_alone)
