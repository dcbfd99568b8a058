"""Folding a sentence so that it fits a pane or a column, around the selected word."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from treeviewer.base.records import replace
from treeviewer.diagram.arcs import LEVEL
from treeviewer.diagram.folding.boxes import Folding
from treeviewer.diagram.folding.priorities import Priorities, Step
from treeviewer.diagram.layouts.arc_drawing import lay_out
from treeviewer.diagram.layouts.estimate import Estimate
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.diagram.shapes import Measure, Panel
from treeviewer.diagram.style import Style

Reach = Literal["mistake", "errors", "all"]
"""How much is unfolded if there is room."""

_NARROWER = (72, 56, 44, 0)
_WIDER = (360, 240, 160, 120, 90)
_TALL_TREE = 200
_MOST_REFUSALS = 30
_NARROWEST_WORD = 20
_DOUBT = 1.1  # By this much an estimate may be too wide.


class Room(Struct, frozen=True):
    """For one panel."""

    width: float = math.inf
    height: float = math.inf
    give: float = 1
    """How many times larger a panel may be, since it is still legible when scaled to fit."""
    level: float = LEVEL
    """How far apart the arcs may be spread where there is height to spare."""


class Fitted(Struct, frozen=True):
    folding: Folding
    view: SentenceView
    panels: list[Panel]


def laid_out(view: SentenceView, folding: Folding, style: Style, measure: Measure) -> Fitted:
    shown = folding.applied(view, measure)
    return Fitted(folding, shown, lay_out(shown, replace(style, level=folding.level), measure))


def fit(
    view: SentenceView,
    style: Style,
    room: Room,
    measure: Measure,
    reach: Reach = "all",
    required: Iterable[int] = (),
) -> Fitted:
    """The selected word, its heads and the required columns are kept even if they do not fit."""
    fitter = _Fitter(view, style, room, measure)
    return (reach == "all" and fitter.whole()) or fitter.folded(reach, frozenset(required))


def fit_exactly(view: SentenceView, style: Style, room: Room, measure: Measure, kept: Step) -> Fitted:
    """Only the size of the folds is free."""
    fitter = _Fitter(view, style, room, measure)
    fitter.narrow_folds(kept)
    return fitter.checked([kept])


class _Fitter:
    """Chooses by estimates, and lays out once. Only where that proves too large does it take steps back."""

    def __init__(self, view: SentenceView, style: Style, room: Room, measure: Measure) -> None:
        self.view, self.style, self.room, self.measure = view, style, room, measure
        self.unfolding = Priorities(view)
        self.estimate = Estimate(self.unfolding, style, measure)
        self.trees = len(view.trees)
        """How many of them must be in view."""
        self.height = room.height
        self.widest: float = _NARROWER[0]
        for_each = room.height / (self.trees if style.layout == "stacked" else 1)
        between_arcs = style.layout in ("mirrored", "difference") and self.trees > 1
        self.lines = (
            2 if between_arcs or for_each < _TALL_TREE - 30 else 4 if _TALL_TREE < for_each < math.inf else 3
        )

    def _size(self, kept: Step, limit: float = math.inf) -> tuple[float, float, int]:
        width, heights, levels = self.estimate.size(kept, self.widest, self.lines, limit)
        return width, heights[: self.trees][-1] if heights else math.inf, levels

    def _fits(self, kept: Step, give: float = 1) -> bool:
        width, height, _ = self._size(kept, self.room.width * give)
        return width <= self.room.width * give and height <= self.height * give

    def _laid_out(self, kept: Step, *, spread: bool = False) -> Fitted:
        level: float = LEVEL
        if spread and self.room.level > LEVEL and not self.view.marks:
            _, height, levels = self._size(kept)
            level = min(max(LEVEL + (self.room.height - height) // max(levels, 1), LEVEL), self.room.level)
        folding = Folding(kept if len(kept) < self.unfolding.size else None, self.widest, self.lines, level)
        return laid_out(self.view, folding, self.style, self.measure)

    def _holds(self, fitted: Fitted, height: float | None = None) -> bool:
        room = self.room
        return fitted.panels[0].width <= room.width * room.give and self._height(fitted) <= (
            height or room.height * room.give
        )

    def _height(self, fitted: Fitted) -> float:
        panel = fitted.panels[0]
        hidden = (len(self.view.trees) - self.trees) * (self.style.layout in ("stacked", "mirrored"))
        return panel.headings[-hidden].top if hidden else panel.height

    def whole(self) -> Fitted | None:
        size, room = self.unfolding.size, self.room
        if size * _NARROWEST_WORD > room.width * room.give:
            return None
        everything, limit = frozenset(range(size)), room.width * room.give * _DOUBT
        width, height, _ = self._size(everything, limit)
        if width > limit or height > room.height * room.give + LEVEL:
            return None
        fitted = self._laid_out(everything, spread=True)
        if not self._holds(fitted) and fitted.folding.level > LEVEL:
            fitted = self._laid_out(everything)
        return fitted if self._holds(fitted) else None

    def narrow_folds(self, *wishes: Step) -> None:
        """To the widest with which the first wish fits that can."""
        for kept in wishes:
            for self.widest in _NARROWER:
                if self._size(kept)[0] <= self.room.width * (1 + self.room.give) / 2:
                    return
        # It has to scroll or shrink anyway. If by far, the folds may as well be readable.
        self.widest = _NARROWER[0] if self._size(wishes[-1])[0] > 1.5 * self.room.width else 0

    def folded(self, reach: Reach, required: Step) -> Fitted:
        unfolding = self.unfolding
        first = unfolding.function_words()
        steps = unfolding.noted() * self.style.notes + unfolding.own_mistake()
        steps += unfolding.other_mistakes() if reach != "mistake" else []
        kept = unfolding.essentials() | required or next(iter(steps or unfolding.right_words()), Step({0}))
        self.narrow_folds(kept.union(*first), kept)
        if self._size(kept)[1] > self.height * self.room.give:
            self.trees, self.lines = min(self.trees, 2), 2
        self.height = max(self.height, self._size(kept)[1])
        history = [kept]
        self._grow(history, first, self.room.give)
        self._grow(history, steps)
        if reach == "all":
            self._grow(history, [Step({column}) for column in sorted(self._alone(history[-1]))])
            self._grow(history, unfolding.right_words(), tidy=True)
        return self.checked(history)

    def _alone(self, kept: Step) -> set[int]:
        """The words that have a fold to themselves, which saves next to nothing."""
        size = self.unfolding.size
        ends = {-1, size, *kept}
        return {at + 1 for at in ends if at + 2 in ends and at + 1 not in ends}

    def _grow(
        self, history: list[Step], steps: Iterable[Step], give: float = 1, *, tidy: bool = False
    ) -> None:
        refusals = 0
        for step in steps:
            if not step <= (kept := history[-1]):
                wider = kept | step
                wider |= self._alone(wider) - self._alone(kept) if tidy else set()
                if self._fits(wider, give):
                    history.append(wider)
                elif (refusals := refusals + 1) > _MOST_REFUSALS:
                    return

    def checked(self, history: list[Step]) -> Fitted:
        """The last of these foldings that does fit, or else the first."""
        narrow = self.widest
        wider = _WIDER if self.room.width < math.inf else _WIDER[-1:]
        for self.widest in (*wider, *_NARROWER):
            if self.widest == narrow or self._size(history[-1], self.room.width)[0] <= self.room.width:
                break
        if self._holds(fitted := self._laid_out(history[-1], spread=True)):
            return fitted
        self.widest = narrow
        tried = {0: self._laid_out(history[0])}
        height = max(self.room.height * self.room.give, self._height(tried[0]))

        def is_too_large(at: int) -> bool:
            tried[at] = self._laid_out(history[at])
            return not self._holds(tried[at], height)

        best = bisect_left(range(len(history)), True, 1, key=is_too_large) - 1
        for self.widest in (width for width in _NARROWER if width < narrow):
            if tried[best].panels[0].width > self.room.width * self.room.give:
                narrower = self._laid_out(history[best])
                tried[best] = narrower if self._holds(narrower, height) else tried[best]
        return tried[best]
