"""The layout of a diagram, and what it shows beside the words."""

import math
from typing import Annotated

from msgspec import Struct

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.options import Option
from treeviewer.diagram.arcs import LEVEL
from treeviewer.diagram.layouts.registry import LAYOUTS
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.scoring.tag_differences import CELLS

HEADING = 24


def _row_names(text: str) -> tuple[str, ...]:
    return tuple(name for name in text.split(",") if name not in ("", "none"))


class Style(Struct, frozen=True):
    layout: str = "side-by-side"
    rows: Annotated[
        tuple[str, ...], Option(f"of {','.join(CELLS)}, or none", metavar="LIST", parse=_row_names)
    ] = ("upos",)
    notes: Annotated[bool, Option(label="&Notes")] = True
    level: float = LEVEL
    heading: float = HEADING
    """The room above each tree for its name, which needs none if it stands beside the tree."""
    widest: float = math.inf
    """What the vertical layout tries to keep within. The others fold instead."""

    def __post_init__(self) -> None:
        if self.layout not in LAYOUTS:
            raise TreeviewerError(f"{quoted(self.layout)} is no layout. Use {', '.join(LAYOUTS)}.")
        if unknown := set(self.rows) - set(CELLS):
            raise TreeviewerError(f"{quoted(min(unknown))} is no row. Use {', '.join(CELLS)}.")


def rows_of(view: SentenceView, style: Style) -> list[str]:
    return [name for name in CELLS if name in style.rows or name in view.judged]
