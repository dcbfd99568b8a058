"""One tree of the vertical layout: its labels on their words' rows, and its arcs in lanes beyond them."""

from collections.abc import Sequence
from itertools import accumulate

from treeviewer.diagram.arcs import label_shapes, label_width, shown
from treeviewer.diagram.layouts.columns import cell_lines
from treeviewer.diagram.layouts.marks import cell_box
from treeviewer.diagram.layouts.rows import Rows, WordRow, lanes
from treeviewer.diagram.sentence.view import NO_ROW, Arc, Bracket
from treeviewer.diagram.shapes import STRONG_CELL, Box, Line, Measure, Panel, Point, Rect, Spot, text_at
from treeviewer.diagram.theme import look_of

ROW = 23
CELL_LINE = 14
_GAP = 8
_ARROW = 8  # The straight piece before the first lane.
_LANE = (6.0, 10.0)
_ALL_LANES = 84
_NARROWEST_LANE = 4.0
_PORT = 6  # How far from the middle of its head's row an arc leaves.


class VerticalSide:
    """Distances are measured outwards from the words: to the left for the gold, and else to the right."""

    def __init__(
        self, rows: Rows, tree: int, cells: Sequence[str], slack: Sequence[float], measure: Measure
    ) -> None:
        """`slack` is how far a label may reach in on each row, where the word is shorter than the longest."""
        self.rows, self.tree, self.cells, self.measure = rows, tree, cells, measure
        self.outwards = 1 if tree else -1
        self._plan_arcs()
        self.brackets = rows.brackets(tree)
        self.bracket_edges = [0.0] * len(self.brackets)
        taken = [-room for room in slack]
        spans = [range(bracket.members[0], bracket.members[-1] + 1) for bracket in self.brackets]
        for index in sorted(range(len(spans)), key=lambda index: len(spans[index])):
            self.bracket_edges[index] = edge = max(taken[at] for at in spans[index])
            for at in spans[index]:
                taken[at] = edge + self._bracket_width(self.brackets[index]) + _GAP / 2
        needs = (self._cells_width(row) + self._labels_width(row) for row in rows.rows)
        self.labels_end = max([0, *(start + need for start, need in zip(taken, needs, strict=True))])
        self._count = max(self.lanes, default=0) + 1  # The last lane is the root's.
        self.lane = min(max(_ALL_LANES / self._count, _LANE[0]), _LANE[1])

    @property
    def width(self) -> float:
        return self.labels_end + _ARROW + self._count * self.lane

    def narrow(self, by: float) -> None:
        """As far as the lanes can still be told apart."""
        self.lane = max(self.lane - by / self._count, _NARROWEST_LANE)

    def room_under(self, at: int) -> float:
        """How far a callout under this row may reach: to the arcs, or to a bracket that passes it."""
        brackets = zip(self.brackets, self.bracket_edges, strict=True)
        passing = (edge for bracket, edge in brackets if bracket.members[0] <= at < bracket.members[-1])
        return min([self.labels_end, *passing])

    def _plan_arcs(self) -> None:
        """Each line of a row has three ports: an arc arrives at the middle one, and leaves by another."""
        rows, place = self.rows.rows, self.rows.place[self.tree]
        first = [0, *accumulate(3 * row.lines for row in rows)]
        self.arcs = [
            (at, line, arc) for at, row in enumerate(rows) for line, arc in enumerate(row.arcs[self.tree])
        ]
        spans = []
        for at, line, arc in self.arcs:
            end = first[at] + 3 * line + 1
            head = at if arc.head is None else place[arc.head]
            start = end if head == at else first[head] if head > at else first[head + 1] - 1
            spans.append((min(start, end), max(start, end)))
        joined = [index for index, (first_port, last_port) in enumerate(spans) if first_port != last_port]
        self.lanes = lanes(spans, sorted(joined, key=lambda i: spans[i][1] - spans[i][0]) or None)

    def differing(self, row: WordRow) -> list[tuple[str, str]]:
        """The lines of the cells that are not the gold's, each with its cell's name."""
        if (word := row.words[self.tree]) is None:
            return []
        return [
            (name, line) for name in self.cells if name in word.differs for line in cell_lines(word, name)
        ]

    def _cells_width(self, row: WordRow) -> float:
        return max((self.measure(line, STRONG_CELL) + _GAP for _, line in self.differing(row)), default=0)

    def _labels_width(self, row: WordRow) -> float:
        return max(
            (label_width(arc.text, arc.status, self.measure) for arc in row.arcs[self.tree]), default=0
        )

    def _bracket_width(self, bracket: Bracket) -> float:
        named = self.rows.says_more(self.tree, bracket)
        return 5 + (label_width(bracket.label, bracket.status, self.measure) + 2 if named else 0)

    def draw(self, panel: Panel, edge: float, tops: Sequence[float]) -> None:
        def x(distance: float) -> float:
            return edge + self.outwards * distance

        # Errors come last, so that they lie on top where arcs share a way.
        for (at, line, arc), lane in sorted(
            zip(self.arcs, self.lanes, strict=True),
            key=lambda item: (item[0][2].status.is_error, not item[0][2].pale),
        ):
            y, width = tops[at] + ROW * (line + 0.5), label_width(arc.text, arc.status, self.measure)
            bounds, shapes = label_shapes(
                x(self.labels_end - width / 2), y, arc.text, arc.status, self.measure, arc.pale
            )
            # A box of paper would cut the band of the selected row, and no line runs behind a label here.
            panel.front += shapes if arc.status.is_error else shapes[1:]
            points = tuple((x(out), down) for out, down in self._way(arc, at, y, lane, tops))
            self._arc(panel, arc, points, bounds)
        for row, top in zip(self.rows.rows, tops, strict=False):
            end = self.labels_end - self._labels_width(row) - _GAP
            for number, (name, cell) in enumerate(self.differing(row)):
                middle = x(end - self.measure(cell, STRONG_CELL) / 2), top + ROW / 2 + number * CELL_LINE
                self._cell(panel, cell, middle, name in self.rows.view.judged)
        for bracket, start in zip(self.brackets, self.bracket_edges, strict=True):
            self._bracket(panel, bracket, x(start), tops)
        for word in self.rows.view.trees[self.tree].breaks:
            y = tops[self.rows.place[self.tree][word]]
            panel.lines += [
                Line(((x(0), y + side), (x(self.labels_end), y + side)), "unaligned", 1.2)
                for side in (-1.2, 1.2)
            ]

    def _cell(self, panel: Panel, cell: str, middle: Point, is_error: bool) -> None:
        text = text_at(*middle, cell, STRONG_CELL, "paper" if is_error else "label", self.measure)
        panel.lines.append(cell_box(text.bounds, is_error))
        panel.front.append(text)

    def _way(self, arc: Arc, at: int, y: float, lane: int, tops: Sequence[float]) -> list[Point]:
        tip = self.labels_end + 1.5
        head = at if arc.head is None else self.rows.place[self.tree][arc.head]
        if head == at:
            return [(tip + _ARROW + self.lane / 2 if arc.stub else self.width, y), (tip, y)]
        middle = tops[head] + ROW / 2
        start = middle - _PORT if head > at else middle + ROW * (self.rows.rows[head].lines - 1) + _PORT
        out = self.labels_end + _ARROW + lane * self.lane
        return [(tip + 1, start), (out, start), (out, y), (tip, y)]

    def _arc(self, panel: Panel, arc: Arc, points: tuple[Point, ...], label: Rect) -> None:
        look, words = look_of(arc.status, arc.pale), self.rows.view.trees[self.tree].words
        line = Line(points, look.colour, min(look.width, 2), look.dash, arrow=True)
        if arc.on_path:
            panel.back.append(Line(points, "path", 7))
        panel.lines.append(line)
        head_row = None if arc.head is None else words[arc.head].row
        row, name = words[arc.dependent].row, self.rows.view.trees[self.tree].name
        panel.spots.append(Spot("label", label, row, self.tree, head_row, line, tree_name=name))

    def _bracket(self, panel: Panel, bracket: Bracket, edge: float, tops: Sequence[float]) -> None:
        ys = [tops[member] + ROW / 2 for member in bracket.members]
        spine = edge + self.outwards * 5
        colour = look_of(bracket.status).colour if bracket.status.is_error else "soft"
        if len(ys) > 1:
            top, bottom, dash = ys[0] - 7, ys[-1] + 7, (3, 2) if bracket.kind == "mwe" else ()
            panel.lines.append(
                Line(((edge, top), (spine, top), (spine, bottom), (edge, bottom)), colour, 1, dash)
            )
            if bracket.members[-1] - bracket.members[0] >= len(ys):  # With gaps, ticks show who belongs.
                panel.lines += [Line(((edge, y), (spine, y)), colour, 1.5) for y in ys]
        if self.rows.says_more(self.tree, bracket):
            text, status = shown(bracket.label), bracket.status
            x = spine + self.outwards * (label_width(text, status, self.measure) / 2 + 2)
            y = (ys[0] + ys[1]) / 2 if len(ys) > 1 and ys[1] - ys[0] <= ROW else ys[0]
            bounds, shapes = label_shapes(x, y, text, status, self.measure)
            if (
                bracket.kind in ("role", "predicate") and not status.is_error
            ):  # Else it would read as a relation.
                panel.back.append(Box(bounds, "path"))
            panel.front += shapes if status.is_error else shapes[1:]
            panel.spots.append(Spot("bracket", bounds, NO_ROW, self.tree))
