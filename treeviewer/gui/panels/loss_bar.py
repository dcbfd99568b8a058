"""The whole loss in one bar, by cause; or what one system gains and loses on another."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton, QToolTip, QWidget

from treeviewer.analysis.causes import CAUSE_TITLES
from treeviewer.base.errors import counted
from treeviewer.gui.widgets.common import resized, tooltip
from treeviewer.gui.widgets.controls import CENTRE, MIDDLE, rounded
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.palette import TIGHT, colours
from treeviewer.tables.loss import Loss, Share

_THICKNESS, _BETWEEN = 9, 2


class _Part(Guarded, QToolButton):
    """A stretch of the bar, with its name and its points where they fit."""

    def __init__(self, bar: "LossBar") -> None:
        super().__init__(bar)
        self._bar, self.share = bar, Share("other", 0)
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """A narrow part has no name on it."""
        super().focusInEvent(event)
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            QToolTip.showText(self.mapToGlobal(self.rect().bottomLeft()), self.toolTip(), self)

    def paintEvent(self, event: QPaintEvent) -> None:
        found, bar = colours(), self._bar
        is_gain = bar.loss.is_gap and self.share.points > 0
        area = QRectF(0, 0, max(self.width() - _BETWEEN, 1), self.height())
        strength = 1 if self.isChecked() or self.underMouse() else 0.3 if bar.chosen else 0.85
        with QPainter(self) as painter:
            painter.setFont(bar.font())
            painter.setOpacity(strength * 0.55 if bar.is_flat else strength)
            block = area if bar.is_flat else QRectF(0, 0, area.width(), _THICKNESS)
            rounded(painter, block, found["pale missed" if is_gain else "amount"], None, 2)
            painter.setOpacity(1)
            if self.hasFocus():
                rounded(painter, area, None, found["accent"], 2)
            painter.setPen(found["soft" if bar.chosen and not self.isChecked() else "ink"])
            self._paint_text(painter, area)

    def _paint_text(self, painter: QPainter, area: QRectF) -> None:
        metrics, name, number = self._bar.fontMetrics(), self.share.name, self._bar.loss.number(self.share)

        def fits(text: str) -> bool:
            return metrics.horizontalAdvance(text) <= area.width() - 2

        if self._bar.is_flat:
            painter.drawText(area, CENTRE, next(filter(fits, (f" {name} {number} ", name)), ""))
        elif fits(name) and fits(number):
            line = QRectF(0, _THICKNESS + 1, area.width(), metrics.height())
            painter.drawText(line, MIDDLE, name)
            painter.setPen(colours()["accent"])
            painter.drawText(line.translated(0, metrics.height() - 1), MIDDLE, number)


class LossBar(Guarded, QWidget):
    """The parts are to scale. A flat bar has its names inside, and not below."""

    def __init__(self, clicked: Callable[[Share], None]) -> None:
        super().__init__()
        self._clicked = clicked
        self.loss, self.chosen = Loss("", "", []), tuple[str, ...]()
        self._buttons = [_Part(self) for _ in CAUSE_TITLES]
        for button in self._buttons:
            button.clicked.connect(partial(self._choose, button))
            button.hide()
        self.setFont(resized(self.font(), 0.9))
        self.flatten(False)

    @property
    def parts(self) -> list[_Part]:
        return self._buttons[: len(self.loss.shares)]

    def flatten(self, is_flat: bool) -> None:
        self.is_flat, line = is_flat, self.fontMetrics().height()
        self.setFixedHeight(line + TIGHT if is_flat else _THICKNESS + 2 * line)

    def show_loss(self, loss: Loss, chosen: tuple[str, ...]) -> None:
        self.loss, self.chosen = loss, chosen
        self._arrange()

    def resizeEvent(self, event: object) -> None:
        self._arrange()

    def _choose(self, button: _Part, _: bool = False) -> None:
        self._clicked(button.share)

    def _arrange(self) -> None:
        shares, left = self.loss.shares, 0.0
        scale = self.width() / (sum(abs(share.points) for share in shares) or 1)
        for at, button in enumerate(self._buttons):
            button.setVisible(at < len(shares))
        for button, share in zip(self.parts, shares, strict=True):
            right = left + abs(share.points) * scale
            button.share = share
            button.setGeometry(round(left), 0, max(round(right) - round(left), 1), self.height())
            button.setChecked(share.cause in self.chosen)
            meaning = f"{CAUSE_TITLES[share.cause]}: {self.loss.number(share)} points"
            meaning += "" if self.loss.is_gap else f", {counted(share.words, 'word')}"
            button.setAccessibleName(meaning)
            button.setToolTip(
                tooltip(f"{meaning}\nClick to show only this cause. Click again to show all causes")
            )
            button.update()
            left = right
