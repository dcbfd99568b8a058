"""What the horizontal layouts share, above all the folding of a sentence to a pane or a column."""

import math
from abc import abstractmethod
from bisect import bisect_left

from treeviewer.diagram.arcs import LEVEL
from treeviewer.diagram.folding.boxes import Folding
from treeviewer.diagram.folding.choosing import Reach, choose
from treeviewer.diagram.folding.priorities import Priorities, Step
from treeviewer.diagram.layouts.arc_drawing import ArcDrawing
from treeviewer.diagram.layouts.estimate import Estimate
from treeviewer.diagram.layouts.layout import Fitted, Layout, Room, Settings
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.diagram.shapes import Panel, in_language

_NARROWER = (72, 56, 44, 0)
_WIDER = (360, 240, 160, 120, 90)
_TALL_TREE = 200
_LEAST_WIDTH_WITH_NOTES = 200
_NARROWEST_WORD = 20
_DOUBT = 1.1  # By this much an estimate may be too wide.


class Horizontal(Layout):
    shares_words = False
    """Whether the first system's arcs hang under the gold's words."""
    only_differences = False
    """Whether the systems' right arcs are left out."""

    @abstractmethod
    def arrange(self, drawing: ArcDrawing) -> list[Panel]:
        """Draw each tree in its place."""

    @abstractmethod
    def heights(self, levels: list[int], bare_tree: float) -> tuple[list[float], int]:
        """Estimate the height down to each tree's end, and the levels of arcs in that height.

        It is given each tree's levels, and the height of a tree without arcs.
        """

    def height_without(self, panel: Panel, last_trees: int) -> float:
        """The height that must be in view, if so many trees at the end need not be."""
        return panel.height

    def lay_out(self, view: SentenceView, settings: Settings) -> list[Panel]:
        panels = self.arrange(ArcDrawing(view, settings))
        width, height = max(panel.width for panel in panels), max(panel.height for panel in panels)
        for panel in panels:
            panel.width, panel.height = max(width, _LEAST_WIDTH_WITH_NOTES) if view.marks else width, height
            panel.front = in_language(panel.front, view.cjk_language)
        return panels

    def fit(
        self,
        view: SentenceView,
        settings: Settings,
        room: Room,
        reach: Reach = "all",
        required: Step = frozenset(),
    ) -> Fitted:
        fitter = _Fitter(self, view, settings, room)
        return (reach == "all" and fitter.whole()) or fitter.folded(reach, required)

    def fit_exactly(self, view: SentenceView, settings: Settings, room: Room, kept: Step) -> Fitted:
        fitter = _Fitter(self, view, settings, room)
        fitter.narrow_folds(kept)
        return fitter.checked([kept])


class _Fitter:
    """Chooses by estimates, and lays out once. Only where that proves too large does it take steps back."""

    def __init__(self, layout: Horizontal, view: SentenceView, settings: Settings, room: Room) -> None:
        self.layout, self.view, self.settings, self.room = layout, view, settings, room
        self.priorities = Priorities(view)
        self.estimate = Estimate(self.priorities, settings, only_differences=layout.only_differences)
        self.trees = len(view.trees)
        """How many trees must be in view."""
        self.height = room.height
        self.widest: float = _NARROWER[0]
        """The greatest width of a fold's text."""
        for_each = room.height / (self.trees if layout.stacks_trees else 1)
        if (layout.shares_words and self.trees > 1) or for_each < _TALL_TREE - 30:
            self.lines = 2
        else:
            self.lines = 4 if _TALL_TREE < for_each < math.inf else 3

    def _size(self, kept: Step, limit: float = math.inf) -> tuple[float, float, int]:
        """The estimated width, height and levels of arcs. Beyond the limit, only the width is estimated."""
        width, levels, bare_tree = self.estimate.size(kept, self.widest, self.lines, limit)
        if not levels:
            return width, math.inf, 0
        heights, all_levels = self.layout.heights(levels, bare_tree)
        return width, heights[: self.trees][-1], all_levels

    def _fits(self, kept: Step, give: float) -> bool:
        width, height, _ = self._size(kept, self.room.width * give)
        return width <= self.room.width * give and height <= self.height * give

    def _laid_out(self, kept: Step, *, spread: bool = False) -> Fitted:
        level: float = LEVEL
        if spread and self.room.level > LEVEL and not self.view.marks:
            _, height, levels = self._size(kept)
            level = min(max(LEVEL + (self.room.height - height) // max(levels, 1), LEVEL), self.room.level)
        folding = Folding(kept if len(kept) < self.priorities.size else None, self.widest, self.lines, level)
        return self.layout.folded(self.view, self.settings, folding)

    def _holds(self, fitted: Fitted, height: float | None = None) -> bool:
        room = self.room
        return fitted.panels[0].width <= room.width * room.give and self._height(fitted) <= (
            height or room.height * room.give
        )

    def _height(self, fitted: Fitted) -> float:
        return self.layout.height_without(fitted.panels[0], len(self.view.trees) - self.trees)

    def whole(self) -> Fitted | None:
        size, room = self.priorities.size, self.room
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

    def narrow_folds(self, *choices: Step) -> None:
        """Take the widest folds with which the first choice of words fits, or else the next choice."""
        for kept in choices:
            for self.widest in _NARROWER:
                if self._size(kept)[0] <= self.room.width * (1 + self.room.give) / 2:
                    return
        # Nothing fits. If the picture is far too wide anyway, its folds may as well be readable.
        self.widest = _NARROWER[0] if self._size(choices[-1])[0] > 1.5 * self.room.width else 0

    def folded(self, reach: Reach, required: Step) -> Fitted:
        priorities = self.priorities
        mistakes = priorities.mistakes(notes=self.settings.notes, others=reach != "mistake")
        kept = priorities.essentials() | required or next(
            iter(mistakes or priorities.right_words()), Step({0})
        )
        self.narrow_folds(kept.union(*priorities.function_words()), kept)
        if self._size(kept)[1] > self.height * self.room.give:
            self.trees, self.lines = min(self.trees, 2), 2
        self.height = max(self.height, self._size(kept)[1])
        others = priorities.right_words() if reach == "all" else []
        return self.checked(choose(priorities, kept, self._fits, mistakes, others, self.room.give))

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
