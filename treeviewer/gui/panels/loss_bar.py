"""The whole loss in one bar, by cause; or what one system gains and loses on another."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolButton, QWidget

from treeviewer.analysis.causes import CAUSE_TITLES
from treeviewer.base.errors import counted
from treeviewer.gui.widgets.common import popup_menu, resized, tooltip
from treeviewer.gui.widgets.controls import CENTRE, MIDDLE, rounded
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.palette import TIGHT, colours
from treeviewer.tables.loss import Loss, Share

_THICKNESS, _BETWEEN, _BESIDE_A_NAME = 9, 2, 4


class _Part(Guarded, QToolButton):
    """A stretch of the bar, with its name, and its points where they fit."""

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

    def paintEvent(self, event: QPaintEvent) -> None:
        found, bar = colours(), self._bar
        if bar.loss.is_gap:
            colour = "pale missed" if self.share.points > 0 else "amount"
        else:
            colour = "arc" if self.share.joined else "amount"
        area = QRectF(0, 0, max(self.width() - _BETWEEN, 1), self.height())
        strength = 1 if self.isChecked() or self.underMouse() else 0.3 if bar.chosen else 0.85
        with QPainter(self) as painter:
            painter.setFont(bar.font())
            painter.setOpacity(strength * 0.55 if bar.is_flat else strength)
            block = area if bar.is_flat else QRectF(0, 0, area.width(), _THICKNESS)
            rounded(painter, block, found[colour], None, 2)
            painter.setOpacity(1)
            if self.hasFocus():
                rounded(painter, area, None, found["accent"], 2)
            painter.setPen(found["soft" if bar.chosen and not self.isChecked() else "ink"])
            self._paint_text(painter, area)

    def _paint_text(self, painter: QPainter, area: QRectF) -> None:
        metrics, name, number = self._bar.fontMetrics(), self.share.name, self._bar.loss.number(self.share)
        if self._bar.is_flat:
            both = f" {name} {number} "
            painter.drawText(area, CENTRE, both if metrics.horizontalAdvance(both) <= area.width() else name)
        else:
            line = QRectF(0, _THICKNESS + 1, area.width(), metrics.height())
            painter.drawText(line, MIDDLE, name)
            painter.setPen(colours()["accent"])
            painter.drawText(line.translated(0, metrics.height() - 1), MIDDLE, number)


class LossBar(Guarded, QWidget):
    """Every part has its name: inside it if the bar is flat, and else below. "Other" joins the small ones."""

    def __init__(self, clicked: Callable[[Share], None]) -> None:
        super().__init__()
        self._clicked = clicked
        self.loss, self.chosen = Loss("", "", []), tuple[str, ...]()
        self.parts: list[_Part] = []
        self._buttons = [_Part(self) for _ in CAUSE_TITLES]
        for button in self._buttons:
            button.clicked.connect(partial(self._choose, button))
            button.hide()
        self.setFont(resized(self.font(), 0.9))
        self.flatten(False)

    def flatten(self, is_flat: bool) -> None:
        self.is_flat, line = is_flat, self.fontMetrics().height()
        self.setFixedHeight(line + TIGHT if is_flat else _THICKNESS + 2 * line)

    def show_loss(self, loss: Loss, chosen: tuple[str, ...]) -> None:
        self.loss, self.chosen = loss, chosen
        self._arrange()

    def resizeEvent(self, event: object) -> None:
        self._arrange()

    def _choose(self, button: _Part, _: bool = False) -> None:
        if not button.share.joined:
            self._clicked(button.share)
            return
        self._arrange()  # Nothing is chosen yet, though the click has checked the part.
        with popup_menu(self, button.mapToGlobal(button.rect().bottomLeft())) as menu:
            for share in button.share.joined:
                action = menu.addAction(self._meaning(share), partial(self._clicked, share))
                action.setCheckable(True)
                action.setChecked(share.cause in self.chosen)

    def _meaning(self, share: Share) -> str:
        title = f"{len(share.joined)} smaller causes" if share.joined else CAUSE_TITLES[share.cause]
        words = "" if self.loss.is_gap else f", {counted(share.words, 'word')}"
        return f"{title}: {self.loss.number(share)} points{words}"

    def _needed(self, share: Share) -> int:
        texts = [share.name] if self.is_flat else [share.name, self.loss.number(share)]
        return max(map(self.fontMetrics().horizontalAdvance, texts)) + _BETWEEN + _BESIDE_A_NAME

    def _arrange(self) -> None:
        fitted, left = self.loss.fitted(self.width(), self._needed), 0.0
        self.parts = self._buttons[: len(fitted)]
        for button in self._buttons:
            button.setVisible(button in self.parts)
        for button, (share, width) in zip(self.parts, fitted, strict=True):
            button.share = share
            button.setGeometry(round(left), 0, round(left + width) - round(left), self.height())
            button.setChecked(any(one.cause in self.chosen for one in share.joined or [share]))
            button.setAccessibleName(self._meaning(share))
            hint = (
                "Click to choose one of them"
                if share.joined
                else "Click to show only this cause. Click again to show all causes"
            )
            button.setToolTip(tooltip(f"{self._meaning(share)}\n{hint}"))
            button.update()
            left += width
