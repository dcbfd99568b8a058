"""What the horizontal layouts share, above all the folding of a sentence to a pane or a column."""

import math
from abc import abstractmethod
from bisect import bisect_left

from treeviewer.base.records import replace
from treeviewer.diagram.arcs import LEVEL, TIGHT_LEVEL
from treeviewer.diagram.folding.boxes import Folding
from treeviewer.diagram.folding.choosing import Reach, choose
from treeviewer.diagram.folding.priorities import Priorities, Step
from treeviewer.diagram.layouts.arc_drawing import ArcDrawing
from treeviewer.diagram.layouts.estimate import Estimate
from treeviewer.diagram.layouts.layout import Fitted, Layout, Room, Settings
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.diagram.shapes import Panel, in_language

_NARROWER: tuple[float, ...] = (72, 56, 44, 0)
_WIDER = (360, 240, 160, 120, 90)
_HEIGHT_PER_LINE = 55  # A tree with this much more height gives its folds another line.
_MOST_LINES = 6
_MOST_TEXTS = 5  # Each fold that is tried with text costs a layout.
_LEAST_WIDTH_WITH_NOTES = 200
_NARROWEST_WORD = 20
_OUT_OF_VIEW = 26  # So much of the root and of the last tags may have to be scrolled to.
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
        fitter = _Fitter(self, view, settings, room, is_exact=True)
        fitter.narrow_folds(kept, kept)
        return fitter.with_more_text(fitter.checked([kept]))


class _Fitter:
    """Chooses by estimates, and lays out once. Only where that proves too large does it take steps back."""

    def __init__(
        self,
        layout: Horizontal,
        view: SentenceView,
        settings: Settings,
        room: Room,
        *,
        is_exact: bool = False,
    ) -> None:
        """With `is_exact`, the words are the user's choice, and no fold is opened."""
        self.is_exact = is_exact
        self.layout, self.view, self.settings, self.room = layout, view, settings, room
        self.priorities = Priorities(view)
        self.estimate = Estimate(self.priorities, settings, only_differences=layout.only_differences)
        self.trees = len(view.trees)
        """How many trees must be in view."""
        self.height = room.height
        self.widest: float = _NARROWER[0]
        """The greatest width of a fold's text."""
        for_each = room.height / (self.trees if layout.stacks_trees else 1)
        if layout.shares_words and self.trees > 1:
            self.lines = 2
        else:
            self.lines = (
                3 if for_each == math.inf else min(max(int(for_each // _HEIGHT_PER_LINE), 2), _MOST_LINES)
            )
        self.all_arcs = True

    def _folding(self, *, is_tight: bool = True) -> Folding:
        return Folding(None, self.widest, self.lines, LEVEL, is_tight, self.all_arcs)

    def _shown(self, kept: Step) -> Step:
        return kept if self.is_exact else self.estimate.without_idle_folds(kept, self._folding())

    def _size(
        self, kept: Step, limit: float = math.inf, *, is_tight: bool = True
    ) -> tuple[float, float, int]:
        """The estimated width, height and levels of arcs. Beyond the limit, only the width is estimated."""
        width, levels, bare_tree = self.estimate.size(
            self._shown(kept), self._folding(is_tight=is_tight), limit
        )
        if not levels:
            return width, math.inf, 0
        heights, all_levels = self.layout.heights(levels, bare_tree)
        return width, heights[: self.trees][-1], all_levels

    def _least_height(self, kept: Step) -> float:
        _, height, levels = self._size(kept)
        return height - (LEVEL - TIGHT_LEVEL) * levels

    def _fits(self, kept: Step, give: float) -> bool:
        width, height, levels = self._size(kept, self.room.width * give)
        height -= (LEVEL - TIGHT_LEVEL) * levels
        return width <= self.room.width * give and height <= self.height * give

    def _laid_out(self, kept: Step, *, roomy: bool = False) -> Fitted:
        """Arcs are as far apart as the height allows. With `roomy` they spread out, and so do the words."""
        room, kept = self.room, self._shown(kept)
        _, height, levels = self._size(kept)
        highest = room.level if roomy and not self.view.marks else LEVEL
        level = min(max(LEVEL + (room.height - height) / max(levels, 1), TIGHT_LEVEL), highest)
        is_tight = not roomy or self._size(kept, room.width, is_tight=False)[0] > room.width
        folding = replace(
            self._folding(is_tight=is_tight),
            kept=kept if len(kept) < self.priorities.size else None,
            level=int(level),
        )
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
        if (
            self._size(everything, limit)[0] > limit
            or self._least_height(everything) > room.height * room.give + LEVEL
        ):
            return None
        if not self._holds(fitted := self._laid_out(everything, roomy=True)):
            fitted = self._laid_out(everything)
        return fitted if self._holds(fitted) else None

    def _is_narrow_enough(self, kept: Step) -> bool:
        """With half of the give left over, in case the estimate is too low."""
        return self._size(kept)[0] <= self.room.width * (1 + self.room.give) / 2

    def narrow_folds(self, wanted: Step, least: Step) -> None:
        """Take the widest folds with which the wanted words fit."""
        for self.widest in _NARROWER:
            if self._is_narrow_enough(wanted):
                return
        if self._size(least)[0] > 1.5 * self.room.width:  # Far too wide anyway, so the folds may be readable.
            self.widest = _NARROWER[0]

    def folded(self, reach: Reach, required: Step) -> Fitted:
        priorities, height = self.priorities, self.height * self.room.give
        kept = priorities.least(notes=self.settings.notes) | required
        wanted = kept.union(*priorities.needed_to_judge())
        self.narrow_folds(wanted, kept)
        if self._least_height(wanted) > height:
            self.lines = 2
            self.narrow_folds(wanted, kept)
        if self._least_height(kept) > height:
            self.trees = min(self.trees, 2)
        # The last resort in a low pane. A figure has any height, and so keeps all its arcs.
        self.all_arcs = self._least_height(wanted) <= height + _OUT_OF_VIEW
        # The function words are worth more than the top of the tree, which can be scrolled to.
        self.height = max(self.height, self._least_height(wanted) / self.room.give)
        kept = wanted if self._is_narrow_enough(wanted) else kept
        # The words of the mistake are worth narrower folds, but not folds without text.
        mistake = wanted.union(*priorities.own_mistake())
        while self.widest > _NARROWER[-2] and not self._is_narrow_enough(mistake):
            self.widest = _NARROWER[_NARROWER.index(self.widest) + 1]
        mistakes = priorities.mistakes(notes=self.settings.notes, others=reach == "errors")
        others = priorities.context(kept) if reach == "all" else []
        history = choose(priorities, kept, self._fits, mistakes, others, self.room.give)
        return self.with_more_text(self.checked(history))

    def with_more_text(self, fitted: Fitted) -> Fitted:
        """Where not all folds have room for text, those nearest the selected word get what there is."""
        if fitted.folding.width:
            return fitted
        room, here = self.room, self.priorities.here or 0
        width = max(fitted.panels[0].width, room.width * (1 + room.give) / 2)
        height = max(fitted.panels[0].height, room.height)
        runs = (word.fold.columns for word in fitted.view.trees[0].words if word.fold)
        for run in sorted(runs, key=lambda run: min(abs(run[0] - here), abs(run[-1] - here)))[:_MOST_TEXTS]:
            for widest in _NARROWER[-2::-1]:
                wider = tuple((dict(fitted.folding.wider) | {run.start: widest}).items())
                tried = self.layout.folded(self.view, self.settings, replace(fitted.folding, wider=wider))
                if tried.panels[0].width > width or tried.panels[0].height > height:
                    break
                fitted = tried
        return fitted

    def checked(self, history: list[Step]) -> Fitted:
        """The last of these foldings that does fit, or else the first."""
        narrow = self.widest
        wider = _WIDER if self.room.width < math.inf else _WIDER[-1:]
        for self.widest in (*wider, *_NARROWER):
            if self.widest == narrow or self._size(history[-1], self.room.width)[0] <= self.room.width:
                break
        if self._holds(fitted := self._laid_out(history[-1], roomy=True)):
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
        if tried[best].panels[0].width > self.room.width * self.room.give:
            folding = replace(tried[best].folding, width=0, all_subtypes=False)
            if self._holds(narrowest := self.layout.folded(self.view, self.settings, folding), height):
                return narrowest
        return tried[best]
