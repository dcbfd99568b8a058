"""Folds: grey boxes that stand for runs of words, with their text in small type and a count of errors."""

from collections.abc import Collection, Sequence

from msgspec import Struct

from treeviewer.base.records import replace
from treeviewer.diagram.arcs import LEVEL, shown
from treeviewer.diagram.folding.hiding import fold_to
from treeviewer.diagram.sentence.view import Arc, Fold, SentenceView, Status, Tree, gold_length
from treeviewer.diagram.shapes import CELL, STRONG_CELL, Box, Measure, Rect, Shape, text_at

FOLD_LINE = 14
_PADDING = 5
_DOTS_WIDTH = 13
_COUNT = 15
_DOTS = "…"
_STOPS = frozenset(".,;:!?،۔؟")
_MOST_WORDS = 120  # More than the widest fold can show.


class Folding(Struct, frozen=True):
    """How a sentence is folded. The window reuses it where the words must not move."""

    kept: frozenset[int] | None = None
    """The gold words, from 0, that stay out of the folds; None for all."""
    width: float = 72
    """The greatest width of a fold's text. At 0 a fold has only dots."""
    lines: int = 4
    level: float = LEVEL
    """The distance between arcs."""
    is_tight: bool = False
    all_arcs: bool = True
    """If not, only those of the selected word and its mistake are drawn. That saves height."""
    all_subtypes: bool = True
    """If not, an arc that starts on a fold has dots for its subtype. That saves width."""
    wider: tuple[tuple[int, float], ...] = ()
    """The first word and the width of each fold that has text, though the others have only dots."""

    @classmethod
    def of_rows(cls, view: SentenceView, kept: frozenset[int]) -> "Folding":
        """A fold's bar shortens its own text."""
        return cls(kept if len(kept) < gold_length(view) else None, width=0)

    def shows(self, columns: Collection[int]) -> bool:
        return self.kept is None or self.kept.issuperset(columns)

    def applied(self, view: SentenceView, measure: Measure) -> SentenceView:
        view = replace(view, is_tight=self.is_tight)
        if self.kept is not None:
            texts, wider = FoldTexts(view, measure), dict(self.wider)

            def lines_of(run: range) -> tuple[str, ...]:
                return texts.wrapped(run.start, run.stop, wider.get(run.start, self.width), self.lines)[0]

            view = fold_to(view, self.kept, lines_of)
        if not self.all_subtypes:
            view = replace(view, trees=tuple(map(_with_short_labels, view.trees)))
        if self.all_arcs:
            return view
        trees = (
            replace(tree, arcs=tuple(arc for arc in tree.arcs if is_in_focus(view, tree, arc)))
            for tree in view.trees
        )
        return replace(view, trees=tuple(trees))


def _with_short_labels(tree: Tree) -> Tree:
    def shortened(arc: Arc) -> Arc:
        relation, _, subtype = arc.label.partition(":")
        is_from_fold = arc.head is not None and tree.words[arc.head].fold
        # Of a wrong label, the subtype may be just what is wrong.
        if subtype and is_from_fold and tree.words[arc.dependent].status != Status.LABEL:
            return replace(arc, label=relation + _DOTS)
        return arc

    return replace(tree, arcs=tuple(map(shortened, tree.arcs)))


def is_in_focus(view: SentenceView, tree: Tree, arc: Arc) -> bool:
    return tree.words[arc.dependent].row == view.selected or (arc.status.is_error and not arc.pale)


def _with_stops(forms: Sequence[str]) -> list[str]:
    """A comma or a full stop goes with the word before it, so that it starts no line."""
    joined: list[str] = []
    for form in forms:
        if joined and form in _STOPS:
            joined[-1] += form
        else:
            joined.append(form)
    return joined


class FoldTexts:
    """Wraps runs of a sentence's words. It adds up their widths, so that trying a fold measures nothing."""

    def __init__(self, view: SentenceView, measure: Measure) -> None:
        self._forms, self._measure = [shown(word.form) for word in view.trees[0].words], measure
        self._joint = " " if view.cjk_language in ("", "ko") else ""
        self._space = measure(self._joint, CELL)
        self._known: dict[tuple[int, int, float, int], tuple[tuple[str, ...], float]] = {}

    def wrapped(self, start: int, stop: int, widest: float, most: int) -> tuple[tuple[str, ...], float]:
        """The lines and the width of the narrowest box that holds it all, or else elided in the middle."""
        key = start, stop, widest, most
        if key not in self._known:
            forms, half = self._forms[start:stop], _MOST_WORDS // 2
            forms = _with_stops(forms if len(forms) <= _MOST_WORDS else forms[:half] + forms[-half:])
            lines = (
                self._lines([self._cut(form, widest) for form in forms], widest, most)
                if widest
                else [[_DOTS]]
            )
            width = max(map(self._width, lines)) + 2 * _PADDING
            self._known[key] = tuple(map(self._joint.join, lines)), width if widest else _DOTS_WIDTH
        return self._known[key]

    def _cut(self, form: str, widest: float) -> str:
        """A long word may widen its fold a little before it is cut."""
        width = self._measure(form, CELL)
        return form if width <= 1.2 * widest else form[: max(int(len(form) * widest / width) - 1, 1)] + _DOTS

    def _width(self, line: Sequence[str]) -> float:
        return sum(self._measure(form, CELL) + self._space for form in line) - self._space

    def _filled(self, forms: Sequence[str], width: float, most: int) -> list[list[str]]:
        """The first lines, and one more if there is text left."""
        lines: list[list[str]] = []
        used = 0.0
        for form in forms:
            size = self._measure(form, CELL)
            if lines and used + self._space + size <= width:
                lines[-1].append(form)
                used += self._space + size
            elif len(lines) > most:
                break
            else:
                lines.append([form])
                used = size
        return lines

    def _lines(self, forms: list[str], widest: float, most: int) -> list[list[str]]:
        if len(self._filled(forms, widest, most)) <= most:
            width = max(
                self._width(forms) / most, *(self._measure(form, CELL) for form in forms), 0.55 * widest
            )
            while len(lines := self._filled(forms, min(width, widest), most)) > most:
                width *= 1.12
            return lines
        first = self._filled(forms, widest, most)[: (most + 1) // 2]
        last = self._filled(forms[: sum(map(len, first)) - 1 : -1], widest, most)[: most // 2]
        while len(first[-1]) > 1 and self._width([*first[-1], _DOTS]) > widest:
            first[-1].pop()
        if not first[-1][-1].endswith(_DOTS):
            first[-1].append(_DOTS)
        return first + [line[::-1] for line in last[::-1]]


def has_only_dots(fold: Fold) -> bool:
    return fold.lines == (_DOTS,)


def fold_width(fold: Fold, measure: Measure) -> float:
    if has_only_dots(fold):
        return _DOTS_WIDTH
    return max(measure(line, CELL) for line in fold.lines) + 2 * _PADDING


def fold_height(lines: int) -> float:
    return lines * FOLD_LINE + 2 * _PADDING


def count_shapes(count: int, x: float, y: float, measure: Measure) -> list[Shape]:
    text = text_at(x, y, str(count), STRONG_CELL, "head", measure)
    width = max(_COUNT, text.bounds.right - text.bounds.left + 6)
    return [Box(Rect.around(x, y, width, _COUNT), "count", None, _COUNT / 2), text]


def fold_shapes(lines: Sequence[str], box: Rect, matched: bool, measure: Measure) -> list[Shape]:
    x, top = box.centre[0], box.top + _PADDING
    texts = (
        text_at(x, top + FOLD_LINE * (number + 0.5), line, CELL, "soft", measure)
        for number, line in enumerate(lines)
    )
    return [Box(box, "match" if matched else "fold", None, 5), *texts]
