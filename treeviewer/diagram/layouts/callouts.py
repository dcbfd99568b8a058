"""Notes as callouts. They keep to bands of their own above and below a tree, and so cover nothing."""

from collections.abc import Sequence

from treeviewer.base.text import visible
from treeviewer.diagram.sentence.view import NO_ROW, Mark
from treeviewer.diagram.shapes import NOTE, Box, Line, Measure, Panel, Point, Rect, Spot, text_from, wrap

_WIDTH = 240
_LINE = 17
_PADDING = 6
_CLEARANCE = 12
_MAX_LINES = 40
_FARTHEST = 600


class Band:
    def __init__(self, marks: Sequence[tuple[Mark, float | None]], width: float, measure: Measure) -> None:
        """Each mark comes with the x that it points at, if any."""
        self._measure = measure
        self._placed: list[tuple[Mark, Rect, list[str]]] = []
        for mark, x in marks:
            lines = [visible(line) for line in wrap(mark.text, _WIDTH, NOTE, measure)]
            lines = lines if len(lines) <= _MAX_LINES else [*lines[:_MAX_LINES], "…"]
            size = max(measure(line, NOTE) for line in lines) + 2 * _PADDING + 4
            left = (width / 2 if x is None else x) + mark.note.dx - size / 2
            left = max(min(left, width - size - 4), 4)
            top = _CLEARANCE + min(max(mark.note.dy, 0), _FARTHEST)
            box = Rect(left, top, left + size, top + len(lines) * _LINE + _PADDING + 2)
            while below := [other.bottom for _, other, _ in self._placed if other.grown(4, 3).overlaps(box)]:
                top = max(below) + 4
                box = Rect(box.left, top, box.right, top + box.bottom - box.top)
            self._placed.append((mark, box, lines))
        self.height = max((box.bottom + 4 for _, box, _ in self._placed), default=0)
        self.width = max((box.right + 4 for _, box, _ in self._placed), default=0)

    def draw(self, panel: Panel, edge: float, direction: int, targets: Sequence[Point | None]) -> None:
        """Draw the callouts from the tree's edge downwards (1) or upwards (-1)."""
        for (mark, box, lines), target in zip(self._placed, targets, strict=True):
            top, bottom = sorted((edge + direction * box.top, edge + direction * box.bottom))
            bounds = Rect(box.left, top, box.right, bottom)
            if target:
                foot = (
                    min(max(target[0], bounds.left + 8), bounds.right - 8),
                    top if direction > 0 else bottom,
                )
                panel.back.append(Line((foot, (target[0], edge), target), "note edge", 1))
            panel.front.append(Box(bounds, "note", "note edge", 5))
            for index, line in enumerate(lines):
                y = top + _PADDING / 2 + 1 + _LINE * (index + 0.5)
                panel.front.append(text_from(bounds.left + _PADDING + 2, y, line, NOTE, "ink", self._measure))
            row = NO_ROW if mark.row is None else mark.row
            panel.spots.append(
                Spot("callout" if direction > 0 else "callout above", bounds, row, uid=mark.note.uid)
            )
