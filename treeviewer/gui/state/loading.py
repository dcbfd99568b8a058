"""Reading the files of an opening for the window. It needs no Qt, and so can come before the window."""

from contextlib import suppress

from msgspec import Struct

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.files import stamps_of
from treeviewer.base.records import replace
from treeviewer.gui.state.preferences import Preferences
from treeviewer.project.store import Store
from treeviewer.workspace.opening import Opening, load_workspace
from treeviewer.workspace.workspace import Workspace

SMALL_BYTES = 6 << 20
"""Inputs up to this size are read before the window opens."""
_FEW_FILES = 12  # Each file of a pool takes some time, however small it is.


class Read(Struct, frozen=True):
    workspace: Workspace
    store: Store


def read_opening(opening: Opening, preferences: Preferences) -> Read:
    inputs, scoring, store = opening.resolve()
    if not opening.is_project:
        scoring = replace(preferences.scoring_for(inputs.protected), **opening.scoring)
    if inputs.is_study:  # The overview offers the systems of the treebank that is open.
        inputs = inputs.at(max(inputs.studied, key=lambda entry: len(entry.systems)))
    return Read(load_workspace(inputs, scoring, store), store)


def read_if_small(opening: Opening, preferences: Preferences) -> Read | None:
    """For a window that then opens with its diagram, which is sooner than if it were painted meanwhile.

    Anything else is left to the window, which can show progress, cancel, and explain a fault.
    """
    with suppress(TreeviewerError):
        inputs = opening.resolve()[0]
        sources = filter(None, (inputs.gold, *inputs.systems, inputs.train))
        stamps = stamps_of(inputs.paths).values()
        if inputs.is_pooled and len(stamps) > _FEW_FILES:
            return None
        if all(one.path for one in sources) and sum(stamp[1] for stamp in stamps if stamp) <= SMALL_BYTES:
            return read_opening(opening, preferences)
    return None
