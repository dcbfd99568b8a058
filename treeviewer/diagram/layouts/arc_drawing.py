"""The shapes of the horizontal layouts: words on a line, with arcs above or below them."""

from collections.abc import Sequence

from treeviewer.base.records import replace
from treeviewer.diagram.arcs import (
    LABEL_HEIGHT,
    LEVEL,
    ArcPlan,
    PlacedArc,
    label_shapes,
    label_width,
    level_heights,
    name_shapes,
    shown,
)
from treeviewer.diagram.folding.boxes import count_shapes, fold_height, fold_shapes, has_only_dots
from treeviewer.diagram.layouts.callouts import Band, Target
from treeviewer.diagram.layouts.columns import (
    FOLD_GAP,
    MARGIN,
    Columns,
    cell_lines,
    in_line,
    word_colour,
    word_font,
)
from treeviewer.diagram.layouts.layout import HEADING, Settings, rows_of
from treeviewer.diagram.layouts.marks import cell_box, is_piece_in_focus
from treeviewer.diagram.sentence.cells import READING_AIDS
from treeviewer.diagram.sentence.view import NO_ROW, Bracket, Fold, Mark, SentenceView, Status, Tree, Word
from treeviewer.diagram.shapes import (
    CELL,
    LABEL,
    STRONG_CELL,
    TITLE,
    Box,
    Line,
    Measure,
    Panel,
    Rect,
    Shape,
    Spot,
    TreeHeading,
    text_at,
    text_from,
)
from treeviewer.diagram.theme import LOOKS, look_of

WORD_HEIGHT = 26
CELL_HEIGHT = 14
BRACKET = 21
ABOVE_ARCS = LABEL_HEIGHT / 2 + 4


def heading_shapes(heading: TreeHeading, x: float, y: float, measure: Measure) -> list[Shape]:
    name = text_from(x, y + HEADING / 2, heading.name, TITLE, "ink", measure)
    left = name.bounds.right + (10 if heading.name else 0)
    detail = text_from(left, y + HEADING / 2, heading.scores, LABEL, "soft", measure)
    return [text for text in (name, detail) if text.text]


class ArcDrawing:
    def __init__(self, view: SentenceView, settings: Settings) -> None:
        self.view, self.measure = view, (measure := settings.measure)
        self.rows, self.heading = rows_of(view, settings.rows), settings.heading
        self.marks = view.marks if settings.notes else ()
        plans = [ArcPlan(tree, measure) for tree in view.trees]
        self.columns = Columns(view, plans, self.rows, measure)
        self.centres = [[self.columns.centre(word) for word in tree.words] for tree in view.trees]
        margins = MARGIN, self.columns.width - MARGIN
        self.arcs = [
            plan.place(xs, self.columns.direction, margins)
            for plan, xs in zip(plans, self.centres, strict=True)
        ]
        self.levels = [level_heights(arcs, settings.level) for arcs in self.arcs]

    def panel(self) -> Panel:
        return Panel(self.columns.width)

    def arcs_height(self, tree: int) -> float:
        return self.levels[tree][-1] + ABOVE_ARCS

    def headroom(self, tree: int) -> float:
        """The height of a tree's arcs with their notes."""
        return self.arcs_height(tree) + self.above(tree).height

    def _tree_of(self, mark: Mark) -> int:
        return 0 if mark.note.side == "gold" else min(mark.system_tree, len(self.view.trees) - 1)

    def _arc_marks(self, tree: int) -> list[tuple[Mark, PlacedArc]]:
        words = self.view.trees[tree].words
        marks = [mark for mark in self.marks if mark.note.kind == "arc" and self._tree_of(mark) == tree]
        found = []
        for mark in marks:
            if arcs := [one for one in self.arcs[tree] if words[one.arc.dependent].row == mark.row]:
                chosen = (one for one in arcs if mark.note.system in one.arc.chosen_by)
                found.append((mark, next(chosen, arcs[-1])))
        return found

    def above(self, tree: int) -> Band:
        return Band(
            [(mark, placed.label_x) for mark, placed in self._arc_marks(tree)],
            self.columns.width,
            self.measure,
        )

    def _on_words(self, y: float) -> list[tuple[Mark, Target | None]]:
        """All notes but those on arcs that are drawn. Their leaders end at this height."""
        on_arcs = {mark.note.uid for tree in range(len(self.arcs)) for mark, _ in self._arc_marks(tree)}
        found: list[tuple[Mark, Target | None]] = []
        for mark in (mark for mark in self.marks if mark.text and mark.note.uid not in on_arcs):
            left, right = self.columns.extent(mark.start, mark.end)
            found.append((mark, None if mark.row is None else Target((left + right) / 2, y, left, right)))
        return found

    def _on_arc(self, tree: int, placed: PlacedArc, base: float, direction: int) -> Target:
        """Beside the label, or on its outer edge where the arc has no head."""
        y = base + direction * self.levels[tree][placed.level]
        if placed.arc.head is not None:
            left, right = sorted((placed.head_x, placed.dependent_x))
            return Target(placed.label_x, y, left, right)
        x, half = placed.label_x, label_width(placed.arc.text, placed.arc.status, self.measure) / 2 - 4
        return Target(x, y + direction * LABEL_HEIGHT / 2, x - half, x + half)

    def upright(self, panel: Panel, tree: int, headroom: float) -> None:
        top = panel.height
        base = top + self.heading + headroom
        self._arcs(panel, tree, base, -1)
        self._notes_above(panel, tree, base)
        shown_tree = self.view.trees[tree]
        self._highlights(panel, base)
        cells_end, y = self._words(panel, tree, base, range(len(shown_tree.words)))
        y = self._brackets(panel, tree, cells_end, y, shown_tree.brackets)
        y = self._band(
            panel, [one for one in self._on_words(cells_end + 3) if self._tree_of(one[0]) == tree], y
        )
        panel.height = y + 8
        panel.headings.append(
            TreeHeading(shown(shown_tree.name), self._subtitle(shown_tree), top, panel.height)
        )

    def _notes_above(self, panel: Panel, tree: int, base: float) -> None:
        targets = [self._on_arc(tree, placed, base, -1) for _, placed in self._arc_marks(tree)]
        self.above(tree).draw(panel, base - self.arcs_height(tree), -1, targets)

    def _band(self, panel: Panel, marks: Sequence[tuple[Mark, Target | None]], y: float) -> float:
        """Draw callouts under this height, and tell where they end."""
        places = [(mark, target.x if target else None) for mark, target in marks]
        band = Band(places, self.columns.width, self.measure)
        band.draw(panel, y + 4, 1, [target for _, target in marks])
        return y + (band.height + 4 if marks else 0)

    @staticmethod
    def _subtitle(tree: Tree) -> str:
        return tree.scores if tree.words else "This sentence is missing from the file"

    def mirrored(self, panel: Panel, remark: str) -> None:
        """One row of words, with the system's own tokens and cells under it where they differ."""
        gold, system = self.view.trees[:2]
        base = self.heading + self.arcs_height(0) + self.above(0).height
        self._arcs(panel, 0, base, -1)
        self._notes_above(panel, 0, base)
        self._highlights(panel, base)
        cells_end, y = self._words(panel, 0, base, range(len(gold.words)))
        y = self._brackets(panel, 0, cells_end, y, gold.brackets)
        stretches = {(word.start, word.end) for word in gold.words}
        own = [index for index, word in enumerate(system.words) if (word.start, word.end) not in stretches]
        _, y = self._words(panel, 1, y, own, only_differences=True)
        known = {self._identity(gold, bracket) for bracket in gold.brackets}
        y = (
            self._brackets(
                panel, 1, y, y, [b for b in system.brackets if self._identity(system, b) not in known]
            )
            + 3
        )
        self._breaks(panel, 1, y, y + self.arcs_height(1))
        self._arcs(panel, 1, y, 1)
        # The wide label of a head outside the picture bars the way to its word, so a leader ends on it.
        stubs = {system.words[one.arc.dependent].row: one for one in self.arcs[1] if one.arc.stub}
        marks = [
            (mark, self._on_arc(1, stubs[mark.row], y, 1) if mark.row in stubs else target)
            for mark, target in self._on_words(y)
            if self._tree_of(mark) < 2
        ]
        marks += [(mark, self._on_arc(1, arc, y, 1)) for mark, arc in self._arc_marks(1)]
        panel.height = self._band(panel, marks, y + self.arcs_height(1)) + 6
        name = shown(system.name)
        if self.heading:
            name = f"{gold.name} above, {name} below{remark}"
            panel.headings.append(TreeHeading(name, self._subtitle(system), 0, panel.height))
        else:
            panel.headings.append(TreeHeading(gold.name, "", max(base - 2 * LEVEL, 0), y))
            panel.headings.append(TreeHeading(name, self._subtitle(system), y, panel.height))

    @staticmethod
    def _identity(tree: Tree, bracket: Bracket) -> Bracket:
        return replace(bracket, members=tuple(tree.words[member].row for member in bracket.members))

    def _arcs(self, panel: Panel, tree: int, base: float, direction: int) -> None:
        words = self.view.trees[tree].words
        # Errors come last, so that they lie on top where arcs cross.
        for placed in sorted(self.arcs[tree], key=lambda one: (one.arc.status.is_error, not one.arc.pale)):
            arc, look = placed.arc, look_of(placed.arc.status, placed.arc.pale)
            y = base + direction * self.levels[tree][placed.level]
            ends = ((placed.dependent_x, y), (placed.dependent_x, base))
            points = ends if arc.head is None else ((placed.head_x, base), (placed.head_x, y), *ends)
            line = Line(points, look.colour, look.width, look.dash, arrow=True)
            if arc.on_path:
                panel.back.append(Line(points, "path", 9))
            panel.lines.append(line)
            bounds, shapes = label_shapes(placed.label_x, y, arc.text, arc.status, self.measure, arc.pale)
            panel.front += shapes + name_shapes(placed.label_x, y, arc, direction, self.measure)
            head_row = None if arc.head is None else words[arc.head].row
            row, name = words[arc.dependent].row, next(iter(arc.chosen_by), self.view.trees[tree].name)
            panel.spots.append(Spot("label", bounds, row, tree, head_row, line, tree_name=name))

    def _highlights(self, panel: Panel, base: float) -> None:
        for mark in self.marks:
            if mark.note.kind == "span":
                left, right = self.columns.extent(mark.start, mark.end)
                panel.back.insert(
                    0, Box(Rect(left, base, right, base + WORD_HEIGHT + 1), "highlight", "note edge", 6)
                )

    def _words(
        self, panel: Panel, tree: int, top: float, forms: Sequence[int], *, only_differences: bool = False
    ) -> tuple[float, float]:
        """Draw these words and the rows of cells; return where the cells end, and where the folds do too."""
        words, centres, folds_end = self.view.trees[tree].words, self.centres[tree], top
        for index in forms:
            if fold := words[index].fold:
                folds_end = max(folds_end, self._fold(panel, tree, index, fold, top + 2))
            else:
                self._word(panel, tree, words[index], centres[index], top + WORD_HEIGHT / 2 + 1)
        y, with_form = top + WORD_HEIGHT + 1 if forms else top, set(forms)
        for name in (*self.rows, "note"):
            lines, plain = 0, "head" if name == "note" else "ink" if name in READING_AIDS else "soft"
            is_own = not any(name in word.cells for word in self.view.trees[0].words)
            for index, (word, x) in enumerate(zip(words, centres, strict=True)):
                differs = name in word.differs
                cells = cell_lines(word, name) if differs or is_own or index in with_form else []
                lines = max(lines, len(cells))
                for number, cell in enumerate(cells):
                    font, colour = (STRONG_CELL, "label") if differs else (CELL, plain)
                    line = in_line(self.view, cell) if name == "lemma" else cell
                    is_judged = differs and name in self.view.judged
                    middle = y + CELL_HEIGHT * (number + 0.5)
                    text = text_at(x, middle, line, font, "paper" if is_judged else colour, self.measure)
                    panel.front.append(text)
                    if differs:
                        panel.lines.append(cell_box(text.bounds, is_judged))
            y += CELL_HEIGHT * lines
        if not only_differences:
            self._breaks(panel, tree, top - LEVEL, y)
        return y, max(y, folds_end)

    def _fold(self, panel: Panel, tree: int, index: int, fold: Fold, top: float) -> float:
        word = self.view.trees[tree].words[index]
        left, right = self.columns.extent(word.start, word.end)
        box = Rect(left + FOLD_GAP / 2, top, right - FOLD_GAP / 2, top + fold_height(len(fold.lines)))
        panel.front += fold_shapes(
            [in_line(self.view, line) for line in fold.lines], box, word.matched, self.measure
        )
        panel.spots.append(Spot("fold", box, NO_ROW, tree, columns=fold.columns))
        if fold.wrong and has_only_dots(fold):  # Above so narrow a box, the count would hide its arcs.
            count = count_shapes(fold.wrong, box.centre[0], box.bottom + 4, self.measure)
            panel.front += count
            return count[0].bounds.bottom
        if fold.wrong:
            has_arcs = any(arc.head == index for arc in self.view.trees[tree].arcs)
            is_roomy = self.levels[tree][-1] == 0 or self.levels[tree][1] >= LEVEL + 6
            x, y = box.right - 5 if has_arcs else box.centre[0], top - (10 if is_roomy else 3.5)
            panel.front += count_shapes(fold.wrong, x, y, self.measure)
        return box.bottom

    def _word(self, panel: Panel, tree: int, word: Word, x: float, y: float) -> None:
        colour = word_colour(word)
        text = text_at(x, y, in_line(self.view, shown(word.form)), word_font(word), colour, self.measure)
        bounds = text.bounds.grown(min(5, self.columns.gap / 2 - 0.5), 3)
        if word.row == self.view.selected:
            panel.back.append(Box(bounds, "selected", "note edge", 5))
        elif word.matched:
            panel.back.append(Box(bounds, "match", "label", 5))
        elif is_piece_in_focus(self.view, word):
            panel.back.append(Box(bounds, "path", "unaligned", 5))
        if word.status == Status.UNALIGNED:
            left, right = self.columns.extent(word.start, word.end)
            panel.lines.append(
                Line(
                    ((left + 3, bounds.bottom - 1), (right - 3, bounds.bottom - 1)), "unaligned", 1.2, (2, 2)
                )
            )
        panel.front.append(text)
        if word.row != NO_ROW:
            panel.spots.append(Spot("word", bounds, word.row, tree, tree_name=self.view.trees[tree].name))
        elif word.node:
            panel.spots.append(Spot("node", bounds, NO_ROW, tree, node=word.node))

    def _breaks(self, panel: Panel, tree: int, top: float, bottom: float) -> None:
        shown_tree = self.view.trees[tree]
        for index in shown_tree.breaks:
            x = self.columns.at(shown_tree.words[index].start)
            panel.lines += [
                Line(((x + side, top), (x + side, bottom)), "unaligned", 1.2) for side in (-1.5, 1.5)
            ]

    def _brackets(
        self, panel: Panel, tree: int, top: float, folds_end: float, brackets: Sequence[Bracket]
    ) -> float:
        """Brackets hang under the cells, unless one has to pass under a fold."""
        words = self.view.trees[tree].words
        folds = [word.start for word in words if word.fold]
        stretches = ([words[member].start for member in bracket.members] for bracket in brackets)
        top = folds_end if any(min(one) < fold < max(one) for one in stretches for fold in folds) else top
        placed: list[tuple[float, float, int]] = []
        for bracket in sorted(
            brackets, key=lambda b: (b.kind in ("role", "predicate"), max(b.members) - min(b.members))
        ):
            members = [words[member] for member in bracket.members]
            left, right = self.columns.extent(
                min(word.start for word in members), max(word.end for word in members)
            )
            left, right = left + 5, right - 5
            level = 1 + max(
                (lower for start, end, lower in placed if start < right and left < end), default=0
            )
            placed.append((left, right, level))
            y = top + BRACKET * level - 10
            colour = LOOKS[bracket.status].colour if bracket.status.is_error else "soft"
            dash = (3, 2) if bracket.kind == "mwe" else ()
            panel.lines.append(Line(((left, y - 7), (left, y), (right, y), (right, y - 7)), colour, 1, dash))
            first, last = min(word.start for word in members), max(word.start for word in members)
            if max(bracket.members) - min(bracket.members) >= len(members) or any(
                first < at < last for at in folds
            ):
                # With gaps, ticks show who belongs.
                panel.lines += [
                    Line(((x, y - 9), (x, y)), colour, 1.5) for x in map(self.columns.centre, members)
                ]
            bounds, shapes = label_shapes((left + right) / 2, y, bracket.label, bracket.status, self.measure)
            panel.front += shapes
            panel.spots.append(Spot("bracket", bounds, NO_ROW, tree))
        return max(top + BRACKET * max((level for _, _, level in placed), default=0), folds_end)
