"""The shapes of the vertical layout: its words, folds, notes and headings."""

from itertools import accumulate

from treeviewer.base.text import isolated, visible
from treeviewer.diagram.arcs import shown
from treeviewer.diagram.folding.boxes import count_shapes
from treeviewer.diagram.layouts.callouts import draw_callout, note_lines
from treeviewer.diagram.layouts.columns import MARGIN, cell_lines, in_line, word_colour, word_font
from treeviewer.diagram.layouts.layout import Settings, rows_of
from treeviewer.diagram.layouts.marks import is_piece_in_focus
from treeviewer.diagram.layouts.rows import Rows, WordRow
from treeviewer.diagram.layouts.vertical_side import CELL_LINE, ROW, VerticalSide
from treeviewer.diagram.sentence.view import NO_ROW, Mark, Status
from treeviewer.diagram.shapes import (
    CELL,
    LABEL,
    TITLE,
    Box,
    Line,
    Measure,
    Panel,
    Rect,
    Spot,
    in_language,
    text_at,
    text_from,
)

_GAP = 10
_LEAST_MIDDLE = 190  # Between the arcs of the two sides, where there are notes or folds.
_LEAST_CALLOUT = 110  # Between the brackets that pass it.


def _shortened(text: str, width: float, measure: Measure) -> str:
    """The text without as much of its middle as it takes, cut at spaces if it has them."""
    parts, joint = (text.split(), " ") if " " in text.strip() else (list(text), "")
    shortened = text if len(text) < 200 else "…" * 200
    for count in range(min(len(parts) - 1, 40), -1, -1):
        if measure(shortened, LABEL) <= width:
            break
        shortened = joint.join([*parts[: (count + 1) // 2], "…", *parts[len(parts) - count // 2 :]])
    return shortened


class RowDrawing:
    def __init__(self, table: Rows, settings: Settings) -> None:
        self.view = view = table.view
        self.cells = cells = rows_of(view, settings.rows)
        self.measure = measure = settings.measure
        self.rows, self.marks = table.rows, view.marks if settings.notes else ()
        self.widths = [
            0 if row.word.fold else measure(shown(row.word.form), word_font(row.word)) for row in self.rows
        ]
        self.sides = [
            VerticalSide(table, tree, cells, self._slack(tree), measure) for tree in range(len(view.trees))
        ]
        self._place_columns()
        # Narrow all sides alike, and then each alone, since a side is never narrower than its heading.
        for sides in (self.sides, *([side] for side in self.sides)):
            if (excess := self.width - settings.widest) > 0:
                for side in sides:
                    side.narrow(excess / len(sides) + 0.01)
                self._place_columns()
        self._place_rows()

    def _slack(self, tree: int) -> list[float]:
        widest, beside_words = max(self.widths, default=0), tree == 0 or (tree == 1 and not self.cells)
        return [
            (widest - width) / 2 if beside_words and row.word.status != Status.UNALIGNED else 0
            for row, width in zip(self.rows, self.widths, strict=True)
        ]

    def _heading(self, tree: int) -> tuple[str, str]:
        one = self.view.trees[tree]
        return shown(one.name), one.scores if one.words else "Missing from the file"

    def _place_columns(self) -> None:
        measure, sides = self.measure, self.sides
        room = [
            max(side.width, measure(name, TITLE), measure(scores, LABEL))
            for side, (name, scores) in zip(sides, map(self._heading, range(len(sides))), strict=True)
        ]
        words = max(self.widths, default=0)
        columns = [
            max(
                (
                    measure(line, CELL) + _GAP
                    for row in self.rows
                    for line in cell_lines(row.word_with(name), name)
                ),
                default=0,
            )
            for name in self.cells
        ]
        if any(mark.text for mark in self.marks) or any(row.word.fold for row in self.rows):
            words = max(words, _LEAST_MIDDLE - sum(columns) - sum(side.labels_end for side in sides[:2]))
        for at in (self._row_of(mark) for mark in self.marks if mark.text):
            words = max(words, _LEAST_CALLOUT - sum(columns) - sum(side.room_under(at) for side in sides[:2]))
        gold_edge = MARGIN + room[0]
        self.words = gold_edge + _GAP, gold_edge + _GAP + words
        self.cell_edges = list(accumulate(columns, initial=self.words[1] + _GAP))
        starts = list(accumulate((width + 2 * _GAP for width in room[1:]), initial=self.cell_edges[-1]))
        self.edges = [gold_edge, *starts[:-1]]
        self.width = starts[-1] - (2 * _GAP if len(sides) > 1 else _GAP) + MARGIN
        right = self.edges[1] + sides[1].labels_end if len(sides) > 1 else self.width - MARGIN
        self.middle = gold_edge - sides[0].labels_end, right

    def _place_rows(self) -> None:
        """A note gets room of its own under its word, between the arcs, and so needs no leader."""
        self.notes: dict[int, list[tuple[Mark, list[str], float, float]]] = {}
        for mark in (mark for mark in self.marks if mark.text):
            low, high = self._room_under(at := self._row_of(mark))
            lines, width, height = note_lines(mark.text, high - low - 4, self.measure)
            self.notes.setdefault(at, []).append((mark, lines, width, height))
        self.heights = [self._height(row) for row in self.rows]
        headings = [self._heading(tree) for tree in range(len(self.sides))]
        lines_above = max(sum(map(bool, heading)) for heading in headings)
        steps = (height + self._notes_height(at) for at, height in enumerate(self.heights))
        self.tops = list(accumulate(steps, initial=(8.0, 28.0, 44.0)[lines_above]))
        self.height = self.tops[-1] + self._notes_height(len(self.rows)) + 6

    def _row_of(self, mark: Mark) -> int:
        """The row under which its callout stands."""
        return (self._under(mark) or [len(self.rows)])[-1]

    def _room_under(self, at: int) -> tuple[float, float]:
        right = self.edges[1] + self.sides[1].room_under(at) if len(self.sides) > 1 else self.middle[1]
        return self.edges[0] - self.sides[0].room_under(at), right

    def _under(self, mark: Mark) -> list[int]:
        if mark.row is None:
            return []
        own = [
            at for at, row in enumerate(self.rows) if row.word.row == mark.row and mark.note.kind != "span"
        ]
        return own or [
            at for at, row in enumerate(self.rows) if row.word.start < mark.end and mark.start < row.word.end
        ]

    def _notes_height(self, at: int) -> float:
        return sum(height + 8 for *_, height in self.notes.get(at, ()))

    def _height(self, row: WordRow) -> float:
        lines = [len(cell_lines(row.word_with(name), name)) for name in self.cells]
        lines += [len(side.differing(row)) for side in self.sides]
        return max(row.lines * ROW, ROW + (max(lines) - 1) * CELL_LINE)

    def panel(self) -> Panel:
        panel = Panel(self.width, self.height)
        for mark in self.marks:
            if mark.note.kind == "span" and (under := self._under(mark)):
                bottom = self.tops[under[-1]] + self.heights[under[-1]]
                x, half = sum(self.words) / 2, max(self.widths[at] for at in under) / 2 + 7
                box = Rect(x - half, self.tops[under[0]], x + half, bottom)
                panel.back.append(Box(box, "highlight", "note edge", 6))
        for at, row in enumerate(self.rows):
            (self._fold if row.word.fold else self._word)(panel, row, self.tops[at])
        for side, edge in zip(self.sides, self.edges, strict=True):
            side.draw(panel, edge, self.tops)
            self._draw_heading(panel, side, edge)
        for at in self.notes:
            self._notes(panel, at)
        # Last, so that a word, a label or a note is hit before its row.
        for row, top, height in zip(self.rows, self.tops, self.heights, strict=False):
            if row.word.row != NO_ROW:
                band = Rect(MARGIN / 2, top, self.width - MARGIN / 2, top + height)
                panel.spots.append(Spot("row", band, row.word.row))
        panel.front = in_language(panel.front, self.view.cjk_language)
        return panel

    def _draw_heading(self, panel: Panel, side: VerticalSide, edge: float) -> None:
        """Over the meeting of labels and arcs, as far as it stays on its own side."""
        name, scores = self._heading(side.tree)
        half = max(self.measure(name, TITLE), self.measure(scores, LABEL)) / 2
        x = edge + side.outwards * max(min(side.labels_end, side.width - half), half)
        if name:
            panel.front.append(text_at(x, 14, name, TITLE, "ink", self.measure))
        if scores:
            panel.front.append(text_at(x, 31 if name else 14, scores, LABEL, "soft", self.measure))
        if side.tree > 1:
            panel.back.append(Line(((edge - _GAP, 8), (edge - _GAP, self.tops[-1])), "rule"))

    def _word(self, panel: Panel, row: WordRow, top: float) -> None:
        word, y = row.word, top + ROW / 2
        colour = word_colour(word)
        form, font = in_line(self.view, shown(word.form)), word_font(word)
        x, half = sum(self.words) / 2, self.measure(form, font) / 2
        if word.status == Status.UNALIGNED:  # It keeps to the side of the file that has it.
            x = self.words[0] + half if row.words[0] else self.words[1] - half
            panel.lines.append(Line(((x - half, y + 9), (x + half, y + 9)), "unaligned", 1.2, (2, 2)))
        text = text_at(x, y, form, font, colour, self.measure)
        bounds = text.bounds.grown(5, 1.5)
        if any(one and one.matched for one in row.words):
            panel.back.append(Box(bounds, "match", "label", 5))
        elif is_piece_in_focus(self.view, word):
            panel.back.append(Box(bounds, "path", "unaligned", 5))
        panel.front.append(text)
        if word.row != NO_ROW:
            panel.spots.append(Spot("word", bounds, word.row, 0 if row.words[0] else 1))
        elif word.node:
            panel.spots.append(Spot("node", bounds, NO_ROW, node=word.node))
        for name, left in zip(self.cells, self.cell_edges, strict=False):
            for number, cell in enumerate(cell_lines(row.word_with(name), name)):
                line = in_line(self.view, cell) if name == "lemma" else cell
                panel.front.append(text_from(left, y + number * CELL_LINE, line, CELL, "soft", self.measure))

    def _fold(self, panel: Panel, row: WordRow, top: float) -> None:
        """A grey bar with the start and the end of its text, and a count of its wrong words."""
        box, y = Rect(self.middle[0], top + 2, self.middle[1], top + ROW - 2), top + ROW / 2
        panel.back.append(Box(box, "match" if row.word.matched else "fold", None, 5))
        room = box.right - box.left - 16
        if row.wrong_inside:
            panel.front += count_shapes(row.wrong_inside, box.right - 17, y, self.measure)
            room -= 48
        text = _shortened(visible(row.word.form), room, self.measure)
        text = isolated(text) if self.view.right_to_left else text
        panel.front.append(text_at(box.centre[0], y, text, LABEL, "soft", self.measure))
        panel.spots.append(
            Spot("fold", box, NO_ROW, columns=range(int(row.word.start), int(row.word.end) + 1))
        )

    def _notes(self, panel: Panel, at: int) -> None:
        on_word = at < len(self.rows)
        y, (low, high) = self.tops[at] + (self.heights[at] if on_word else 0), self._room_under(at)
        for mark, lines, width, height in self.notes[at]:
            x = sum(self.words) / 2
            if mark.note.kind == "arc":
                tree = 0 if mark.note.side == "gold" else min(mark.system_tree, len(self.sides) - 1)
                x = self.edges[tree] + self.sides[tree].outwards * (self.sides[tree].labels_end - 14)
            left = max(min(x - width / 2 + mark.note.dx, high - width), low)
            box = Rect(left, y + 5, left + width, y + 5 + height)
            if on_word and not low <= x <= high:  # The label lies beyond a bracket or another system's arcs.
                start = box.left if x < low else box.right, box.top + 8
                panel.back.append(Line((start, (x, box.top + 8), (x, y - 2)), "note edge"))
            elif on_word:
                foot = min(max(x, box.left + 6), box.right - 6)
                panel.back.append(Line(((foot, box.top), (foot, y - 2)), "note edge"))
            draw_callout(panel, mark, box, lines, "callout", self.measure)
            y = box.bottom + 3
