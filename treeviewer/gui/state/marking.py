"""A gold sentence as running text, with its wrong words, and what a reader needs around them."""

from msgspec import Struct

from treeviewer.analysis.mistakes.wording import error_colour
from treeviewer.gui.state.view_state import ViewState
from treeviewer.treebank.text import running_text, stretch_of

_NEIGHBOURS = 6
_FARTHEST_HEAD = 40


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
        return error_colour(comparison, row)

    return stretch.text, [
        TextWord(row, *span, error(row)) for row, span in zip(rows, stretch.spans, strict=True)
    ]


def with_neighbours(state: ViewState, sentence: int) -> tuple[str, list[TextWord]]:
    """Also the nearest words of the sentences before and after, where the system joined them to this one.

    They reach as far as the heads that the system chose there.
    """
    alignment, gold = state.evaluation.comparison.alignment, state.workspace.gold
    span, (text, words) = gold.span(sentence), marked_sentence(state, sentence)

    def joined(rows: range, edge: int) -> list[int]:
        """Those of the rows that are in the system's sentence at this edge of the gold's."""
        own, pieces = alignment.system_words(sentence), alignment.system.sentence
        partners = {row: alignment.partner[row] for row in rows if 0 <= row < len(gold)}
        return [
            row for row, at in partners.items() if len(own) and at >= 0 and pieces[at] == pieces[own[edge]]
        ]

    def excerpt(start: int, stop: int, shift: int) -> tuple[str, list[TextWord]]:
        found = stretch_of(gold, start, stop)
        return found.text, [
            TextWord(row, a + shift, b + shift, "") for row, (a, b) in enumerate(found.spans, start)
        ]

    heads = state.evaluation.comparison.system_head[span.start : span.stop].tolist()
    near = range(max(span.start - _FARTHEST_HEAD, 0), min(span.stop + _FARTHEST_HEAD, len(gold)))
    reach = [span.start - _NEIGHBOURS, span.stop + _NEIGHBOURS - 1, *(head for head in heads if head in near)]
    if before := joined(range(min(reach), span.start), 0):
        more, others = excerpt(before[0], span.start, 0)
        shift = len(more) + 1
        text = f"{more} {text}"
        words = others + [TextWord(w.row, w.start + shift, w.stop + shift, w.error) for w in words]
    if after := joined(range(span.stop, max(reach) + 1), -1):
        more, others = excerpt(span.stop, after[-1] + 1, len(text) + 1)
        text, words = f"{text} {more}", words + others
    return text, words
