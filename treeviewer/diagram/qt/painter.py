"""The one painter, for the screen and for PNG, SVG and PDF."""

import os
import threading
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from PySide6.QtCore import QLoggingCategory, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QGuiApplication,
    QPainter,
    QPainterPath,
    QPen,
)

from treeviewer.base.colours import Theme
from treeviewer.base.errors import NotInstalledError, how_to_install
from treeviewer.base.records import replace
from treeviewer.base.writing_systems import CJK_FONTS, cjk_language, has_cjk, no_font_for
from treeviewer.diagram.shapes import (
    BASELINE,
    BOX_EDGE,
    CELL,
    CORNER,
    Box,
    Font,
    Line,
    Rect,
    Shape,
    Text,
    towards,
)

_FAMILIES = ["Noto Sans", "Segoe UI", "Helvetica Neue", "DejaVu Sans"]
_FIRST_RIGHT_TO_LEFT = "\u0590"
_local = threading.local()
_applications: list[QGuiApplication] = []


def has_application() -> bool:
    return QGuiApplication.instance() is not None


def ensure_application(
    *, display: bool = False, kind: Callable[[list[str]], QGuiApplication] | None = None
) -> None:
    """Start Qt, if it has not started. Fonts need that, but no display."""
    QLoggingCategory.setFilterRules("qt.text.font.db=false\nqt.qpa.fonts=false")
    if not has_application():
        from PySide6.QtWidgets import QApplication

        # The offscreen platform finds no fonts on Windows, where a display is always there.
        platform = [] if display or os.name == "nt" else ["-platform", "offscreen"]
        _applications.append((kind or QApplication)(["treeviewer", *platform]))


def qt_font(font: Font) -> QFont:
    """A thread's own copy, since Qt ties a font to the thread that last used it."""
    fonts: dict[Font, QFont] = vars(_local).setdefault("fonts", {})
    if font not in fonts:
        fonts[font] = _make_font(font)
    return fonts[font]


def _make_font(font: Font) -> QFont:
    """An unhinted font sized in pixels, so that text is equally wide on every device and at every zoom."""
    # The CJK font comes first, since Qt keeps one list of fallbacks for each first font.
    result = QFont([*CJK_FONTS.get(font.cjk_language, ()), *_FAMILIES])
    result.setStyleHint(QFont.StyleHint.SansSerif)
    result.setPixelSize(font.size)
    result.setBold(font.bold)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


def _font_for(text: str, font: Font) -> QFont:
    """A CJK font is named only for a text that needs one. With no language given, the text tells it."""
    language = (font.cjk_language or cjk_language([text])) if has_cjk(text) else ""
    return qt_font(font if language == font.cjk_language else replace(font, cjk_language=language))


@lru_cache(maxsize=20_000)
def measure(text: str, font: Font) -> float:
    return QFontMetricsF(_font_for(text, font)).horizontalAdvance(text)


def qt_rect(rect: Rect) -> QRectF:
    return QRectF(rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top)


def _is_right_to_left(text: str) -> bool:
    return max(text, default="") >= _FIRST_RIGHT_TO_LEFT and any(
        unicodedata.bidirectional(c) in ("R", "AL") for c in text
    )


def is_outlined(text: Text, outlines: str) -> bool:
    return outlines == "all" or (outlines == "right-to-left" and _is_right_to_left(text.text))


def require_fonts(texts: Iterable[Text]) -> None:
    """Qt would draw an empty box for a letter that no font has."""
    if not QFontMetricsF(qt_font(CELL)).inFontUcs4(ord("a")):
        raise NotInstalledError(
            f"No font is installed, so text cannot be drawn. {how_to_install('fonts-noto-core')}"
        )
    for text in (text for text in texts if not text.text.isascii()):
        metrics = QFontMetricsF(_font_for(text.text, text.font))
        for letter in text.text:
            if letter.isalpha() and not metrics.inFontUcs4(ord(letter)):
                raise no_font_for(letter, text.font.cjk_language)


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

    def _text(self, text: Text) -> None:
        painter, font = self.painter, _font_for(text.text, text.font)
        colour = _colour(self.theme[text.colour])
        origin = QPointF(text.bounds.left, text.bounds.centre[1] + BASELINE * text.font.size)
        if is_outlined(text, self.outlines):
            path = QPainterPath()
            path.setFillRule(Qt.FillRule.WindingFill)
            path.addText(origin, font, text.text)
            painter.fillPath(path, colour)
        else:
            painter.setFont(font)
            painter.setPen(colour)
            painter.drawText(origin, text.text)

    def _box(self, box: Box) -> None:
        painter = self.painter
        if box.fill == "paper" and not box.stroke:  # Behind most labels, where round corners would not show.
            painter.fillRect(qt_rect(box.bounds), _colour(self.theme["paper"]))
            return
        painter.setPen(_pen(self.theme[box.stroke] if box.stroke else None, BOX_EDGE, box.dash))
        painter.setBrush(_colour(self.theme[box.fill]) if box.fill else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(qt_rect(box.bounds), box.radius, box.radius)

    def _line(self, line: Line) -> None:
        points, head = line.shaft_and_head()
        path = QPainterPath()
        path.moveTo(*points[0])
        for before, corner, after in zip(points, points[1:], points[2:], strict=False):
            path.lineTo(*towards(corner, before, CORNER))
            path.quadTo(*corner, *towards(corner, after, CORNER))
        path.lineTo(*points[-1])
        self.painter.strokePath(path, _pen(self.theme[line.colour], line.width, line.dash))
        if head:
            path = QPainterPath()
            path.addPolygon([QPointF(*point) for point in head])
            self.painter.fillPath(path, _colour(self.theme[line.colour]))


@cache
def _colour(code: str) -> QColor:
    return QColor(code)


@cache
def _pen(code: str | None, width: float = 1, dash: tuple[float, ...] = ()) -> QPen:
    if code is None:
        return QPen(Qt.PenStyle.NoPen)
    pen = QPen(_colour(code), width, c=Qt.PenCapStyle.FlatCap, j=Qt.PenJoinStyle.RoundJoin)
    if dash:
        pen.setDashPattern([length / width for length in dash])
    return pen
