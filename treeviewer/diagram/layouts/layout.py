"""What every layout can do, and what it is given."""

import math
from abc import ABC, abstractmethod
from collections.abc import Collection

from msgspec import Struct

from treeviewer.base.records import replace
from treeviewer.diagram.arcs import LEVEL
from treeviewer.diagram.folding.boxes import Folding
from treeviewer.diagram.folding.choosing import Reach
from treeviewer.diagram.folding.priorities import Step
from treeviewer.diagram.sentence.cells import ROW_TITLES, USUAL_ROWS
from treeviewer.diagram.sentence.view import SentenceView, noted_columns
from treeviewer.diagram.shapes import Measure, Panel
from treeviewer.scoring.tag_differences import CELLS

HEADING = 24


class Settings(Struct, frozen=True):
    measure: Measure
    rows: tuple[str, ...] | None = None
    """None stands for the tags, with the reading aids of the file."""
    notes: bool = True
    level: float = LEVEL
    """The distance between arcs."""
    heading: float = HEADING
    """The room above each tree for its name, which needs none if it stands beside the tree."""
    widest: float = math.inf
    """What a tall layout tries to keep within. The others fold instead."""


class Room(Struct, frozen=True):
    """The space for one panel."""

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


class Layout(ABC):
    name: str
    """As it is typed and stored."""
    title: str
    icon: str
    """The name of a drawing in resources/icons."""
    is_tall = False
    """Whether the words run downwards, so that folding saves height and no width."""
    has_panes = False
    """Whether each tree has a panel of its own."""
    stacks_trees = False
    """Whether the trees stand under one another, each with its own line of words."""

    @abstractmethod
    def lay_out(self, view: SentenceView, settings: Settings) -> list[Panel]:
        """The panels, all of one size."""

    @abstractmethod
    def fit(
        self,
        view: SentenceView,
        settings: Settings,
        room: Room,
        reach: Reach = "all",
        required: Step = frozenset(),
    ) -> Fitted:
        """Fold to a room. The selected word, its heads, and the noted and required words stay in any case."""

    @abstractmethod
    def fit_exactly(self, view: SentenceView, settings: Settings, room: Room, kept: Step) -> Fitted:
        """Fold all but these words."""

    def folded(self, view: SentenceView, settings: Settings, folding: Folding) -> Fitted:
        if folding.kept is not None and settings.notes:  # No callout is lost in a fold.
            folding = replace(folding, kept=folding.kept | noted_columns(view))
        shown = folding.applied(view, settings.measure)
        return Fitted(folding, shown, self.lay_out(shown, replace(settings, level=folding.level)))

    def as_drawn(self, view: SentenceView) -> SentenceView:
        """With the trees that this layout draws in place of the view's own."""
        return view


def rows_of(view: SentenceView, chosen: Collection[str] | None) -> list[str]:
    """The chosen rows of cells, and those whose errors are looked at. An empty row of MISC is left out."""
    wanted = (*((*USUAL_ROWS, *view.reading_aids) if chosen is None else chosen), *view.judged)
    return [
        name
        for name in dict.fromkeys((*ROW_TITLES, *wanted))
        if name in wanted
        and (name in CELLS or any(name in word.cells for tree in view.trees for word in tree.words))
    ]
