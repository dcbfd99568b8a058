"""The layout of a diagram, and what it shows beside the words."""

from typing import Annotated

from msgspec import Struct
from msgspec.structs import force_setattr

from treeviewer.base.options import Option
from treeviewer.diagram.layouts.registry import SIDE_BY_SIDE, layout_named
from treeviewer.diagram.sentence.cells import ROW_TITLES, checked_rows


class Style(Struct, frozen=True):
    layout: str = SIDE_BY_SIDE.name
    rows: Annotated[
        tuple[str, ...] | None,
        Option(
            f"the rows under the words: any of {','.join(ROW_TITLES)} and misc.KEY, or none (default: upos, "
            "with translit and gloss if most words have them)",
            metavar="LIST",
        ),
    ] = None
    notes: Annotated[bool, Option(label="&Notes")] = True

    def __post_init__(self) -> None:
        layout_named(self.layout)  # Refuses an unknown name.
        if self.rows is not None:
            force_setattr(self, "rows", checked_rows(self.rows))
