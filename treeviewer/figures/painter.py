"""The one painter, for the screen and for PNG, SVG and PDF."""

import math
import os
import re
import threading
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from PySide6.QtCore import QLoggingCategory, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QGuiApplication,
    QPainter,
    QPainterPath,
    QPen,
    QPolygonF,
)

from treeviewer.figures.shapes import Box, Font, Line, Rect, Shape, Text
from treeviewer.figures.theme import Theme

_CORNER = 7.0
_FAMILIES = ["Noto Sans", "Segoe UI", "Helvetica Neue", "DejaVu Sans"]
_BEYOND_LATIN = re.compile("[\u0590-\U0010ffff]")
_local = threading.local()
_applications: list[QGuiApplication] = []


def ensure_application(*, display: bool = False) -> None:
    """Fonts need an application object, but no display."""
    QLoggingCategory.setFilterRules("qt.text.font.db=false\nqt.qpa.fonts=false")
    if QGuiApplication.instance() is None:
        from PySide6.QtWidgets import QApplication

        # The offscreen platform finds no fonts on Windows, where a display is always there.
        _applications.append(
            QApplication(["treeviewer", *(["-platform", "offscreen"] * (os.name != "nt" and not display))])
        )


def restart_application() -> None:
    vars(_local).clear()
    while _applications:
        _applications.pop().shutdown()


def qt_font(font: Font) -> QFont:
    """A thread's own copy, since Qt ties a font to the thread that last used it."""
    fonts: dict[Font, QFont] = vars(_local).setdefault("fonts", {})
    if font not in fonts:
        fonts[font] = _make_font(font)
    return fonts[font]


def _make_font(font: Font) -> QFont:
    """Sized in pixels and unhinted, so that text is equally wide on every device and at every zoom."""
    result = QFont(_FAMILIES)
    result.setStyleHint(QFont.StyleHint.SansSerif)
    result.setPixelSize(font.size)
    result.setBold(font.bold)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


@lru_cache(maxsize=20_000)
def measure(text: str, font: Font) -> float:
    return QFontMetricsF(qt_font(font)).horizontalAdvance(text)


def qt_rect(rect: Rect) -> QRectF:
    return QRectF(rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top)


def _is_right_to_left(text: str) -> bool:
    return bool(_BEYOND_LATIN.search(text)) and any(unicodedata.bidirectional(c) in ("R", "AL") for c in text)


class ShapePainter:
    def __init__(self, painter: QPainter, theme: Theme, *, outlines: str = "none") -> None:
        """`outlines` is the text to draw as paths: none, all, or right-to-left, which SVG garbles."""
        self.painter, self.theme, self.outlines = painter, theme, outlines
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)

    def draw(self, shapes: Iterable[Shape]) -> None:
        for shape in shapes:
            if isinstance(shape, Text):
                self._text(shape)
            elif isinstance(shape, Box):
                self._box(shape)
            else:
                self._line(shape)

    def _pen(self, colour: str, width: float, dash: tuple[float, ...]) -> QPen:
        pen = QPen(QColor(self.theme[colour]), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
        if dash:
            pen.setDashPattern([length / width for length in dash])
        return pen

    def _text(self, text: Text) -> None:
        painter, font, colour = self.painter, qt_font(text.font), QColor(self.theme[text.colour])
        origin = QPointF(text.bounds.left, text.bounds.centre[1] + 0.35 * text.font.size)
        if self.outlines == "all" or (self.outlines == "right-to-left" and _is_right_to_left(text.text)):
            path = QPainterPath()
            path.setFillRule(Qt.FillRule.WindingFill)
            path.addText(origin, font, text.text)
            painter.fillPath(path, colour)
            colour.setAlpha(0)  # The text itself stays, unseen, for searching and copying.
        painter.setFont(font)
        painter.setPen(colour)
        painter.drawText(origin, text.text)

    def _box(self, box: Box) -> None:
        painter = self.painter
        painter.setPen(self._pen(box.stroke, 1.1, box.dash) if box.stroke else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(QColor(self.theme[box.fill]) if box.fill else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(qt_rect(box.bounds), box.radius, box.radius)

    def _line(self, line: Line) -> None:
        points = [QPointF(*point) for point in line.points]
        tip, size = points[-1], 5 + line.width
        if line.arrow:
            points[-1] = _towards(tip, points[-2], size - 1, 1)
        path = QPainterPath(points[0])
        for before, corner, after in zip(points, points[1:], points[2:], strict=False):
            path.lineTo(_towards(corner, before, _CORNER))
            path.quadTo(corner, _towards(corner, after, _CORNER))
        path.lineTo(points[-1])
        self.painter.strokePath(path, self._pen(line.colour, line.width, line.dash))
        if line.arrow:
            back = tip.y() + math.copysign(size, points[-2].y() - tip.y())
            head = QPainterPath()
            head.addPolygon(
                QPolygonF([tip, QPointF(tip.x() - size / 2, back), QPointF(tip.x() + size / 2, back), tip])
            )
            self.painter.fillPath(head, QColor(self.theme[line.colour]))


def _towards(start: QPointF, end: QPointF, distance: float, most: float = 0.5) -> QPointF:
    length = math.hypot(end.x() - start.x(), end.y() - start.y())
    return start + (end - start) * min(distance / length, most) if length else start
