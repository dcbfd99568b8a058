"""All layouts. The command line, the window and the export dialog offer what is listed here."""

from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.diagram.layouts.arrangements import DifferenceLayout, Mirrored, SideBySideLayout, Stacked
from treeviewer.diagram.layouts.layout import Layout
from treeviewer.diagram.layouts.vertical import Vertical

SIDE_BY_SIDE, STACKED, VERTICAL = SideBySideLayout(), Stacked(), Vertical()
LAYOUTS: dict[str, Layout] = {
    layout.name: layout for layout in (SIDE_BY_SIDE, STACKED, Mirrored(), VERTICAL, DifferenceLayout())
}


def layout_named(name: str) -> Layout:
    if name not in LAYOUTS:
        raise TreeviewerError(f"{quoted(name)} is not a layout. Use {', '.join(LAYOUTS)}.")
    return LAYOUTS[name]
