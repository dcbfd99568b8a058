"""A gold sentence as running text, with its wrong words."""

from msgspec import Struct

from treeviewer.gui.state.view_state import ViewState
from treeviewer.treebank.text import running_text


class TextWord(Struct, frozen=True):
    row: int
    start: int
    stop: int
    error: str
    """The colour of what is wrong with it, or empty."""


def marked_sentence(state: ViewState, sentence: int) -> tuple[str, list[TextWord]]:
    comparison, gold = state.evaluation.comparison, state.workspace.gold
    stretch, rows = running_text(gold, sentence), gold.span(sentence)

    def error(row: int) -> str:
        if not state.topic.wrong[row]:
            return ""
        if state.topic.name != "arcs" or comparison.right[row]:
            return "label" if state.topic.name == "tags" else "head"
        return "label" if comparison.right_head[row] else "head" if comparison.aligned[row] else "unaligned"

    return stretch.text, [
        TextWord(row, *span, error(row)) for row, span in zip(rows, stretch.spans, strict=True)
    ]
