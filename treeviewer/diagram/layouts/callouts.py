"""Notes as callouts. They stand side by side above or below a tree, so none hides another's leader."""

from collections.abc import Sequence
from itertools import accumulate

from msgspec import Struct

from treeviewer.base.text import visible
from treeviewer.diagram.layouts.columns import MARGIN
from treeviewer.diagram.sentence.view import NO_ROW, Mark
from treeviewer.diagram.shapes import NOTE, Box, Line, Measure, Panel, Point, Rect, Spot, text_from, wrap

_WIDEST = 260
_NARROWEST = 110
_LINE = 17
_PADDING = 8
_GAP = 6
_CLEARANCE = 14
_MAX_LINES = 40
_FARTHEST = 600
_DOT = 4


class Target(Struct, frozen=True):
    """Where a leader ends. It may end anywhere from `left` to `right` to keep clear of text."""

    x: float
    y: float
    left: float
    right: float


def note_lines(text: str, width: float, measure: Measure) -> tuple[list[str], float, float]:
    """The lines of a callout that is at most this wide, with its width and its height."""
    lines = [visible(line) for line in wrap(text, width - 2 * _PADDING, NOTE, measure)]
    lines = lines if len(lines) <= _MAX_LINES else [*lines[:_MAX_LINES], "…"]
    return lines, max(measure(line, NOTE) for line in lines) + 2 * _PADDING, len(lines) * _LINE + _PADDING


def draw_callout(
    panel: Panel, mark: Mark, box: Rect, lines: Sequence[str], kind: str, measure: Measure
) -> None:
    panel.front.append(Box(box, "note", "note edge", 5))
    for number, line in enumerate(lines):
        y = box.top + _PADDING / 2 + _LINE * (number + 0.5)
        panel.front.append(text_from(box.left + _PADDING, y, line, NOTE, "ink", measure))
    panel.spots.append(Spot(kind, box, NO_ROW if mark.row is None else mark.row, uid=mark.note.uid))


def _side_by_side(centres: Sequence[float], widths: Sequence[float], room: float) -> list[float]:
    """The left edges of boxes in this order, each as near its centre as its neighbours and the room allow."""
    *before, total = accumulate((width + _GAP for width in widths), initial=0.0)
    # Where the row would start if each box had its way. Boxes that collide meet halfway.
    starts = [x - width / 2 - used for x, width, used in zip(centres, widths, before, strict=True)]
    pushed_right, pushed_left = accumulate(starts, max), list(accumulate(starts[::-1], min))[::-1]
    return [
        MARGIN + max(min((high + low) / 2 - MARGIN, room - total + _GAP), 0) + used
        for high, low, used in zip(pushed_right, pushed_left, before, strict=True)
    ]


class Band:
    def __init__(self, marks: Sequence[tuple[Mark, float | None]], width: float, measure: Measure) -> None:
        """Each mark comes with the x that it points at, if any. The others stand beyond the row."""
        self._measure, self._marks = measure, [mark for mark, _ in marks]
        self._placed: dict[int, tuple[Rect, list[str]]] = {}
        room = max(width - 2 * MARGIN, _WIDEST)
        centres = {at: x + mark.note.dx for at, (mark, x) in enumerate(marks) if x is not None}
        self._place_row(centres, room, _CLEARANCE, _WIDEST)
        for at, (mark, x) in enumerate(marks):
            if x is None:
                self._place_row({at: width / 2 + mark.note.dx}, room, self.height + 2, min(room, 2 * _WIDEST))

    def _place_row(self, centres: dict[int, float], room: float, top: float, widest: float) -> None:
        """The short notes take what they need, and the long ones share the rest."""
        sizes: dict[int, tuple[list[str], float, float]] = {}
        left_over = room + _GAP
        for at in sorted(centres, key=lambda at: self._measure(self._marks[at].text[:200], NOTE)):
            share = left_over / (len(centres) - len(sizes)) - _GAP
            sizes[at] = note_lines(self._marks[at].text, min(max(share, _NARROWEST), widest), self._measure)
            left_over -= sizes[at][1] + _GAP
        order = sorted(centres, key=centres.__getitem__)
        lefts = _side_by_side([centres[at] for at in order], [sizes[at][1] for at in order], room)
        for at, left in zip(order, lefts, strict=True):
            (lines, width, height), y = sizes[at], top + min(max(self._marks[at].note.dy, 0), _FARTHEST)
            self._placed[at] = Rect(left, y, left + width, y + height), lines

    @property
    def height(self) -> float:
        return max((box.bottom + 4 for box, _ in self._placed.values()), default=0)

    def draw(self, panel: Panel, edge: float, direction: int, targets: Sequence[Target | None]) -> None:
        """Draw the callouts from the tree's edge downwards (1) or upwards (-1)."""
        for at, (mark, target) in enumerate(zip(self._marks, targets, strict=True)):
            box, lines = self._placed[at]
            near, far = edge + direction * box.top, edge + direction * box.bottom
            if target:
                way = _way(panel, target, edge, direction)
                x = min(max(way[0][0], box.left + _PADDING), box.right - _PADDING)
                points = (x, near), (x, edge + direction * (_CLEARANCE - 4)), *way
                panel.back.append(Line(tuple(dict.fromkeys(points)), "note edge"))
                panel.front.append(Box(Rect.around(*way[-1], _DOT, _DOT), "note edge", None, _DOT / 2))
            bounds = Rect(box.left, min(near, far), box.right, max(near, far))
            draw_callout(
                panel, mark, bounds, lines, "callout" if direction > 0 else "callout above", self._measure
            )
            panel.width = max(panel.width, box.right + MARGIN)


def _way(panel: Panel, target: Target, edge: float, direction: int) -> list[Point]:
    """From the tree's edge to the target: past all labels and texts, and not along an arc."""
    turn = target.y + direction * 2
    top, bottom = sorted((turn, edge))
    boxes = (shape.bounds for shape in panel.front)
    taken = [(box.left - 2, box.right + 2) for box in boxes if box.top < bottom and top < box.bottom]
    texts = list(taken)
    for line in (shape for shape in panel.lines if isinstance(shape, Line) and shape.arrow):
        if line.bounds.top < bottom and top < line.bounds.bottom:
            taken += [(x - 7, x + 7) for x in (line.points[0][0], line.points[-1][0])]

    def cost(x: float) -> tuple[bool, bool, bool, float]:
        is_on_text, is_taken = (any(left < x < right for left, right in spans) for spans in (texts, taken))
        return is_on_text, not target.left <= x <= target.right, is_taken, abs(x - target.x)

    sides = (side for span in taken for side in span if MARGIN - 2 <= side <= panel.width - MARGIN + 2)
    x = min([target.x, *sides], key=cost)
    end = min(max(x, target.left), target.right)
    return [(x, edge), (x, target.y)] if x == end else [(x, edge), (x, turn), (end, turn), (end, target.y)]
