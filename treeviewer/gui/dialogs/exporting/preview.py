"""The picture of an export, and the sentence under a figure. In both, a click folds or keeps words."""

import html
from collections.abc import Collection, Sequence

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QTextBrowser, QWidget

from treeviewer.base.text import visible
from treeviewer.diagram.figure import Figure
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.qt.exporting import paint
from treeviewer.diagram.shapes import Spot
from treeviewer.gui.widgets.controls import rounded
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.palette import colours, current_theme

_PAPER = 12  # Around the figure.
_LARGEST = 1.25


def preview_image(figure: Figure, options: FigureOptions, room: QSize, ratio: float) -> QImage:
    width, height = room.width() - 4 * _PAPER, room.height() - 4 * _PAPER
    scale = min(width / figure.width, height / figure.height, _LARGEST) * ratio
    size = QSize(max(int(figure.width * scale), 1), max(int(figure.height * scale), 1))
    image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        paint(painter, figure, options, scale)
    image.setDevicePixelRatio(ratio)
    return image


class Preview(Guarded, QWidget):
    picked = Signal(object)
    """The spot of a word or a fold."""

    def __init__(self) -> None:
        super().__init__()
        self.figure: Figure | None = None
        self.image, self._is_transparent = QImage(), False
        self.setAccessibleName("Preview")
        self.setMinimumSize(420, 240)
        self.setMouseTracking(True)

    def show_image(
        self, image: QImage, figure: Figure | None = None, *, is_transparent: bool = False
    ) -> None:
        self.figure, self.image, self._is_transparent = figure, image, is_transparent
        self.update()

    def _area(self) -> QRectF:
        """The image is shrunk where room is short."""
        size, room = self.image.deviceIndependentSize(), self.size() - QSize(3 * _PAPER, 3 * _PAPER)
        size = size.scaled(size.boundedTo(room), Qt.AspectRatioMode.KeepAspectRatio)
        left, top = (self.width() - size.width()) // 2, (self.height() - size.height()) // 2
        return QRectF(left, top, size.width(), size.height())

    def places(self) -> list[tuple[QRectF, Spot]]:
        """Where each word and each fold is in the widget."""
        if self.figure is None:
            return []
        area = self._area()
        scale, found = area.width() / self.figure.width, []
        for shift, spot in self.figure.spots:
            if spot.kind in ("word", "fold"):
                left, top, right, bottom = (side * scale for side in spot.bounds)
                box = QRectF(left + shift * scale, top, right - left, bottom - top)
                found.append((box.translated(area.topLeft()), spot))
        return found

    def _spot_at(self, event: QMouseEvent) -> Spot | None:
        return next((spot for box, spot in self.places() if box.contains(event.position())), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if self._spot_at(event) else Qt.CursorShape.ArrowCursor
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (spot := self._spot_at(event)):
            self.picked.emit(spot)

    def paintEvent(self, event: QPaintEvent) -> None:
        area, smooth = self._area(), Qt.TransformationMode.SmoothTransformation
        with QPainter(self) as painter:
            rounded(painter, QRectF(self.rect()), colours()["rule"], None, 8)
            if self.image.isNull():
                return
            rounded(painter, area.adjusted(-_PAPER, -_PAPER, _PAPER, _PAPER), QColor("#ffffff"), None, 3)
            if self._is_transparent:
                painter.fillRect(area, QBrush(QColor("#d5d8de"), Qt.BrushStyle.Dense6Pattern))
            pixels = max(round(area.width() * self.devicePixelRatioF()), 1)
            painter.drawImage(area, self.image.scaledToWidth(pixels, smooth))


class WordStrip(Guarded, QTextBrowser):
    """Every word is a link, so the keyboard reaches them too."""

    toggled = Signal(int)
    """A gold ID."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The words to keep")
        self.setOpenLinks(False)
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 12)
        self.anchorClicked.connect(lambda link: self.toggled.emit(int(link.fragment())))

    def show_words(self, forms: Sequence[str], kept: Collection[int], *, right_to_left: bool) -> None:
        theme, scrolled = current_theme(), self.verticalScrollBar().value()
        looks = f"color:{theme['faint']}", f"color:{theme['ink']}; background:{theme['match']}"
        links = (
            f'<a href="#{number}" style="text-decoration:none; {looks[number in kept]}">'
            f"&nbsp;{html.escape(visible(form))}&nbsp;</a>"
            for number, form in enumerate(forms, 1)
        )
        self.setHtml(f'<p dir="{"rtl" if right_to_left else "ltr"}">{" ".join(links)}</p>')
        self.verticalScrollBar().setValue(scrolled)
