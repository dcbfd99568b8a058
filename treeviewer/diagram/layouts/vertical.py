"""The vertical layout: a word on each row, the gold's arcs to its left and the systems' to its right."""

from treeviewer.diagram.folding.boxes import Folding
from treeviewer.diagram.folding.choosing import Reach
from treeviewer.diagram.folding.priorities import Step
from treeviewer.diagram.layouts.layout import Fitted, Layout, Room, Settings
from treeviewer.diagram.layouts.row_drawing import RowDrawing
from treeviewer.diagram.layouts.rows import Rows
from treeviewer.diagram.layouts.vertical_side import ROW
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.diagram.shapes import Panel


class Vertical(Layout):
    name = icon = "vertical"
    title = "Vertical"
    is_tall = True

    def lay_out(self, view: SentenceView, settings: Settings) -> list[Panel]:
        return [RowDrawing(Rows(view), settings).panel()]

    def fit(
        self,
        view: SentenceView,
        settings: Settings,
        room: Room,
        reach: Reach = "all",
        required: Step = frozenset(),
    ) -> Fitted:
        """The required words come on top of what fits, so that opening a fold closes no other."""
        table, height = Rows(view), room.height * room.give
        whole = RowDrawing(table, settings)
        for_words = height - (whole.height - sum(whole.heights))
        for _ in range(2):  # Notes may take more lines once the longest words are folded away.
            kept = table.words_that_fit(whole.heights, ROW, for_words, reach, notes=settings.notes)
            fitted = self.fit_exactly(view, settings, room, kept)
            if fitted.panels[0].height <= height:
                break
            for_words -= fitted.panels[0].height - height
        return fitted if required <= kept else self.fit_exactly(view, settings, room, kept | required)

    def fit_exactly(self, view: SentenceView, settings: Settings, room: Room, kept: Step) -> Fitted:
        return self.folded(view, settings, Folding.of_rows(view, kept))
