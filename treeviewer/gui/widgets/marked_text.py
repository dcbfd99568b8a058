"""A text with some of its words underlined, coloured, outlined or shaded, in either direction of writing."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QPainter,
    QPen,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from treeviewer.base.records import replace
from treeviewer.base.text import is_right_to_left, visible
from treeviewer.gui.widgets.controls import rounded
from treeviewer.gui.widgets.palette import colours

_RADIUS = 4
_LONGEST_CUT = 12
"""An elided text ends on a whole word, unless that costs more characters than these."""
Look = Literal["underline", "ink", "outline", "shade", "bar"]


class Span(Struct, frozen=True):
    start: int
    stop: int
    colour: str
    strong: bool = False
    """Whether the word is bold and in that colour. Otherwise it has its look in it."""
    pale: bool = False
    look: Look = "underline"
    """Where it is not strong. A bar stands before the stretch, as at a sentence break."""


class MarkedText:
    def __init__(
        self,
        text: str,
        spans: Sequence[Span],
        font: QFont,
        width: float,
        *,
        wrap: bool = False,
        leading: int = 0,
        at_left: bool = False,
    ) -> None:
        """Without `wrap`, what does not fit on one line is elided."""
        text, metrics = visible(text), QFontMetrics(font)
        self.right_to_left = is_right_to_left([text[:300]])
        if not wrap:
            whole, bolder = text[:400], 6 * any(span.strong for span in spans)
            text = metrics.elidedText(whole, Qt.TextElideMode.ElideRight, int(width) - bolder)
            space = text.rfind(" ", -_LONGEST_CUT)
            if text != whole and space > 0 and not any(s.strong and s.stop > space for s in spans):
                text = f"{text[:space]} …"
            end = len(text) - (text != whole)
            spans = [replace(s, stop=min(s.stop, end)) for s in spans if s.start < end]
        self._text = text
        self._ascent, self.line_height = metrics.ascent(), metrics.height() + leading
        self._layout = layout = QTextLayout(text, font)
        sides = Qt.AlignmentFlag
        side = sides.AlignRight if self.right_to_left and not at_left else sides.AlignLeft
        option = QTextOption(side | sides.AlignAbsolute)
        directions = Qt.LayoutDirection
        option.setTextDirection(directions.RightToLeft if self.right_to_left else directions.LeftToRight)
        modes = QTextOption.WrapMode
        option.setWrapMode(modes.WrapAtWordBoundaryOrAnywhere if wrap else modes.NoWrap)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        layout.setFormats([self._format(span) for span in spans if span.strong or span.look == "ink"])
        layout.beginLayout()
        self.lines = 0
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            # A fallback font may be taller, and must not move the baseline.
            line.setPosition(QPointF(0, self.lines * self.line_height + self._ascent - line.ascent()))
            self.lines += 1
        layout.endLayout()
        self._marks = [(span, self.boxes(span.start, span.stop)) for span in spans if not span.strong]

    def _units(self, offset: int) -> int:
        """Qt counts in UTF-16."""
        return len(self._text[:offset].encode("utf-16-le")) // 2

    def _format(self, span: Span) -> QTextLayout.FormatRange:
        style, found = QTextCharFormat(), QTextLayout.FormatRange()
        style.setFontWeight(QFont.Weight.Bold if span.strong else QFont.Weight.Normal)
        style.setForeground(colours()[span.colour])
        found.start, found.format = self._units(span.start), style
        found.length = self._units(span.stop) - found.start
        return found

    def boxes(self, start: int, stop: int) -> list[QRectF]:
        """Where a stretch of the text stands: one box on each of its lines."""
        start, stop, found = self._units(start), self._units(stop), []
        first, last = (self._layout.lineForTextPosition(at) for at in (start, stop - 1))
        for number in range(first.lineNumber(), last.lineNumber() + 1) if last.isValid() else ():
            runs = [run.boundingRect() for run in self._layout.lineAt(number).glyphRuns(start, stop - start)]
            if runs:
                left, right = min(run.left() for run in runs), max(run.right() for run in runs)
                found.append(QRectF(left, number * self.line_height, right - left, self._ascent + 5))
        return found

    def draw(self, painter: QPainter, origin: QPointF, ink: QColor) -> None:
        for span, boxes in self._marks:
            for box in boxes:
                if span.look == "outline":
                    touching = (
                        one.translated(origin) for one in self._touching(span) if one.top() == box.top()
                    )
                    _outline(painter, colours()[span.colour], box.translated(origin), touching)
                else:
                    self._mark(painter, span, box.translated(origin))
        painter.setPen(ink)
        self._layout.draw(painter, origin)

    def _touching(self, span: Span) -> list[QRectF]:
        """The characters before and after a stretch, unless they are spaces."""
        places = (at for at in (span.start - 1, span.stop) if 0 <= at < len(self._text))
        return [box for at in places if not self._text[at].isspace() for box in self.boxes(at, at + 1)]

    def _mark(self, painter: QPainter, span: Span, box: QRectF) -> None:
        colour = QColor(colours()[span.colour])
        around = _around(box)
        if span.look == "underline":
            colour.setAlphaF(0.35 if span.pale else 0.85)
            left, top = round(box.left()) + 1, round(box.bottom()) - 2
            painter.fillRect(left, top, max(round(box.width()) - 2, 4), 2, colour)
        elif span.look == "shade":
            rounded(painter, around, colour, None, _RADIUS)
        elif span.look == "bar":
            x = round(box.right() + 3 if self.right_to_left else box.left() - 5)
            for left in (x, x + 2):
                painter.fillRect(QRectF(left, around.top(), 1, around.height()), colour)


def _around(box: QRectF) -> QRectF:
    return QRectF(box.adjusted(-2, -1, 2, 1).toRect())


def _outline(painter: QPainter, colour: QColor, box: QRectF, touching: Iterable[QRectF]) -> None:
    """It is open on a side where other text touches the word, since the line would run through that text."""
    line = _around(box).adjusted(0.5, 0.5, -0.5, 0.5)
    seen = line.adjusted(-1, -1, 1, 1)
    for other in touching:
        if other.center().x() < box.center().x():
            seen.setLeft(box.left())
            line.setLeft(box.left() - 2 * _RADIUS)
        else:
            seen.setRight(box.right())
            line.setRight(box.right() + 2 * _RADIUS)
    painter.save()
    painter.setClipRect(seen, Qt.ClipOperation.IntersectClip)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour, 1, Qt.PenStyle.DashLine))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(line, _RADIUS, _RADIUS)
    painter.restore()
