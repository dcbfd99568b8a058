"""Which rows of a vertical picture stay, where the sentence is too tall for its room."""

from collections.abc import Iterator, Sequence

from treeviewer.base.records import replace
from treeviewer.diagram.folding.priorities import Priorities
from treeviewer.diagram.layouts.rows import Rows

_MOST_STEPS = 60  # No room has more rows.


def rows_that_fit(
    table: Rows, word: int | None, heights: Sequence[float], fold: float, room: float
) -> set[int]:
    """The word with its heads and the rows with notes, whatever they take; then more while there is room.

    A run of other rows takes the height `fold`.
    """
    count = len(table.rows)
    if sum(heights) <= room:
        return set(range(count))
    wrong = [at for at, row in enumerate(table.rows) if row.is_wrong]
    here = next((at for at, row in enumerate(table.rows) if row.word.row == word), (wrong or [0])[0])
    kept: set[int] = set()
    used = fold

    def cost(at: int) -> float:
        folded_beside = sum(0 <= other < count and other not in kept for other in (at - 1, at + 1))
        return heights[at] + fold * (folded_beside - 1)

    noted = {mark.row for mark in table.view.marks if mark.text}
    for at in {here, *table.heads(here), *(at for at, row in enumerate(table.rows) if row.word.row in noted)}:
        used += cost(at)
        kept.add(at)
    for at in _by_interest(table, here, frozenset(kept)):
        if at not in kept and used + cost(at) <= room:
            used += cost(at)
            kept.add(at)
    # To fold one row saves nothing.
    return kept | {at for at in range(count) if at not in kept and cost(at) <= 0}


def _by_interest(table: Rows, here: int, needed: frozenset[int]) -> Iterator[int]:
    """Its expression or predicate, its function words, the rest of its mistake, then the rows around."""
    unfolding = Priorities(replace(table.view, selected=table.rows[here].word.row))
    steps = unfolding.essentials(), *unfolding.function_words(), *unfolding.own_mistake()[:_MOST_STEPS]
    for step in steps:
        yield from sorted(table.on_columns(step))
    yield from sorted(
        range(len(table.rows)), key=lambda at: (min(abs(at - one) for one in needed), abs(at - here))
    )
