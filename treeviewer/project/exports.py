"""A table, chart or figure that the project keeps, with all that is needed to make it again."""

from typing import Any

from msgspec import Struct, field

from treeviewer.project.notes import Note
from treeviewer.sheets.printing import Printing


class KeptTable(Struct, frozen=True):
    """An analysis. The file's ending tells whether it is written as a table or as a chart."""

    analysis: str
    options: dict[str, str] = field(default_factory=dict)
    printing: Printing = field(default_factory=Printing)
    seed: int | None = None
    sort: str | None = None
    """The key of the column that orders the rows, where they are not in the analysis's own order."""
    descending: bool = False


class KeptFigure(Struct, frozen=True):
    place: Note
    """The sentence, and the selected word if any. They are found again as a note's are."""
    options: dict[str, Any] = field(default_factory=dict)
    """Those of `FigureOptions` that are not the default."""
    others: tuple[str, ...] = ()
    """The systems that are drawn beside the current one."""
    notes: tuple[tuple[int, str], ...] = ()
    """Callouts by gold ID, beside the project's own."""
    enhanced: bool = False
    predicate: int | None = None
    standalone: bool = False


class Export(Struct, frozen=True):
    table: KeptTable | None = None
    figure: KeptFigure | None = None
    system: str | None = None
    versus: str | None = None
    where: str = ""
    treebank: str | None = None
    scoring: dict[str, Any] = field(default_factory=dict)
    """The settings in which it departs from the project's."""

    def __post_init__(self) -> None:
        if (self.table is None) == (self.figure is None):
            raise ValueError("an export needs either a table or a figure")
