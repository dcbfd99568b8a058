"""Where a window starts in files that it opens: where it is told to, or where the user left them."""

from contextlib import suppress

from msgspec import Struct

from treeviewer.base.errors import TreeviewerError, check_word_id
from treeviewer.gui.state.preferences import Bookmark
from treeviewer.project.notes import Place
from treeviewer.workspace.workspace import Workspace


class StartingPlace(Struct, frozen=True):
    system: str | None
    query: str
    place: Place | None
    bookmark: Bookmark | None = None


def place_named(workspace: Workspace, sentence: str | None, word: int | None) -> Place | None:
    if sentence is None and not word:
        return None
    number = 0 if sentence is None else workspace.find_sentence(sentence)
    span = workspace.gold.span(number)
    if word:
        check_word_id(word, len(span))
    return Place(number, span[word - 1] if word else None)


def entry_at(workspace: Workspace, bookmark: Bookmark) -> StartingPlace:
    """The files may have changed since. What no longer has a meaning in them is dropped."""
    system, query, place = bookmark.system if bookmark.system in workspace.names else None, "", None
    with suppress(TreeviewerError):
        query = bookmark.query and workspace.evaluation(system).select(bookmark.query).query
    with suppress(TreeviewerError):
        place = place_named(workspace, bookmark.sentence, bookmark.word)
    return StartingPlace(system, query, place, bookmark)
