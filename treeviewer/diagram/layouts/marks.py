"""The marks on words and cells that all layouts share."""

from treeviewer.diagram.sentence.view import SentenceView, Status, Word
from treeviewer.diagram.shapes import Box, Rect


def cell_box(text: Rect, is_judged: bool) -> Box:
    """Around a cell that differs from the gold's. With an underline it would look like a link."""
    return Box(text.grown(4, 0.5), "label") if is_judged else Box(text.grown(3, -0.5), None, "pale label", 2)


def is_piece_in_focus(view: SentenceView, word: Word) -> bool:
    """Whether a word is one of the pieces, in either tree, of the selected mistake of tokenisation."""
    return view.selected is not None and word.status == Status.UNALIGNED and not word.pale
