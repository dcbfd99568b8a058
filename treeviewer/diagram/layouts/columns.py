"""The words' places along the line, shared by all trees so that what is aligned lines up."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence

from treeviewer.base.text import in_right_to_left_line, visible
from treeviewer.diagram.arcs import ArcPlan, label_width, shown
from treeviewer.diagram.folding.boxes import fold_width, has_only_dots
from treeviewer.diagram.sentence.view import SentenceView, Status, Word
from treeviewer.diagram.shapes import CELL, STRONG_CELL, STRONG_WORD, WORD, Font, Measure

MARGIN = 14
FOLD_GAP = 6
LEAST_ANCHOR = 46
"""The room of a fold from which arcs start, beside its count."""
GAP, TIGHT_GAP = 13, 7
"""Between words."""
_MAX_FEATURES = 12


def word_font(word: Word) -> Font:
    return STRONG_WORD if word.status.is_error else WORD


def word_colour(word: Word) -> str:
    return {Status.UNSCORED: "faint", Status.UNALIGNED: "unaligned"}.get(word.status, "ink")


def in_line(view: SentenceView, text: str) -> str:
    """A word as the painter must be given it, in the direction of its sentence."""
    return in_right_to_left_line(text) if view.right_to_left else text


def cell_lines(word: Word, name: str) -> list[str]:
    value = word.cells.get(name, "_")
    lines = [] if value == "_" else value.split("|")[:_MAX_FEATURES] if name == "feats" else [value]
    if not lines and name in word.differs:
        lines = ["_"]
    return [shown(line) for line in lines]


def word_width(word: Word, rows: Sequence[str], measure: Measure, gap: float) -> float:
    """With its cells, and the space around it."""
    if word.fold:
        return fold_width(word.fold, measure) + FOLD_GAP
    width = measure(shown(word.form), word_font(word))
    for name in (*rows, "note") if "note" in word.cells else rows:
        for line in cell_lines(word, name):
            width = max(width, measure(line, STRONG_CELL if name in word.differs else CELL))
    return width + gap


class Columns:
    def __init__(
        self, view: SentenceView, plans: Sequence[ArcPlan], rows: Sequence[str], measure: Measure
    ) -> None:
        self.direction = -1 if view.right_to_left else 1
        self.gap = gap = TIGHT_GAP if view.is_tight else GAP
        needs: dict[tuple[float, float], float] = defaultdict(float)
        pushes: dict[tuple[float, float], list[tuple[tuple[float, float], float]]] = defaultdict(list)
        overhangs: dict[tuple[float, float], float] = defaultdict(float)
        for tree, plan in zip(view.trees, plans, strict=True):
            keys = [(word.start, word.end) for word in tree.words]
            for key, word, reach, overhang in zip(keys, tree.words, plan.reach, plan.overhang(), strict=True):
                is_anchor = word.fold and word.fold.wrong and reach and not has_only_dots(word.fold)
                for_arcs = max(2 * reach + TIGHT_GAP, LEAST_ANCHOR if is_anchor else 0)
                needs[key] = max(needs[key], word_width(word, rows, measure, gap), for_arcs)
                overhangs[key] = max(overhangs[key], overhang)
            for bracket in tree.brackets:
                extent = min(keys[m][0] for m in bracket.members), max(keys[m][1] for m in bracket.members)
                needs[extent] = max(
                    needs[extent], label_width(visible(bracket.label), bracket.status, measure) + GAP
                )
            for first, second, room in plan.distances(gap + 1):
                pushes[keys[second]].append((keys[first], room))
        self._x = self._solve(needs, pushes)
        self._edges = list(self._x)
        reaches = [(self._middle(key), overhang) for key, overhang in overhangs.items()]
        self._shift = MARGIN + max([0, *(overhang - x for x, overhang in reaches)])
        end = max([*self._x.values(), *(x + overhang for x, overhang in reaches)], default=0)
        widest_label = max((width for plan in plans for width in plan.widths), default=0)
        self.width = max(self._shift + end, MARGIN + widest_label) + MARGIN

    @staticmethod
    def _solve(
        needs: dict[tuple[float, float], float],
        pushes: dict[tuple[float, float], list[tuple[tuple[float, float], float]]],
    ) -> dict[float, float]:
        """One sweep from the left: each edge goes as far as the words and labels before it need."""
        starting, ending = defaultdict(list), defaultdict(list)
        for key in needs:
            starting[key[0]].append(key)
            ending[key[1]].append(key)
        x: dict[float, float] = {}
        reached = 0.0
        for edge in sorted({*starting, *ending}):
            for key in ending[edge]:
                reached = max(reached, x.get(key[0], reached) + needs[key])
            x[edge] = reached
            for key in starting[edge]:
                for (start, end), room in pushes[key]:
                    reached = max(
                        reached, (x.get(start, reached) + x.get(end, reached)) / 2 + room - needs[key] / 2
                    )
            x[edge] = reached
        return x

    def _middle(self, key: tuple[float, float]) -> float:
        return (self._x[key[0]] + self._x[key[1]]) / 2

    def at(self, edge: float) -> float:
        """Where a point of the shared axis is, or else the next one that is shown."""
        x = (
            self._shift
            + self._x[self._edges[min(bisect_left(self._edges, edge - 1e-9), len(self._edges) - 1)]]
        )
        return x if self.direction > 0 else self.width - x

    def extent(self, start: float, end: float) -> tuple[float, float]:
        first, second = self.at(start), self.at(end)
        return min(first, second), max(first, second)

    def centre(self, word: Word) -> float:
        return (self.at(word.start) + self.at(word.end)) / 2
