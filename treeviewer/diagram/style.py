"""The layout of a diagram, and what it shows beside the words."""

from typing import Annotated

from msgspec import Struct

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.options import Option
from treeviewer.diagram.layouts.registry import SIDE_BY_SIDE, layout_named
from treeviewer.scoring.tag_differences import CELLS


def _row_names(text: str) -> tuple[str, ...]:
    return tuple(name for name in text.split(",") if name not in ("", "none"))


class Style(Struct, frozen=True):
    layout: str = SIDE_BY_SIDE.name
    rows: Annotated[
        tuple[str, ...], Option(f"of {','.join(CELLS)}, or none", metavar="LIST", parse=_row_names)
    ] = ("upos",)
    notes: Annotated[bool, Option(label="&Notes")] = True

    def __post_init__(self) -> None:
        layout_named(self.layout)  # Refuses an unknown name.
        if unknown := set(self.rows) - set(CELLS):
            raise TreeviewerError(f"{quoted(min(unknown))} is no row. Use {', '.join(CELLS)}.")
