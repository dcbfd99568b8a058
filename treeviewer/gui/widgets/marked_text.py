"""A text with some of its words underlined, coloured or lit, in either direction of writing."""

import re
from collections.abc import Sequence

from msgspec import Struct
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QTextCharFormat, QTextLayout, QTextOption

from treeviewer.base.text import is_right_to_left, visible
from treeviewer.gui.widgets.palette import colours

_MAY_RUN_LEFT = re.compile("[\\u0590-\\u08ff\\ufb1d-\\ufeff\\U00010800-\\U0001efff]")
"""A quick first test, which spares most texts the count of their letters."""
_LONGEST_CUT = 12
"""An elided text ends on a whole word, unless that costs more characters than these."""


class Span(Struct, frozen=True):
    start: int
    stop: int
    colour: str
    strong: bool = False
    """Whether the word is bold and in that colour. Otherwise it is underlined in it."""
    pale: bool = False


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
        self.right_to_left = bool(_MAY_RUN_LEFT.search(text)) and is_right_to_left([text[:300]])
        if not wrap:
            whole, bolder = text[:400], 6 * any(span.strong for span in spans)
            text = metrics.elidedText(whole, Qt.TextElideMode.ElideRight, int(width) - bolder)
            space = text.rfind(" ", -_LONGEST_CUT)
            if text != whole and space > 0 and not any(s.strong and s.stop > space for s in spans):
                text = f"{text[:space]} …"
            end = len(text) - (text != whole)
            spans = [
                Span(s.start, min(s.stop, end), s.colour, s.strong, s.pale) for s in spans if s.start < end
            ]
        self._text = text
        self._is_narrow = max(text, default="") <= "\uffff"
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
        layout.setFormats([self._format(span) for span in spans if span.strong])
        layout.beginLayout()
        self.lines = 0
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
            # A fallback font may be taller, and must not move the baseline.
            line.setPosition(QPointF(0, self.lines * self.line_height + self._ascent - line.ascent()))
            self.lines += 1
        layout.endLayout()
        self._underlines = [(span, self.boxes(span.start, span.stop)) for span in spans if not span.strong]

    def _units(self, offset: int) -> int:
        """Qt counts in UTF-16."""
        return offset if self._is_narrow else len(self._text[:offset].encode("utf-16-le")) // 2

    def _format(self, span: Span) -> QTextLayout.FormatRange:
        style, found = QTextCharFormat(), QTextLayout.FormatRange()
        style.setFontWeight(QFont.Weight.Bold)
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
        found = colours()
        for span, boxes in self._underlines:
            colour = QColor(found[span.colour])
            colour.setAlphaF(0.35 if span.pale else 0.85)
            for box in boxes:
                left, top = round(origin.x() + box.left()) + 1, round(origin.y() + box.bottom()) - 2
                painter.fillRect(left, top, max(round(box.width()) - 2, 4), 2, colour)
        painter.setPen(ink)
        self._layout.draw(painter, origin)
