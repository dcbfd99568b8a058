"""The horizontal layouts. They differ in where each tree stands."""

from treeviewer.diagram.arcs import LEVEL
from treeviewer.diagram.layouts.arc_drawing import ABOVE_ARCS, ArcDrawing
from treeviewer.diagram.layouts.difference import differences
from treeviewer.diagram.layouts.horizontal import Horizontal
from treeviewer.diagram.layouts.layout import Settings
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.diagram.shapes import Panel


class SideBySideLayout(Horizontal):
    name = icon = "side-by-side"
    title = "Side by side"
    has_panes = True

    def arrange(self, drawing: ArcDrawing) -> list[Panel]:
        panels = [drawing.panel() for _ in drawing.view.trees]
        tallest = max(map(drawing.headroom, range(len(panels))))
        for tree, panel in enumerate(panels):
            drawing.upright(panel, tree, tallest)
        return panels

    def heights(self, levels: list[int], bare_tree: float) -> tuple[list[float], int]:
        return [bare_tree + LEVEL * max(levels)], max(levels)


class Stacked(Horizontal):
    name = icon = "stacked"
    title = "Stacked"
    stacks_trees = True

    def arrange(self, drawing: ArcDrawing) -> list[Panel]:
        panel, first = drawing.panel(), 0
        if self.shares_words and len(drawing.view.trees) > 1:
            drawing.mirrored(panel, " where different" if self.only_differences else "")
            first = 2
        for tree in range(first, len(drawing.view.trees)):
            drawing.upright(panel, tree, drawing.headroom(tree))
        return [panel]

    def heights(self, levels: list[int], bare_tree: float) -> tuple[list[float], int]:
        heights = [bare_tree + LEVEL * levels[0]]
        for tree, count in enumerate(levels[1:], 1):
            beside_arcs = ABOVE_ARCS + 1 if tree == 1 and self.shares_words else bare_tree
            heights.append(heights[-1] + LEVEL * count + beside_arcs)
        return heights, sum(levels)

    def height_without(self, panel: Panel, last_trees: int) -> float:
        return panel.headings[-last_trees].top if last_trees else panel.height


class Mirrored(Stacked):
    """The first system hangs under the gold's words, and any others are stacked."""

    name = icon = "mirrored"
    title = "Mirrored"
    stacks_trees, shares_words = False, True


class DifferenceLayout(Mirrored):
    name = icon = "difference"
    title = "Difference"
    only_differences = True

    def as_drawn(self, view: SentenceView) -> SentenceView:
        return differences(view)

    def lay_out(self, view: SentenceView, settings: Settings) -> list[Panel]:
        return super().lay_out(self.as_drawn(view), settings)

    def heights(self, levels: list[int], bare_tree: float) -> tuple[list[float], int]:
        return super().heights([levels[0], max(levels[1:])] if levels[1:] else levels, bare_tree)

    def height_without(self, panel: Panel, last_trees: int) -> float:
        """The systems are drawn as one tree, so none can be left out of view."""
        return panel.height
