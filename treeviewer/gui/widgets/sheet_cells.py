"""Painting a sheet's cells: counts that open sentences as links, amounts as bars, examples under titles."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from treeviewer.base.text import visible
from treeviewer.gui.widgets.common import broken, left_to_right, resized
from treeviewer.gui.widgets.controls import rounded
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.marked_text import MarkedText, Span
from treeviewer.gui.widgets.models import LEFT, RIGHT, Index
from treeviewer.gui.widgets.palette import GAP, colours
from treeviewer.query.link import Link
from treeviewer.tables.sheets.sheet import Column, Sheet

PADDING = GAP
BAR = 52
"""The least room for the longest bar."""
WRAP = Qt.TextFlag.TextWordWrap
_LEAST_EXAMPLE = 150
LABELS = "labels"
"""In a sheet with examples, this column is painted beside the title."""
PREFERRED = "preferred"
BADGES = (PREFERRED, "commonest")
"""The first of these that a row has is painted as a badge after the example, and has its own link."""


def badge_key(sheet: Sheet, row: int) -> str:
    return next((key for key in BADGES if key in sheet.frame and sheet.frame[key][row]), "")


def example_column(sheet: Sheet | None) -> int | None:
    return next((at for at, column in enumerate(sheet.columns if sheet else ()) if column.spans), None)


class SheetCells(Guarded, QStyledItemDelegate):
    def __init__(self, view: QAbstractItemView) -> None:
        super().__init__(view)
        self._view = view
        self.show_sheet(None)

    def show_sheet(self, sheet: Sheet | None) -> None:
        self.sheet, self._example = sheet, example_column(sheet)
        self._links: dict[tuple[int, int], Link | None] = {}
        self.badges: dict[int, QRectF] = {}
        """Where each row's badge was last painted."""
        self._largest = (
            {c.key: sheet.frame[c.key].fill_null(0).to_numpy().max(initial=0) for c in sheet.columns if c.bar}
            if sheet
            else {}
        )

    def link(self, row: int, at: int) -> Link | None:
        if (row, at) not in self._links:
            self._links[row, at] = self.sheet.link(row, self.sheet.columns[at].key) if self.sheet else None
        return self._links[row, at]

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if (sheet := self.sheet) is None:
            return
        found, row, at, whole = colours(), index.row(), index.column(), option.rect
        column, area = sheet.columns[at], QRectF(whole).adjusted(PADDING, 0, -PADDING, -1)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(whole, found["tint"])
        painter.fillRect(whole.left(), whole.bottom(), whole.width(), 1, found["rule"])
        link = self.link(row, at)
        opens_words = link is not None and (link.query is not None or bool(link.treebank))
        is_link = opens_words and column.kind in ("count", "figure")
        font = QFont(self._view.font())
        font.setBold(sheet.is_bold(row, column))
        font.setUnderline(bool(option.state & QStyle.StateFlag.State_MouseOver) and link is not None)
        text, metrics = visible(sheet.text(row, column)[:400]), self._view.fontMetrics()
        if column.bar:
            area.setLeft(self._paint_bar(painter, area, sheet.frame[column.key][row] or 0, column))
        elif not at and self._example is not None and whole.height() < 2 * metrics.height():
            rest = area.adjusted(metrics.horizontalAdvance(text) + GAP, 0, 0, 0)
            rest.setTop(round(area.center().y() - metrics.height() / 2))
            self._paint_after_title(painter, rest, self._labels(row), row)
        elif not at and self._example is not None:
            top = round(area.center().y()) - metrics.height()
            text = self._paint_second_line(
                painter, area.translated(0, top + metrics.height() - area.top()), text, row
            )
            area = QRectF(area.left(), top, area.width(), metrics.height())
        if column.wraps:
            text = visible(sheet.text(row, column))
        elif column.kind == "text":
            text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(area.width()) + 2)
        painter.setFont(font)
        painter.setPen(found["accent" if is_link else "ink"])
        side = LEFT if column.kind == "text" or column.bar else RIGHT
        flags = side | int(WRAP if column.wraps else Qt.TextFlag.TextDontClip)
        if column.kind != "text" and text:
            number, seen = painter.boundingRect(area, flags, text), QRectF(self._view.viewport().rect())
            if number.left() < seen.left() or number.right() > seen.right():
                # The edge of the table would make 12 of 128.
                area, text = area.intersected(seen), "…"
        painter.drawText(area, flags, text)

    def _paint_bar(self, painter: QPainter, area: QRectF, value: float, column: Column) -> float:
        """Returns where the number starts."""
        largest = self._largest[column.key]
        room = area.width() - GAP - self._view.fontMetrics().horizontalAdvance(column.show(largest))
        width = max(room * value / largest, 2) if value > 0 else 0
        bar = QRectF(area.left(), round(area.center().y()) - 5, width, 10)
        rounded(painter, bar, colours()["amount"], None, 2)
        return bar.right() + GAP * bool(width)

    def _paint_second_line(self, painter: QPainter, area: QRectF, title: str, row: int) -> str:
        """The labels, the end of a long title, and the example in the rest. Returns the first line."""
        metrics, labels = self._view.fontMetrics(), self._labels(row)
        first, rest = broken(title, metrics, int(area.width()))
        area.setHeight(metrics.height())
        beside = area.translated(0, -metrics.height()).adjusted(
            metrics.horizontalAdvance(first) + GAP, 0, 0, 0
        )
        if rest:
            painter.setFont(self._view.font())
            painter.setPen(colours()["ink"])
            painter.drawText(
                area, LEFT, metrics.elidedText(rest, Qt.TextElideMode.ElideRight, int(area.width()) + 2)
            )
            area.setLeft(area.left() + metrics.horizontalAdvance(rest) + GAP)
        elif labels and self._paint_labels(painter, beside, labels):
            labels = ""
        self._paint_after_title(painter, area, labels, row)
        return first

    def _labels(self, row: int) -> str:
        return (
            visible(self.sheet.frame[LABELS][row] or "") if self.sheet and LABELS in self.sheet.frame else ""
        )

    def _paint_after_title(self, painter: QPainter, area: QRectF, labels: str, row: int) -> None:
        """The labels, the badge and the example, as far as they fit."""
        area.setHeight(self._view.fontMetrics().height())
        if labels and not (self.sheet and badge_key(self.sheet, row) == PREFERRED):
            area.setLeft(area.left() + self._paint_labels(painter, area, labels))
            labels = ""
        if badge := self._paint_badge(painter, area, row):
            area.setRight(badge.left() - GAP)
        if labels:  # The training file's mark comes first, since it names a label too.
            area.setLeft(area.left() + self._paint_labels(painter, area, labels))
        if self.sheet and self._example is not None and area.width() >= _LEAST_EXAMPLE:
            self._paint_example(painter, area, self.sheet, self.sheet.columns[self._example], row)

    def _paint_badge(self, painter: QPainter, area: QRectF, row: int) -> QRectF | None:
        self.badges.pop(row, None)
        if not (self.sheet and (key := badge_key(self.sheet, row))):
            return None
        text, font = left_to_right(visible(self.sheet.frame[key][row])), resized(self._view.font(), 0.88)
        box = area.adjusted(area.width() - QFontMetrics(font).horizontalAdvance(text) - 14, 1, 0, -1)
        if box.width() > area.width():
            return None
        rounded(painter, box, colours()["highlight"], None, box.height() / 2)
        painter.setFont(font)
        painter.setPen(colours()["accent"])
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
        self.badges[row] = box
        return box

    def _paint_labels(self, painter: QPainter, area: QRectF, labels: str) -> float:
        """Returns the room that they took, which is none if they do not fit."""
        font = resized(self._view.font(), 0.88)
        box = QRectF(
            area.left(), area.top() + 1, QFontMetrics(font).horizontalAdvance(labels) + 12, area.height() - 2
        )
        if box.width() > area.width():
            return 0
        rounded(painter, box, colours()["hover"], None, 4)
        painter.setFont(font)
        painter.setPen(colours()["soft"])
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, labels)
        return box.width() + GAP

    def _paint_example(self, painter: QPainter, area: QRectF, sheet: Sheet, column: Column, row: int) -> None:
        text, spans = sheet.text(row, column), []
        if span := column.spans and column.spans(row):
            start, stop = span.start, span.stop
            text = text[:start] + text[start + 1 : stop - 1] + text[stop:]
            advance = self._view.fontMetrics().horizontalAdvance
            # The marked word must be seen, so the words before it give way.
            while start > 2 and advance(text[: stop - 2]) > area.width() - 3 * GAP:
                cut = text.find(" ", 2, start) + 1 or 3
                text, start, stop = f"… {text[cut:]}", start - cut + 2, stop - cut + 2
            spans = [Span(start, stop - 2, span.colour, strong=True)]
            shift = span.start - start
            spans += [
                Span(left - shift, right - shift, colour)
                for left, right, colour in span.heads
                if not shift or left - shift >= 2
            ]
        font = resized(self._view.font(), 0.94)
        MarkedText(text, spans, font, area.width(), at_left=True).draw(
            painter, area.topLeft(), colours()["soft"]
        )
