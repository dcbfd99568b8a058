"""The vertical layout in box characters. Its marks need no colour, and it needs no Qt."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate

from rich.cells import cell_len
from rich.text import Text

from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.base.terminal import for_terminal, wrapped
from treeviewer.diagram.arcs import shown
from treeviewer.diagram.box_drawing import Pen, Stroke, draw_arcs
from treeviewer.diagram.folding.boxes import Folding
from treeviewer.diagram.layouts.layout import rows_of
from treeviewer.diagram.layouts.registry import VERTICAL
from treeviewer.diagram.layouts.rows import Rows, WordRow, lanes
from treeviewer.diagram.legend import entries
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.sentence.view import NO_ROW, Arc, SentenceView, Status
from treeviewer.diagram.shapes import estimated_width
from treeviewer.workspace.sides import Sides

# The marks around a label, and the pen. The terminal's own colours suit its background, light or dark.
_LOOKS = {
    Status.CORRECT: ("{}", Pen(False, False, "dim")),
    Status.UNSCORED: ("{}", Pen(False, True, "dim italic")),
    Status.MISSED: ("({})", Pen(True, False, "green")),
    Status.HEAD: ("[{}]", Pen(True, True, "red")),
    Status.LABEL: ("<{}>", Pen(True, False, "blue")),
    Status.UNALIGNED: ("{{{}}}", Pen(False, True, "magenta")),
}

Column = list[Text]


def _text(text: str, style: str = "") -> Text:
    return Text(for_terminal(text), style)


def _label(text: str, status: Status, pale: bool = False) -> Text:
    marks, pen = _LOOKS[status]
    weight = "" if not status.is_error else " dim" if pale else " bold"
    return Text(marks.format(for_terminal(shown(text))), pen.style + weight)


def _pen(arc: Arc) -> Pen:
    pen = _LOOKS[arc.status][1]
    if arc.on_path and not arc.status.is_error:
        return Pen(True, False, "cyan")
    return replace(pen, heavy=False, style=f"{pen.style} dim") if arc.pale else pen


def _padded(column: Column, align: str = "left") -> Column:
    """By the terminal's columns, of which a Han character takes two and a vowel mark none."""
    sizes = [cell_len(cell.plain) for cell in column]
    width = max(sizes, default=0)
    gaps = (" " * (width - size) for size in sizes)
    return [
        Text.assemble(*((gap, cell) if align == "right" else (cell, gap)))
        for cell, gap in zip(column, gaps, strict=True)
    ]


def _joined(columns: Sequence[Column], gap: str = " ") -> Column:
    filled = [column for column in columns if any(cell.plain.strip() for cell in column)] or columns[:1]
    return [Text(gap).join(cells) for cells in zip(*filled, strict=True)]


class _Picture:
    def __init__(self, table: Rows, cells: Sequence[str], step: int) -> None:
        self.table, self.view, self.cells, self.step = table, table.view, cells, step
        self.first = [0, *accumulate(row.lines for row in table.rows)]

    def _column(self, cells: Sequence[Text], align: str = "left") -> Column:
        """From a cell for each row."""
        column = [Text() for _ in range(self.first[-1])]
        for line, cell in zip(self.first, cells, strict=False):
            column[line] = cell
        return _padded(column, align)

    def lines(self) -> list[Text]:
        rows = self.table.rows
        words = [
            self._column([self._pointer(row) for row in rows]),
            self._column([Text(self._id(row), "dim") for row in rows], "right"),
            self._column([self._word(row) for row in rows]),
            *(self._column([self._cell(row, name) for row in rows]) for name in self.cells),
            *self._brackets(0),
        ]
        sides = [self._side(tree) for tree in range(len(self.view.trees))]
        return _joined([sides[0], _padded([Text(), Text(), *_joined(words)]), *sides[1:]], "  ")

    def _pointer(self, row: WordRow) -> Text:
        if row.word.row == NO_ROW:
            return Text()
        if row.word.row == self.view.selected:
            return Text("»", "bold")
        if self.view.selected is not None and self._in_focus(row):
            return Text("•", "bold")
        return Text("=" if any(word and word.matched for word in row.words) else "")

    def _in_focus(self, row: WordRow) -> bool:
        chosen = next((one for one in self.table.rows if one.word.row == self.view.selected), row)
        return chosen.word.mistake is not None and row.word.mistake == chosen.word.mistake

    @staticmethod
    def _id(row: WordRow) -> str:
        return str(math.ceil(row.word.end)) if row.words[0] and row.word.row != NO_ROW else ""

    def _word(self, row: WordRow) -> Text:
        word = row.word
        if word.fold:
            # A system that splits words can have more errors in a fold than the gold has words.
            noun = self.view.sides.say("Error").lower()
            errors = f", {counted(row.wrong_inside, noun)}" if row.wrong_inside else ""
            return Text(f"⋮ {counted(len(word.fold.columns), 'word')}{errors}", "dim italic")
        style = "magenta" if word.status == Status.UNALIGNED else "bold" if row.is_wrong else ""
        text = _text(shown(word.form), f"{style} reverse" if word.row == self.view.selected else style)
        return Text.assemble(("+ ", "magenta"), text) if not row.words[0] else text

    @staticmethod
    def _cell(row: WordRow, name: str) -> Text:
        value = row.word_with(name).cells.get(name, "_")
        return _text("" if value == "_" else shown(value), "dim")

    def _side(self, tree: int) -> Column:
        rows, place, count = self.table.rows, self.table.place[tree], self.first[-1]
        labels, strokes = [Text() for _ in range(count)], []
        for at, row in enumerate(rows):
            for line, arc in enumerate(row.arcs[tree], self.first[at]):
                labels[line] = _label(arc.text, arc.status, arc.pale)
                head = None if arc.head is None else self.first[place[arc.head]]
                strokes.append(Stroke(line, head, _pen(arc), bool(arc.stub)))
        arcs = [Text.assemble(*line) for line in draw_arcs(strokes, count, left=not tree, step=self.step)]
        if tree:
            for line, row in zip(self.first, rows, strict=False):
                labels[line] = Text.assemble(*self._remarks(row, tree), labels[line])
        parts = [*self._brackets(tree), _padded(labels, "right"), arcs] if tree else [arcs, _padded(labels)]
        one = self.view.trees[tree]
        detail = one.scores if one.words else "Missing from the file"
        return _padded([_text(shown(one.name), "bold"), Text(detail, "dim"), *_joined(parts)])

    def _remarks(self, row: WordRow, tree: int) -> Iterator[Text]:
        word, own = row.words[tree], self.view.trees[tree]
        if word and any(own.words[index] is word for index in own.breaks):
            yield Text("‖ ", "magenta")
        for name in self.cells:
            if word and name in word.differs:
                yield Text(f"≠{for_terminal(shown(word.cells[name]))} ", "blue")

    def _brackets(self, tree: int) -> list[Column]:
        brackets = [one for one in self.table.brackets(tree) if self.table.says_more(tree, one)]
        levels = lanes([(bracket.members[0], bracket.members[-1]) for bracket in brackets])
        columns = [[Text() for _ in self.table.rows] for _ in range(max(levels, default=0))]
        for bracket, level in zip(brackets, levels, strict=True):
            first, last, column = bracket.members[0], bracket.members[-1], columns[level - 1]
            for at in range(first + 1, last + 1):
                column[at] = Text("┘" if at == last else "┤" if at in bracket.members else "│", "dim")
            start = Text("┐" if last > first else "", "dim")
            column[first] = Text.assemble(start, _label(bracket.label, bracket.status))
        return [self._column(column) for column in columns]


def _fitted(
    view: SentenceView, options: FigureOptions, width: int | None, height: int | None
) -> Iterator[Text]:
    """Too wide a picture gets narrower lanes, and then is split into one for each system."""
    table, cells = Rows(view), rows_of(view, options.style.rows)
    if height is not None:
        kept = table.words_that_fit([row.lines for row in table.rows], 1, height)
        table = Rows(Folding.of_rows(view, kept).applied(view, estimated_width))
    for step in (2, 1):
        lines = _Picture(table, cells, step).lines()
        for line in lines:
            line.rstrip()
        if width is None or max(cell_len(line.plain) for line in lines) <= width:
            break
    else:
        if len(view.trees) > 2:
            for number, tree in enumerate(view.trees[1:]):
                if number:
                    yield Text()
                yield from _fitted(replace(view, trees=(view.trees[0], tree)), options, width, height)
            return
    yield from (line for line in lines if line.plain)


def paragraph(text: str, width: int | None, style: str = "") -> list[Text]:
    return [Text(line, style) for line in wrapped(for_terminal(text, isolate=False), width)]


def legend_lines(views: Sequence[SentenceView], width: int | None) -> list[Text]:
    found = {status for view in views for _, status, _ in entries(view)}
    marks = [
        _label(for_terminal(views[0].sides.say(status.value), isolate=False), status)
        for status in Status
        if status in found and status.is_error
    ]
    trees = [tree for view in views for tree in view.trees]
    words = [word for tree in trees for word in tree.words]
    others = {
        "╌ not scored": Status.UNSCORED in found,
        "» the word": any(view.selected is not None for view in views),
        (views[0].sides if views else Sides()).say("• its mistake"): any(
            word.mistake is not None and not word.pale and view.selected not in (None, word.row)
            for view in views
            for word in view.trees[0].words
        ),
        "= matches the query": any(word.matched for word in words),
        "‖ system's sentence break": any(tree.breaks for tree in trees),
    }
    lines: list[Text] = []
    for entry in (*marks, *(Text(text, "dim") for text, is_used in others.items() if is_used)):
        if lines and (width is None or len(lines[-1]) + 2 + len(entry) <= width):
            lines[-1] = Text.assemble(lines[-1], "  ", entry)
        else:
            lines.append(entry)
    return lines


def as_lines(
    view: SentenceView, options: FigureOptions, width: int | None = None, height: int | None = None
) -> list[Text]:
    """The figure. A height is for one with no crop: it is folded until its words take no more lines."""
    view = replace(options, style=replace(options.style, layout=VERTICAL.name)).cropped(view)
    lines, below = list(_fitted(view, options, width, height)), list[Text]()
    forms = {word.row: word.form for word in view.trees[0].words}
    for mark in view.marks if options.style.notes else ():
        first, last = math.ceil(mark.start), math.ceil(mark.end)
        where = (
            f"words {first} to {last}" if last > first else f"word {last}, “{forms.get(mark.row or 0, '')}”"
        )
        on = "the sentence" if mark.row is None else where
        below += paragraph(
            f"Note on {on}: {mark.text}" if mark.text else f"Highlighted: {on}", width, "yellow"
        )
    if options.legend:
        below += legend_lines([view], width)
    if caption := view.caption if options.caption is None else options.caption:
        below += paragraph(caption, width)
    if footer := options.footer(view):
        below += paragraph(footer, width, "dim")
    return [*lines, Text(), *below] if below else lines
