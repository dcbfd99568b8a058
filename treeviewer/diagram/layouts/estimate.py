"""The size that a horizontal folding would have, estimated without laying it out.

On French sentences, fitting takes 6 ms (at most 14) with it, and 80 ms (at most 240) without.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from msgspec import Struct

from treeviewer.diagram.arcs import label_width
from treeviewer.diagram.folding.boxes import Folding, FoldTexts, fold_height, is_in_focus
from treeviewer.diagram.folding.priorities import Priorities
from treeviewer.diagram.layouts.arc_drawing import ABOVE_ARCS, BRACKET, CELL_HEIGHT, WORD_HEIGHT
from treeviewer.diagram.layouts.columns import FOLD_GAP, GAP, LEAST_ANCHOR, MARGIN, TIGHT_GAP, word_width
from treeviewer.diagram.layouts.layout import Settings, rows_of
from treeviewer.diagram.sentence.view import Status

_MOST_IDLE = 4  # More words are wider than their fold.
_BESIDE_LABEL = 8  # About how far its ends are off their words' centres.


class _Arc(Struct, frozen=True):
    tree: int
    head: int | None
    room: float
    is_in_focus: bool


class Estimate:
    def __init__(self, priorities: Priorities, settings: Settings, *, only_differences: bool) -> None:
        self._priorities, self._heading, self._measure = priorities, settings.heading, settings.measure
        view = priorities.view
        self.texts, self._rows = FoldTexts(view, settings.measure), rows_of(view, settings.rows)
        self._words: list[list[tuple[int, int]]] = [[] for _ in range(priorities.size)]
        self._arcs: list[list[tuple[int, int]]] = [[] for _ in range(priorities.size)]
        for number, (tree, columns) in enumerate(zip(view.trees, priorities.columns, strict=True)):
            for at, own in enumerate(columns):
                for column in own:
                    self._words[column].append((number, at))
            for at, arc in enumerate(tree.arcs):
                if arc.status != Status.CORRECT or not number or not only_differences:
                    self._arcs[columns[arc.dependent].start].append((number, at))
        wrong = {
            columns[arc.dependent].start
            for tree, columns in zip(view.trees, priorities.columns, strict=True)
            for arc in tree.arcs
            if arc.status.is_error
        }
        self._wrong_before = list(
            accumulate((column in wrong for column in range(priorities.size)), initial=0)
        )
        self._known: dict[int, tuple[float, int, list[_Arc]]] = {}

    def _column(self, column: int) -> tuple[float, int, list[_Arc]]:
        """Its width, its lines of cells and the arcs that end on it."""
        if column not in self._known:
            trees, columns = self._priorities.view.trees, self._priorities.columns
            widths, lines, arcs = [0.0] * len(trees), 0, []
            for tree, at in self._words[column]:
                word = trees[tree].words[at]
                widths[tree] += word_width(word, self._rows, self._measure, 0) / len(columns[tree][at])
                lines = max(
                    lines,
                    len(self._rows)
                    + (word.cells.get("feats", "").count("|") if "feats" in self._rows else 0),
                )
            for tree, at in self._arcs[column]:
                arc = trees[tree].arcs[at]
                head = None if arc.head is None else columns[tree][arc.head].start
                room = label_width(arc.text, arc.status, self._measure) + _BESIDE_LABEL
                arcs.append(_Arc(tree, head, room, is_in_focus(self._priorities.view, trees[tree], arc)))
            self._known[column] = max(widths), lines, arcs
        return self._known[column]

    def _runs(self, kept: frozenset[int]) -> Iterator[tuple[int, int, bool]]:
        """Each kept word and each fold: its first column, the next one's, and whether it is a fold."""
        reached = 0
        for column in sorted(kept):
            if reached < column:
                yield reached, column, True
            yield column, (reached := column + 1), False
        if reached < self._priorities.size:
            yield reached, self._priorities.size, True

    def _fold(self, start: int, stop: int, folding: Folding, heads: set[int | None]) -> tuple[float, int]:
        """Its width and its lines. Where arcs start on its text, its count of errors stands beside them."""
        lines, width = self.texts.wrapped(start, stop, folding.width, folding.lines)
        has_count = self._wrong_before[start] < self._wrong_before[stop]
        is_anchor = has_count and folding.width > 0 and not heads.isdisjoint(range(start, stop))
        return max(width + FOLD_GAP, LEAST_ANCHOR * is_anchor), len(lines)

    def _heads(self, kept: frozenset[int], folding: Folding) -> set[int | None]:
        arcs = (arc for column in kept for arc in self._column(column)[2])
        return {arc.head for arc in arcs if folding.all_arcs or arc.is_in_focus}

    def without_idle_folds(self, kept: frozenset[int], folding: Folding) -> frozenset[int]:
        """With the words that take no more room than their fold would."""
        heads = self._heads(kept, folding)
        idle = [
            range(start, stop)
            for start, stop, is_fold in self._runs(kept)
            if is_fold
            and stop - start <= _MOST_IDLE
            and sum(self._column(column)[0] + TIGHT_GAP for column in range(start, stop))
            <= self._fold(start, stop, folding, heads)[0]
        ]
        return self.without_idle_folds(kept.union(*idle), folding) if idle else kept

    def size(self, kept: frozenset[int], folding: Folding, limit: float) -> tuple[float, list[int], float]:
        """The width; and if that is within the limit, each tree's levels and a tree's height without arcs."""
        widths, place, block = list[float](), list[int](), 0.0
        gap, heads = TIGHT_GAP if folding.is_tight else GAP, self._heads(kept, folding)
        for start, stop, is_fold in self._runs(kept):
            place += [len(widths)] * (stop - start)
            if is_fold:
                width, lines = self._fold(start, stop, folding, heads)
                block = max(block, fold_height(lines) + 2)
            else:
                width, cells, _ = self._column(start)
                width, block = width + gap, max(block, WORD_HEIGHT + 1 + CELL_HEIGHT * cells)
            widths.append(width)
        if sum(widths) + 2 * MARGIN > limit:
            return sum(widths) + 2 * MARGIN, [], 0
        spans: list[list[tuple[int, int]]] = [[] for _ in self._priorities.view.trees]
        pushes = defaultdict(list)
        for column in kept:
            own = place[column]
            for arc in self._known[column][2]:
                if not (folding.all_arcs or arc.is_in_focus):
                    continue
                if arc.head is None:
                    spans[arc.tree].append((own, own))
                elif place[arc.head] != own:
                    first, second = sorted((own, place[arc.head]))
                    spans[arc.tree].append((first, second))
                    pushes[second].append((first, arc.room + gap))
        centres, x = list[float](), 0.0
        for at, width in enumerate(widths):
            centres.append(max([x + width / 2, *(centres[first] + room for first, room in pushes[at])]))
            x = centres[-1] + width / 2
        if x + 2 * MARGIN > limit:
            return x + 2 * MARGIN, [], 0
        levels = [_levels(one, len(widths)) for one in spans]
        return (
            x + 2 * MARGIN,
            levels,
            self._heading + ABOVE_ARCS + block + BRACKET * self._bracket_rows(kept) + 8,
        )

    def _bracket_rows(self, kept: frozenset[int]) -> int:
        trees = zip(self._priorities.view.trees, self._priorities.columns, strict=True)
        return any(
            all(columns[member].start in kept for member in bracket.members)
            for tree, columns in trees
            for bracket in tree.brackets
        )


def _levels(spans: list[tuple[int, int]], size: int) -> int:
    """As `ArcPlan.place` stacks them. A root stands above the arcs on both sides of its word."""
    over = [0] * (size + 1)
    for first, second in sorted(spans, key=lambda span: span[1] - span[0] or size):
        low, high = (first + 1, second + 1) if first < second else (first, first + 2)
        over[low:high] = [max(over[low:high]) + 1] * (high - low)
    return max(over)
