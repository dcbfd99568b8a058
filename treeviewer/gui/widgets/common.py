"""Small widgets that several panels use. None of them reads a user's text as markup."""

import html
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Literal

from PySide6.QtCore import QAbstractItemModel, QModelIndex, QPoint, QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QLabel,
    QLayout,
    QMenu,
    QTableView,
    QWidget,
)

from treeviewer.base.text import visible, without_overrides
from treeviewer.diagram.shapes import LABEL, wrap
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.palette import colours

_NARROWEST_LINE = 120
_LONGEST_LINE = 300
"""In characters."""


def tooltip(text: str) -> str:
    """Text escaped for a tooltip, which Qt always reads as rich text."""
    return (
        text
        and "<qt>" + "<br>".join(html.escape(visible(line)) for line in text[:2000].split("\n")) + "</qt>"
    )


def left_to_right(text: str) -> str:
    """An English line that quotes words. A number after a right-to-left one would be drawn into it."""
    return text and "\u200e" + without_overrides(text).replace("”", "\u200e”")


def menu_text(text: str) -> str:
    return visible(text).replace("&", "&&")


@contextmanager
def popup_menu(parent: QWidget, place: QPoint) -> Iterator[QMenu]:
    """A menu to fill, which is then shown at this place on the screen."""
    menu = QMenu(parent, toolTipsVisible=True)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    yield menu
    menu.popup(place)


def resized(font: QFont, factor: float, *, bold: bool = False) -> QFont:
    result = QFont(font)
    result.setPointSizeF(font.pointSizeF() * factor)
    result.setBold(bold)
    return result


def label(
    text: str = "", *, wrap: bool = False, soft: bool = False, size: float = 1, bold: bool = False
) -> QLabel:
    result = QLabel()
    if size != 1 or bold:
        result.setFont(resized(result.font(), size, bold=bold))
    result.setTextFormat(Qt.TextFormat.PlainText)
    result.setText(text)
    result.setWordWrap(wrap)
    if soft:
        result.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return result


def broken(text: str, metrics: QFontMetrics, width: int) -> tuple[str, str]:
    """The whole words that fit on one line, and the rest."""
    end = len(text)
    while end > 0 and metrics.horizontalAdvance(text[:end]) > width:
        end = text.rfind(" ", 0, min(end, _LONGEST_LINE))
    return (text[:end].rstrip(), text[end:].lstrip()) if end > 0 else (text, "")


def two_lines(text: str, metrics: QFontMetrics, width: int) -> list[str]:
    """The text on one line or two. What is left over is elided."""
    lines = filter(None, broken(text[:1000], metrics, width))
    return [metrics.elidedText(line, Qt.TextElideMode.ElideRight, width + 1) for line in lines]


class ElidedLabel(Guarded, QLabel):
    """A label that never widens its window. Its tooltip has the whole text."""

    def __init__(self, *, soft: bool = False, cut: Qt.TextElideMode = Qt.TextElideMode.ElideRight) -> None:
        super().__init__()
        self._ink, self._cut = "soft" if soft else "ink", cut
        self.setTextFormat(Qt.TextFormat.PlainText)
        self._wraps = False

    def set_lines(self, lines: Literal[1, 2]) -> None:
        self._wraps = lines > 1
        self.setFixedHeight(lines * self.fontMetrics().height())

    @property
    def lines(self) -> list[str]:
        """As they are shown."""
        if self._wraps:
            return two_lines(self.text(), self.fontMetrics(), self.width())
        return [self.fontMetrics().elidedText(self.text(), self._cut, self.width() + 1)]

    def show_text(self, text: str) -> None:
        self.setText(visible(text))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        lines, height = self.lines, self.fontMetrics().height()
        top = (self.height() - len(lines) * height) // 2
        flags = self.alignment().value | Qt.TextFlag.TextDontClip.value
        with QPainter(self) as painter:
            painter.setPen(colours()[self._ink])
            # Each line is placed by itself, or the taller font of another script would push the last one out.
            for at, line in enumerate(lines):
                # A second line must not take its direction from a quoted word.
                text = f"\u200e{line}" if at else line
                painter.drawText(QRect(0, top + at * height, self.width(), height), flags, text)


class WrappedLabel(ElidedLabel):
    """It takes as many lines as its text needs, and never widens its window."""

    @property
    def lines(self) -> list[str]:
        advance, width = self.fontMetrics().horizontalAdvance, max(self.width(), _NARROWEST_LINE)

        def wrapped(*parts: str) -> list[str]:
            return [
                line for part in parts for line in wrap(part, width, LABEL, lambda text, _: advance(text))
            ]

        # Each sentence starts a line, where that takes no more lines.
        return min(wrapped(*re.split(r"(?<=\.) (?=[A-Z†])", self.text())), wrapped(self.text()), key=len)

    def show_text(self, text: str) -> None:
        self.setText(visible(text))
        self._fit()

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def _fit(self) -> None:
        self.setFixedHeight(len(self.lines) * self.fontMetrics().height())


class Chooser(QComboBox):
    """A combo box of titled values, only as wide as the title that it shows."""

    def __init__(
        self,
        name: str,
        chosen: Callable[[str], None],
        choices: Mapping[str, str] | None = None,
        widest: int = 220,
    ) -> None:
        super().__init__()
        self._widest = widest
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setMaxVisibleItems(20)
        self.offer(choices or {})
        self.activated.connect(lambda _: chosen(self.value()))
        self.currentIndexChanged.connect(lambda _: self.updateGeometry())

    def offer(self, choices: Mapping[str, str]) -> None:
        if list(choices.items()) == [(self.itemData(at), self.itemText(at)) for at in range(self.count())]:
            return
        self.clear()
        for value, title in choices.items():
            self.addItem(visible(title), value)
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 700))

    def value(self) -> str:
        if self.isEditable() and self.currentText() != self.itemText(self.currentIndex()):
            return self.currentText()
        return str(self.currentData() or "")

    def select(self, value: str) -> None:
        self.setCurrentIndex(self.findData(value))
        if self.isEditable() and self.currentIndex() < 0:
            self.setEditText(value)

    def sizeHint(self) -> QSize:
        width = max(self.fontMetrics().horizontalAdvance(self.currentText()) + 40, 96 * self.isEditable())
        return QSize(min(width, self._widest), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()


def _box(
    direction: QBoxLayout.Direction,
    parts: tuple[QWidget | QLayout | None, ...],
    margin: int,
    spacing: int,
    grow: QWidget | None,
) -> QBoxLayout:
    layout = QBoxLayout(direction)
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part, int(part is grow))
        else:
            layout.addLayout(part)
    return layout


def padded(layout: QBoxLayout, sides: int, above: int = 0, below: int | None = None) -> QBoxLayout:
    layout.setContentsMargins(sides, above, sides, above if below is None else below)
    return layout


def row(
    *parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 6, grow: QWidget | None = None
) -> QBoxLayout:
    """A horizontal layout. None is free space."""
    return _box(QBoxLayout.Direction.LeftToRight, parts, margin, spacing, grow)


def column(
    *parts: QWidget | QLayout | None, margin: int = 0, spacing: int = 0, grow: QWidget | None = None
) -> QBoxLayout:
    return _box(QBoxLayout.Direction.TopToBottom, parts, margin, spacing, grow)


class TableView(Guarded, QTableView):
    """A table that stays quick with a million rows, and shows a hint when it is empty."""

    row_entered = Signal(int)
    """The user has moved to this row, which `mark` does not count as."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._empty_text = ""
        self.setAccessibleName(name)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(10)
        self.set_lines(1)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setMinimumSectionSize(24)

    def set_lines(self, lines: int, padding: int = 8) -> None:
        self._text_height, self._padding = lines * self.fontMetrics().height(), padding
        self._fit_rows()

    def _fit_rows(self) -> None:
        """Rows grow or shrink a little so that none is cut in half at the bottom."""
        room, usual = self.viewport().height(), self._text_height + self._padding
        rows = max(min(round(room / usual), room // (self._text_height + 1)), 1)
        height = min(max(room // rows, self._text_height), usual + 14)
        if height != self.verticalHeader().defaultSectionSize():
            self.verticalHeader().setDefaultSectionSize(height)

    def resizeEvent(self, event: QResizeEvent) -> None:
        row = self.currentIndex().row() if self.selectionModel().hasSelection() else -1
        is_new = not event.oldSize().isValid()
        was_in_view = row >= 0 and (is_new or 0 <= self.rowViewportPosition(row) < event.oldSize().height())
        self._fit_rows()
        super().resizeEvent(event)
        if was_in_view and self.rowViewportPosition(row) + self.rowHeight(row) > self.viewport().height():
            left = self.horizontalScrollBar().value()
            self.scrollTo(self.currentIndex(), QTableView.ScrollHint.PositionAtCenter)
            self.horizontalScrollBar().setValue(left)

    def setModel(self, model: QAbstractItemModel | None) -> None:
        super().setModel(model)
        self.selectionModel().currentRowChanged.connect(self._enter_row)

    def _enter_row(self, index: QModelIndex) -> None:
        if index.isValid():
            self.row_entered.emit(index.row())

    def mark(self, row: int, *, centred: bool = False) -> None:
        """Select a row, or none with -1. It is scrolled to the centre if it is out of view."""
        if row < 0:
            self.clearSelection()
        elif self.currentIndex().row() != row or not self.selectionModel().hasSelection():
            index = self.model().index(row, 0)
            if centred or not self.viewport().rect().contains(self.visualRect(index).center()):
                self.scrollTo(index, QTableView.ScrollHint.PositionAtCenter)
            with QSignalBlocker(self):
                self.setCurrentIndex(index)

    def set_empty_text(self, text: str) -> None:
        self._empty_text = text
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.model().rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().color(QPalette.ColorRole.PlaceholderText))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(16, 4, -16, -4), flags, self._empty_text)
